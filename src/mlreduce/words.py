"""The rule that cuts a text of any script into words.

It needs only what JavaScript has too: NFKC, lower case, general categories and code points.
"""

import re
import unicodedata
from itertools import pairwise

WORD_RULE = 2  # stored with a vocabulary; raise it when any text is cut otherwise

# Soft hyphens, joiners, marks of direction, variation selectors and the tags of flags.
_INVISIBLE = re.compile(
    "[\xad\u061c\u200c-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]"
)
_UNSPACED_SCRIPTS = (
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x1950, 0x1B7F),  # the Tai scripts, Balinese
    (0x3005, 0xA4CF),  # kana, Han, Yi
    (0xA980, 0xAADF),  # Javanese, Tai Viet
    (0xF900, 0xFAFF),  # Han
    (0x20000, 0x3FFFF),  # Han
)
# Over the kinds of a text's characters: a word, as in c++; unspaced text; a flag; a symbol.
_PIECE = re.compile(r"w[wm]*(?:\+\+|[+#](?!w))?|u[um]*|ff?|[s+#]")
# The same rule, on ASCII in lower case.
_ASCII_PIECE = re.compile(r"[a-z0-9]+(?:\+\+|[+#](?![a-z0-9]))?|[$<=>^`|~!?%&@+#]")


def _kind(character: str) -> str:
    """w is a letter or digit, u one of a script without spaces, m a mark, and s a symbol."""
    point, category = ord(character), unicodedata.category(character)
    if character in "+#":
        return character
    if 0x1F1E6 <= point <= 0x1F1FF:
        return "f"
    # By range too, so that emoji and characters count which this Unicode version lacks.
    if category[0] == "S" or character in "!?%&@؟" or 0x1F300 <= point <= 0x1FAFF:
        return "s"
    unspaced = any(first <= point <= last for first, last in _UNSPACED_SCRIPTS)
    if unspaced and (category[0] == "L" or category in ("Nl", "Cn")):
        return "u"
    return {"L": "w", "N": "w", "M": "m"}.get(category[0], " ")


class _Kinds(dict[int, str]):
    def __missing__(self, point: int) -> str:
        self[point] = _kind(chr(point))
        return self[point]


_KINDS = _Kinds()


def words(text: str) -> list[str]:
    """The words, symbols and emoji; and where a script has no spaces, characters and their pairs.

    >>> words("İzmir: C++ and R ❤️ 下雨")
    ['izmir', 'c++', 'and', 'r', '❤', '下', '雨', '下雨']
    """
    # The typographic apostrophe is the commonest other character, and only parts words.
    if (plain := text.replace("’", " ")).isascii():
        return _ASCII_PIECE.findall(plain.lower())
    return _words_of_any_script(text)


def _words_of_any_script(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    text = text.lower().replace("i\u0307", "i")  # the lower case of İ has a second dot
    found = []
    for piece in _PIECE.finditer(text.translate(_KINDS)):
        word = text[piece.start() : piece.end()]
        if piece[0][0] == "u":
            characters = [word[each.start() : each.end()] for each in re.finditer("um*", piece[0])]
            found += characters + [first + second for first, second in pairwise(characters)]
        else:
            found.append(word)
    return found
