"""How a file's columns became a dataset: all that `like=` needs to read a second file alike."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from mlreduce.migrations.words import with_word_rule
from mlreduce.words import WORD_RULE

Kind = Literal["number", "yes/no", "categories", "exact categories", "words"]
_UNNAMED = "[_{}]"  # no text gives such a word


@dataclass(frozen=True)
class Input:
    """A column of the file, and the features that it gives."""

    name: str
    kind: Kind = "number"
    values: tuple[str, ...] = ()  # the categories or words that have a feature, in order
    others: tuple[str, ...] = ()  # known categories without a feature, such as the first of two

    @property
    def feature_names(self) -> list[str]:
        if self.kind in ("number", "yes/no"):
            return [self.name]
        mark = ":" if self.kind == "words" else "="
        return [f"{self.name}{mark}{value}" for value in self.values]


@dataclass(frozen=True)
class Layout:
    inputs: tuple[Input, ...]
    left_out: tuple[str, ...] = ()  # columns that give neither features nor labels
    options: dict[str, Any] = field(default_factory=dict)  # those that a second file inherits
    tag_vectors: bool = False  # the tags were written as [0, 1, 0]
    # In svmlight files only: the number of the first feature, and the number of each label.
    first_feature: int | None = None
    label_numbers: tuple[int, ...] = ()
    word_rule: int = WORD_RULE
    separator: str | None = None  # of a CSV file

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(with_word_rule(stored))

    @classmethod
    def of_numbers(cls, names: Iterable[str], **fields: Any) -> "Layout":
        return cls(tuple(map(Input, names)), **fields)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Layout":
        inputs = tuple(
            Input(name, kind, tuple(values), tuple(others))
            for name, kind, values, others in stored["inputs"]
        )
        fields: dict[str, Any] = {
            name: tuple(stored[name]) for name in ("left_out", "label_numbers")
        }
        return cls(**{**with_word_rule(stored), **fields, "inputs": inputs})

    def as_json(self) -> dict[str, Any]:
        inputs = [(each.name, each.kind, each.values, each.others) for each in self.inputs]
        return vars(self) | {"inputs": inputs}

    def keeping(self, kept: Iterable[bool]) -> "Layout":
        """The layout of some of the features. `kept` has a flag for each."""
        flags = iter(kept)
        inputs, left_out = [], list(self.left_out)
        for column in self.inputs:
            keeps = [next(flags) for _ in column.feature_names]
            if not any(keeps):
                left_out.append(column.name)
                continue
            pairs = list(zip(column.values, keeps, strict=False))
            lost = () if column.kind == "words" else tuple(v for v, keep in pairs if not keep)
            values = tuple(value for value, keep in pairs if keep)
            inputs.append(replace(column, values=values, others=column.others + lost))
        return replace(self, inputs=tuple(inputs), left_out=tuple(left_out))

    def unnaming(self, words: Iterable[bool]) -> "Layout":
        """The layout in which those words keep their features, but not their names."""
        flags, inputs = iter(words), []
        for column in self.inputs:
            lost = [next(flags) for _ in column.feature_names]
            values = (
                _UNNAMED.format(slot) if lost[slot] else value
                for slot, value in enumerate(column.values)
            )
            inputs.append(replace(column, values=tuple(values)))
        return replace(self, inputs=tuple(inputs))

    @property
    def feature_names(self) -> list[str]:
        return [name for column in self.inputs for name in column.feature_names]


def is_unnamed_word(feature: str) -> bool:
    return re.search(r":\[_\d+\]$", feature) is not None
