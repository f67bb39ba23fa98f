"""Texts become features, on which the distilled model's training runs under the file's prices."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.classifiers.calibration import Calibration, promise
from mlreduce.classifiers.thresholds import most_tags
from mlreduce.distillation.budget import Training
from mlreduce.distillation.weights import STEP, Prices
from mlreduce.tagging import chances
from mlreduce.tagging.reader import LONGEST_FEATURE, features
from mlreduce.tagging.writer import packed
from mlreduce.words import WORD_RULE, words

# The solver holds a table of features × tags.
_MOST_FEATURES, _MOST_WEIGHTS = 100_000, 12_000_000
# A feature's name costs as much as so many weights, and so many more for each byte of it.
_PRICE, _PRICE_A_BYTE = 0.2, 0.08
# What pairs or pieces must add to the sum of the three F1s. Less is noise.
_LEAST_GAIN = 0.005
_WEIGHTS_ALONE = (0,)


def _matrix(texts: Sequence[str], pairs: bool, pieces: bool, most: int) -> tuple[Any, np.ndarray]:
    """The texts as the reader sees them, and the sorted names of the columns."""
    rows = [features(text, pairs, pieces) for text in texts]
    # Copies of a text count once, so that no word of a single text is kept.
    distinct = {tuple(words(text)): found for text, (found, _) in zip(texts, rows, strict=True)}
    counts = Counter(name for found in distinct.values() for name in found)
    shared = [name for name, count in counts.items() if count > 1 and len(name) <= LONGEST_FEATURE]
    shared.sort(key=lambda name: (-counts[name] * (1 if " " in name else 3), name))
    places = {name: place for place, name in enumerate(sorted(shared[:most]))}
    columns = [sorted(places[name] for name in found if name in places) for found, _ in rows]
    lengths = list(map(len, columns))
    values = np.repeat([max(1, count) ** -0.5 for _, count in rows], lengths)
    indices = np.fromiter((at for row in columns for at in row), np.int32)
    parts = values, indices, np.cumsum([0, *lengths], dtype=np.int32)
    return sparse.csr_array(parts, (len(rows), len(places))), np.array(list(places), dtype=object)


@dataclass
class Task:
    """`noted` goes into the file's settings."""

    texts: Sequence[str]
    Y: np.ndarray
    tags: list[str]
    max_bytes: int
    precision: float | None
    seed: int
    noted: dict[str, Any]


class Attempt:
    """One choice of features, with its held-out scores."""

    def __init__(self, task: Task, pairs: bool, pieces: bool) -> None:
        self.task, self.pairs, (rows, labels) = task, pairs, task.Y.shape
        most = min(_MOST_FEATURES, _MOST_WEIGHTS // labels)
        X, self.names = _matrix(task.texts, pairs, pieces, most)
        self.settings = task.noted | {"words": WORD_RULE, "step": STEP}
        self.settings |= {"pairs": int(pairs), "pieces": int(pieces), "most": most_tags(X, task.Y)}
        self.by_tag = [np.zeros(labels)] * 3
        prices = _PRICE + _PRICE_A_BYTE * np.array([len(name.encode()) for name in self.names])
        self.training = Training(X, task.Y, np.ones(rows), task.seed, Prices(self._size, prices))
        # Until they are fitted, each tag's three numbers and the curve are guessed.
        self.room = task.max_bytes - 2 * labels - 120
        self.held_out = self.training.held_out(_WEIGHTS_ALONE, self.room)
        self.quality = promise(self.held_out[0][0], self.held_out[1])

    def _packed(self, steps: sparse.csr_array) -> bytes:
        return packed(self.settings, self.task.tags, self.names, steps, self.by_tag)

    def _size(self, steps: sparse.csr_array) -> int:
        return len(self._packed(steps))

    def _calibrate(self) -> None:
        Y, precision = self.task.Y, self.task.precision
        # A high precision rests on few answers, so it takes more held-out texts.
        more = precision and self.training.held_out(_WEIGHTS_ALONE, self.room, effort=4)
        (scores,), truth = more or self.held_out
        fitted = Calibration.fitted(scores, truth, Y.sum(axis=0), len(Y))
        odds, (behind, ahead, base) = fitted.log_odds(scores), (fitted.slopes / 16).tolist()
        heights = chances.heights(odds, truth).round(2).tolist()
        self.settings |= {"slopes": [behind, ahead - behind, base]}
        self.settings |= {"knots": chances.KNOTS.tolist(), "heights": heights}
        cuts = chances.cuts_for(precision, odds, truth) if precision else fitted.cuts
        self.by_tag[1:] = fitted.offsets, cuts

    def file(self) -> bytes:
        self._calibrate()
        limit = self.task.max_bytes
        room = limit - 0.6 * len(self.task.tags) - 24
        while True:
            scorer = self.training.scorers(_WEIGHTS_ALONE, room)[0]
            self.by_tag[0] = scorer.intercepts
            if len(content := self._packed(scorer.weights)) <= limit:
                return content
            if not scorer.weights.nnz:
                raise ValueError(
                    f"A tagger cannot be as small as {limit:,} bytes: its settings and its "
                    f"{len(self.task.tags):,} tag(s) alone need {len(content):,}. Raise max_bytes."
                )
            room -= 24 + (len(content) - limit) / 4


def trained(task: Task) -> bytes:
    """Pairs, and then pieces, are added where held-out texts show that they help."""
    best = Attempt(task, False, False)
    for pieces in (False, True):
        richer = Attempt(task, best.pairs or not pieces, pieces)
        best = richer if richer.quality > best.quality + _LEAST_GAIN else best
    return best.file()
