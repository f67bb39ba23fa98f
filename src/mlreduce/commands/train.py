"""`mlreduce train`: a tagger from a table of texts and tags."""

import argparse
import warnings
from itertools import compress

import numpy as np

from mlreduce.commands.source import DatasetArgument
from mlreduce.datasets.catalogue import catalogue
from mlreduce.datasets.readers.faults import some
from mlreduce.datasets.texts import read_texts
from mlreduce.errors import InputError
from mlreduce.files import require_replaceable, write_output
from mlreduce.metrics import f1_scores
from mlreduce.tagging.tagger import Tagger

_MOST_HELD_OUT, _FEWEST_HELD_OUT = 5000, 5


def _examples(source: DatasetArgument) -> tuple[list[str], list[list[str]], list[str]]:
    """The texts, their tags, and the names of the columns of text."""
    if source.catalogued and (entry := catalogue().get(source.path.name)) and entry.texts:
        frame = read_texts(entry, source.files())
        return frame["text"].tolist(), frame["tags"].tolist(), []
    data, originals = source.load_table()
    if not (originals and originals.roles.text):
        raise InputError(f"{source.path}: a tagger needs a table of texts and tags. Give --text.")
    names, roles = [column.name for column in originals.table.columns], originals.roles
    if others := [names[at] for at in roles.features if at not in roles.text]:
        warnings.warn(f"A tagger reads texts alone, and so not {some(others)}.", stacklevel=1)
    tags = [list(compress(data.label_names, row)) for row in data.Y]
    return originals.texts(), tags, [names[at] for at in sorted(roles.text)]


def _quality(tagger: Tagger, texts: list[str], tags: list[list[str]], seed: int) -> str:
    """Of a tagger that is trained without a fifth of the texts, and without their copies."""
    distinct = list(dict.fromkeys(texts))
    chosen = np.random.default_rng(seed).permutation(len(distinct))
    held = {distinct[at] for at in chosen[: min(len(distinct) // 5, _MOST_HELD_OUT)]}
    if len(held) < _FEWEST_HELD_OUT:
        return "There are too few texts to hold any out, so its quality is not known."
    is_held = np.array([text in held for text in texts])
    try:
        tagger.fit(*(list(compress(each, ~is_held)) for each in (texts, tags)))
    except ValueError as error:
        return f"Its quality is not known, as it cannot be trained on fewer texts. {error}"
    answers = list(compress(tags, is_held)), tagger.predict(list(compress(texts, is_held)))
    names = np.array(sorted({name for rows in answers for row in rows for name in row} | {""}))
    truth, given = (np.array([np.isin(names, row) for row in rows]) for rows in answers)
    seen = truth.any(axis=0) if truth.any() else slice(None)
    micro, macro = f1_scores(truth, given), f1_scores(truth[:, seen], given[:, seen])
    right = np.sum(truth & given)
    return (
        f"On {len(truth):,} held-out texts: micro-F1 {micro['f1_micro']:.3f}, macro-F1 "
        f"{macro['f1_macro']:.3f}, precision {right / max(1, given.sum()):.3f}, recall "
        f"{right / max(1, truth.sum()):.3f}."
    )


def run(arguments: argparse.Namespace) -> None:
    source, output = DatasetArgument.of(arguments, arguments.file), arguments.output.expanduser()
    source.check_outputs([output])
    require_replaceable([output])
    settings = arguments.max_bytes, arguments.precision, arguments.seed
    texts, tags, columns = _examples(source)
    try:
        tagger = Tagger(*settings).fit(texts, tags, columns=columns)
    except ValueError as error:
        raise InputError(f"{source.path}: {error}") from None
    write_output(output, tagger.to_bytes())
    print(
        f"Wrote {output}: {tagger.n_bytes_:,} bytes for {len(tagger.tags_):,} tags and "
        f"{len(tagger.words_):,} words, from all {len(texts):,} texts.",
        flush=True,
    )
    print(_quality(Tagger(*settings), texts, tags, arguments.seed))
