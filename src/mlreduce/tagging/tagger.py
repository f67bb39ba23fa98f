"""The tagger as the package offers it: `reader.Tagger`, with training and saving."""

import inspect
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from mlreduce import words
from mlreduce.errors import InputError
from mlreduce.files import atomic
from mlreduce.kernels.blas import one_thread
from mlreduce.tagging import reader
from mlreduce.validation import check_integer, check_number, read_only

_FEWEST_TEXTS = 5


def _listed(values: Any, name: str) -> list[Any]:
    is_table = getattr(values, "ndim", 1) != 1 or isinstance(values, Mapping)
    if is_table or isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list, not {type(values).__name__} {values!r:.40}.")
    return list(values)


def _strings(values: Any, name: str) -> list[str]:
    for place, value in enumerate(listed := _listed(values, name)):
        if not isinstance(value, str):
            raise ValueError(f"{name}[{place}] must be a string, not {value!r:.40}.")
    return list(map(str, listed))


def _python_reader() -> str:
    """The reader's source, with the rule for words in place of its import."""
    rule = inspect.getsource(words).split('"""', 2)[2].lstrip()
    return inspect.getsource(reader).replace("from mlreduce.words import WORD_RULE, words\n", rule)


class Tagger(BaseEstimator):
    """Tags texts of any script. All of it fits in one small file, which holds no training text.

    It is a pruned linear model, trained as `DistilledClassifier` is. A word is kept only if it
    earns its bytes, and never if just one training text has it. Pairs and beginnings of words are
    used where held-out training texts show that they help.

    Parameters
    ----------
    max_bytes : int, default=20_000
        The most that the saved file may take, with its words, weights and names of tags.
    precision : float, optional
        The share of the given tags that should be right. `fit` raises if the texts cannot support
        it. By default, thresholds serve the F1s.
    random_state : int or RandomState, optional
        Seeds the inner folds and the solver's order.

    Attributes
    ----------
    tags_, words_ : list of str
        The names of the tags; and the kept words, pairs and beginnings (as `_begin`), sorted.
    thresholds_ : ndarray
        A tag is given when its probability is above its entry. They cannot be changed: set
        `precision`, or cut `scores` yourself.
    n_bytes_ : int
        The size of the file.

    Examples
    --------
    >>> import mlreduce as mr
    >>> texts = [f"{food} number {n}" for n in range(20) for food in ("flat bread", "green tea")]
    >>> tagger = mr.Tagger(random_state=0).fit(texts, [["baking"], ["drinks"]] * 20)
    >>> tagger.tag("Why is my bread flat?"), tagger.tag("Tea!", top=2)
    (['baking'], ['drinks', 'baking'])
    """

    def __init__(
        self, max_bytes: int = 20_000, precision: float | None = None, random_state: Any = None
    ) -> None:
        self.max_bytes = max_bytes
        self.precision = precision
        self.random_state = random_state

    def check_settings(self) -> None:
        check_integer("max_bytes", self.max_bytes, 1, reader.MOST_BYTES)
        if self.precision is not None:
            check_number("precision", self.precision, 0, 1, above=True)

    def fit(self, texts: Any, tags: Any, *, columns: Iterable[str] = ()) -> Self:
        """`tags` has a list of names for each text. `mlreduce tag` reads a table's `columns`."""
        from mlreduce.tagging.training import Task, trained  # imports numba

        self.check_settings()
        texts = _strings(texts, "texts")
        tags = [_strings(row, f"tags[{at}]") for at, row in enumerate(_listed(tags, "tags"))]
        if len(texts) != len(tags):
            raise ValueError(f"There are {len(texts):,} texts, but {len(tags):,} lists of tags.")
        if len(texts) < _FEWEST_TEXTS:
            raise ValueError(f"A tagger needs {_FEWEST_TEXTS} texts, and there are {len(texts)}.")
        places = {name: at for at, name in enumerate(sorted({*(n for row in tags for n in row)}))}
        if not 0 < len(places) <= reader.MOST_TAGS:
            raise ValueError(f"A tagger has 1 to {reader.MOST_TAGS:,} tags, not {len(places):,}.")
        Y = np.zeros((len(texts), len(places)), dtype=bool)
        for row, names in zip(Y, tags, strict=True):
            row[[places[name] for name in names]] = True
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        limit, precision = int(self.max_bytes), self.precision and float(self.precision)
        noted = {"max_bytes": limit, "precision": precision, "columns": list(columns)}
        task = Task(texts, Y, [*places], limit, precision, seed, noted)
        with one_thread():
            return self._holding(reader.Tagger(trained(task)))

    def _holding(self, opened: reader.Tagger) -> Self:
        self._content, self._opened = opened.content, opened
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return "_content" in vars(self)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_opened"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_content" in state:
            self._holding(reader.Tagger(state["_content"]))

    @property
    def _reader(self) -> reader.Tagger:
        if "_opened" not in vars(self):
            check_is_fitted(self)
        return self._opened

    def tag(self, text: str, top: int | None = None) -> list[str]:
        """The text's tags, the likeliest first. `top` gives so many, however unlikely."""
        return self._reader.tag(text, top)

    def scores(self, text: str) -> dict[str, float]:
        """Every tag's probability, the likeliest first."""
        return self._reader.scores(text)

    def predict(self, texts: Iterable[str], top: int | None = None) -> list[list[str]]:
        """The tags of each text."""
        return self._reader.predict(_strings(texts, "texts"), top)

    @property
    def tags_(self) -> list[str]:
        return list(self._reader.tags)

    @property
    def words_(self) -> list[str]:
        return list(self._reader.weights)

    @property
    def thresholds_(self) -> np.ndarray:
        return read_only(np.array(list(map(self._reader.probability, self._reader.cuts))))

    @property
    def n_bytes_(self) -> int:
        return len(self.to_bytes())

    def to_bytes(self) -> bytes:
        """The content of the file."""
        check_is_fitted(self)
        return self._content

    def save(self, path: str | Path) -> None:
        """Write the file, whole or not at all."""
        with atomic(Path(path).expanduser()) as scratch:
            scratch.write_bytes(self.to_bytes())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a tagger's file. It is no pickle, so opening it runs no code."""
        try:
            opened = reader.Tagger.load(Path(path).expanduser())
        except ValueError as error:
            raise InputError(str(error)) from None
        settings = (opened.settings.get(name) for name in ("max_bytes", "precision"))
        return cls(*settings)._holding(opened)

    def export(self, folder: str | Path) -> None:
        """Write model.tagger, and the readers tagger.py and tagger.mjs, which need no package."""
        folder = Path(folder).expanduser()
        readers = {
            folder / "tagger.py": _python_reader().encode(),
            folder / "tagger.mjs": files(__package__).joinpath("reader.mjs").read_bytes(),
        }
        for path in (path for path in readers if path.exists()):
            if path.read_bytes() != readers[path]:
                raise InputError(f"{path} is not this reader, so it is not replaced. Move it.")
        self.save(folder / "model.tagger")
        for path, content in readers.items():
            with atomic(path) as scratch:
                scratch.write_bytes(content)
