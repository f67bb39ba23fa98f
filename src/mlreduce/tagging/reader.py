"""Tags texts with a file that mlreduce trained. It needs only Python's standard library.

tagger = Tagger.load("model.tagger")
tagger.tag("Why is my bread flat?")
"""

import json
import math
import os
import zlib
from bisect import bisect
from collections.abc import Iterable
from itertools import accumulate, chain, compress, islice

from mlreduce.words import WORD_RULE, words

MAGIC, VERSION = b"mlrtag", 1
MOST_BYTES, MOST_UNPACKED, MOST_TAGS, LONGEST_FEATURE = 2**22, 2**24, 20_000, 60
# A number is written as the character of this code plus itself.
ZERO = 32


def features(text: str, pairs: bool, pieces: bool) -> tuple[set[str], int]:
    """A text's distinct words, with pairs and beginnings if asked; and the number of words."""
    listed = words(text)
    found = set(listed)
    count = len(found)
    if pieces:
        found.update([f"_{word[:5]}" for word in found if len(word) > 4])
    if pairs:
        found.update(map(" ".join, zip(listed, listed[1:])))  # noqa: B905
    return found, count


def _numbers(line: str) -> list[int]:
    if line and min(line) < chr(ZERO):
        raise ValueError("a number is negative")
    return [ord(character) - ZERO for character in line]


def _signed(line: str) -> list[int]:
    return [(number >> 1) ^ -(number & 1) for number in _numbers(line)]


def _lines(content: bytes) -> list[str]:
    if not content.startswith(MAGIC):
        raise ValueError("not a tagger's file.")
    if len(content) > MOST_BYTES:
        raise ValueError(f"too large: a tagger's file has at most {MOST_BYTES:,} bytes.")
    if content[len(MAGIC) : len(MAGIC) + 1] > bytes([VERSION]):
        raise ValueError("this tagger's file is damaged, or needs a newer reader.")
    stream = zlib.decompressobj()
    try:
        unpacked = stream.decompress(content[len(MAGIC) + 1 :], MOST_UNPACKED)
    except zlib.error as error:
        raise ValueError(f"the tagger's file is damaged ({error}).") from None
    if len(unpacked) == MOST_UNPACKED:
        raise ValueError(f"too large: a tagger unpacks to under {MOST_UNPACKED:,} bytes.")
    if not stream.eof or stream.unused_data or content[len(MAGIC)] != VERSION:
        raise ValueError("the tagger's file is damaged or cut short.")
    return unpacked.decode(errors="replace").split("\n", 11)


