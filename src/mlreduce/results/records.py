"""What a fold leaves behind: its reduction, or its predictions. docs/formats.md has the entries."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mlreduce.results.storage import load_arrays, save_arrays

_PACKED = ("predictions", "selection")


@dataclass
class Record:
    facts: dict[str, Any]
    arrays: dict[str, np.ndarray]

    def save(self, path: Path, kind: str = "predictions") -> None:
        arrays = {
            name: np.packbits(array, axis=-1) if name in _PACKED else array
            for name, array in self.arrays.items()
        }
        save_arrays(path, kind, self.facts, arrays)

    @classmethod
    def load(cls, path: Path, kind: str = "predictions") -> "Record":
        facts, arrays = load_arrays(Path(path), kind)
        for name in arrays.keys() & _PACKED:
            arrays[name] = np.unpackbits(arrays[name], axis=-1, count=facts["labels"]).view(bool)
        return cls(facts, arrays)
