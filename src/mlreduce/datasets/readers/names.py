"""Finding columns by the names that people and programs give them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mlreduce.datasets.readers.cells import folded
from mlreduce.datasets.readers.faults import Fault
from mlreduce.errors import unknown


def loose(name: str) -> str:
    """A name without what programs and people change: case, spacing and escapes."""
    return folded(name.replace("\\", ""))


def find_columns(
    wanted: Iterable[str], names: Sequence[str], purpose: str, line: int | None
) -> list[int]:
    exact = {name: index for index, name in enumerate(names)}
    similar: dict[str, list[int]] = defaultdict(list)
    found = []
    for name in wanted:
        if name not in exact and not similar:
            for index, candidate in enumerate(names):
                similar[loose(candidate)].append(index)
        matches = [exact[name]] if name in exact else similar[loose(name)]
        if len(matches) != 1:
            raise Fault(f"no column for {purpose}. {unknown('column', name, names)}", line)
        found.append(matches[0])
    return list(dict.fromkeys(found))


def are_positions(names: Iterable[str]) -> bool:
    """Whether the columns are only numbered, as pandas does it for an array."""
    return all(name == str(index) for index, name in enumerate(filter(None, names)))


def has_column(name: str, names: Iterable[str]) -> bool:
    return loose(name) in map(loose, names)


def present(wanted: Iterable[str], names: Sequence[str]) -> list[str]:
    at_hand = set(map(loose, names))
    return [name for name in wanted if loose(name) in at_hand]