class Tagger:
    """`tags` has every name. `settings` has the file's first line."""

    def __init__(self, content: bytes) -> None:
        self.content, lines = content, _lines(content)
        try:
            self._read(*lines)
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
            raise ValueError(f"the tagger's file is damaged ({error}).") from None

    @classmethod
    def load(cls, path: "str | os.PathLike[str]") -> "Tagger":
        with open(path, "rb") as stream:  # noqa: PTH123 (pathlib is slow to import)
            content = stream.read(MOST_BYTES + 1)
        try:
            return cls(content)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def _read(self, *lines: str) -> None:
        head, tags, endings, shared, counts, firsts, gaps, steps, intercepts, offsets, cuts = lines
        self.settings = given = json.loads(head)
        self.tags: list[str] = json.loads(tags)
        if given["words"] != WORD_RULE:
            raise ValueError("it has another rule for words")
        self._kinds = bool(given["pairs"]), bool(given["pieces"])
        self._step, self._most_if_unknown = float(given["step"]), int(given["most"])
        self._slope, self._lift, base = map(float, given["slopes"])
        self._knots, self._heights = ([*map(float, given[key])] for key in ("knots", "heights"))
        self._intercepts = [number / 32 - 1 for number in _signed(intercepts)]
        self._offsets = [base + number / 16 for number in _signed(offsets)]
        self.cuts = [number / 16 for number in _signed(cuts)]
        lengths = set(map(len, (self.tags, self._intercepts, self._offsets, self.cuts)))
        if len(lengths) > 1 or not 0 < len(self.tags) <= MOST_TAGS:
            raise ValueError("its lists of tags differ")
        if not 1 < len(self._knots) == len(self._heights) or self._knots != sorted({*self._knots}):
            raise ValueError("its curve of probabilities is none")
        self.weights: dict[str, list[tuple[int, int]]] = {}
        name, next_gaps, next_steps = "", iter(_numbers(gaps)), iter(_signed(steps))
        parts = endings.split("\t")[:-1], _numbers(shared), _numbers(counts), _numbers(firsts)
        for ending, kept, more, first in zip(*parts, strict=True):
            name = name[: min(kept, LONGEST_FEATURE)] + ending
            labels = list(accumulate(islice(next_gaps, more), initial=first))
            if labels[-1] >= len(self.tags):
                raise ValueError("a weight has no tag")
            self.weights[name] = list(zip(labels, islice(next_steps, more + 1), strict=True))
        # Most tags have no weight for any of a text's words, and need no look if ordered so.
        self._labels = list(range(len(self.tags)))
        self._by_intercept = sorted(self._labels, key=lambda label: -self._intercepts[label])
        self._by_slack = sorted(self._labels, key=self._shortfall)

    def _shortfall(self, label: int) -> float:
        return self.cuts[label] - self._slope * self._intercepts[label] - self._offsets[label]

    def _scores(self, text: str) -> tuple[dict[int, float], float]:
        """The scores of the tags that the text's words touch, and what its top score adds."""
        if not isinstance(text, str):
            raise TypeError(f"A text must be a string, not a {type(text).__name__}.")
        found, count = features(text, *self._kinds)
        known = list(filter(None, map(self.weights.get, found)))
        sums, intercepts = [0] * len(self.tags), self._intercepts
        for label, steps in chain.from_iterable(known):
            sums[label] += steps
        unit, moved = self._step / math.sqrt(count or 1), compress(self._labels, sums)
        scores = {label: sums[label] * unit + intercepts[label] for label in moved}
        if known and not scores:
            scores[0] = intercepts[0]  # the weights cancel, but the text is not unknown
        top = max(scores.values(), default=-math.inf)
        for label in self._by_intercept:
            if intercepts[label] <= top or label not in scores:
                top = max(top, intercepts[label] if label not in scores else top)
                break
        return scores, self._lift * top

    def _ranked(self, text: str) -> list[tuple[float, int]]:
        """Every tag's negated odds and number, the likeliest first."""
        scores, lift = self._scores(text)
        return sorted(
            (-(self._slope * scores.get(label, intercept) + lift + self._offsets[label]), label)
            for label, intercept in enumerate(self._intercepts)
        )

    def tag(self, text: str, top: int | None = None) -> list[str]:
        """The text's tags, the likeliest first. `top` gives so many, however unlikely."""
        if top is not None:
            if top < 1:
                raise ValueError(f"top must be at least 1, not {top}.")
            return [self.tags[label] for _, label in self._ranked(text)[:top]]
        scores, lift = self._scores(text)
        slope, offsets, cuts = self._slope, self._offsets, self.cuts
        passed = [
            (-odds, label)
            for label, score in scores.items()
            if (odds := slope * score + lift + offsets[label]) > cuts[label]
        ]
        for label in self._by_slack:
            odds = slope * self._intercepts[label] + lift + offsets[label]
            if odds < cuts[label] - 1e-9:
                break
            if odds > cuts[label] and label not in scores:
                passed.append((-odds, label))
        most = None if scores else self._most_if_unknown
        return [self.tags[label] for _, label in sorted(passed)[:most]]

    def probability(self, odds: float) -> float:
        """Along straight lines between the knots; beyond them it stays level."""
        knots, heights = self._knots, self._heights
        at = min(max(bisect(knots, odds), 1), len(knots) - 1)
        share = min(max((odds - knots[at - 1]) / (knots[at] - knots[at - 1]), 0), 1)
        return 1 / (1 + math.exp(-heights[at - 1] - share * (heights[at] - heights[at - 1])))

    def scores(self, text: str) -> dict[str, float]:
        """Every tag's probability, the likeliest first."""
        return {self.tags[label]: self.probability(-odds) for odds, label in self._ranked(text)}

    def predict(self, texts: Iterable[str], top: int | None = None) -> list[list[str]]:
        """The tags of each text."""
        if isinstance(texts, str):
            raise TypeError("predict takes a list of texts. For one text, use tag.")
        return [self.tag(text, top) for text in texts]
