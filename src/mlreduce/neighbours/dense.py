"""Exact search among well-filled rows.

One kernel, `_distance`, defines every distance. BLAS only spares calls to it, within a bound on
its own rounding error, so neither its threads nor the size of a batch can change an answer.
"""

from collections.abc import Iterator
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from mlreduce.kernels.compiling import hot_kernel, part_kernel
from mlreduce.kernels.simd import WORD, aligned_zeros, primitive, vector_at
from mlreduce.neighbours import chunks
from mlreduce.neighbours.shortlists import (
    TILE,
    Sketch,
    all_bounds,
    mutual_shortlists,
    shortlists,
    unpacked,
)
from mlreduce.neighbours.space import FARTHEST, RESOLUTION, Space
from mlreduce.validation import Features, as_dense

_BUFFER_CELLS = 2**21
_SUMS = 8


class Queries(NamedTuple):
    values: np.ndarray  # damped and scaled, but not yet weighted
    # 1 for a row without a direction, which puts it at a right angle to all others.
    extra: np.ndarray


class _Stored(NamedTuple):
    values: np.ndarray  # damped
    scales: np.ndarray  # of each row; 0 for one without a direction
    weights: np.ndarray  # of each feature


class DenseSearch:
    """Keeps the rows as they came. All else is derived from them on first use, and not pickled."""

    _DERIVED: tuple[str, ...] = ("_weights", "_stored", "_centre", "_sketch", "_points")

    def __init__(self, space: Space, X: np.ndarray) -> None:
        self.space, self.rows = space, np.ascontiguousarray(X)

    def __len__(self) -> int:
        return len(self.rows)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in self._DERIVED}

    @cached_property
    def _weights(self) -> np.ndarray:
        return self.space.weights(self.rows.shape[1])

    def _scales(self, damped: np.ndarray) -> np.ndarray:
        if self.space.is_euclidean:
            return np.ones(len(damped))
        lengths = np.square(damped * self._weights).sum(axis=1)
        return 1 / np.sqrt(np.where(lengths > 0, lengths, np.inf))

    @cached_property
    def _stored(self) -> _Stored:
        # Always read-only, because numba compiles anew for each kind of array.
        values = self.space.damped(self.rows).view()
        values.flags.writeable = False
        scales = [self._scales(values[part]) for part in chunks.slices(len(self), TILE)]
        return _Stored(values, np.concatenate(scales), self._weights)

    def _queries(self, X: Features) -> Queries:
        values = self.space.damped(np.array(as_dense(X), dtype=np.float64, order="C"))
        if self.space.is_euclidean:
            return Queries(values, np.zeros(len(values)))
        scales = self._scales(values)
        return Queries(values * scales[:, None], 1.0 * (scales == 0))

    @cached_property
    def _centre(self) -> np.ndarray:
        """Rounding errors grow with the distance from here. No outlier moves a median."""
        sample = self._queries(self.rows[:: 1 + len(self) // 15]).values
        return np.sort(sample, axis=0)[len(sample) // 2]

    def _centred(self, queries: Queries) -> np.ndarray:
        with np.errstate(over="ignore"):
            points = queries.values - self._centre
            points *= self._weights
        return points

    def _sketched(self, queries: Queries) -> Sketch:
        sketch = Sketch.empty(*queries.values.shape)
        sketch.enter(slice(0, len(queries.extra)), self._centred(queries), queries.extra)
        return sketch

    @cached_property
    def _sketch(self) -> Sketch:
        sketch = Sketch.empty(*self.rows.shape)
        for part in chunks.slices(len(self), TILE):
            queries = self._queries(self.rows[part])
            sketch.enter(part, self._centred(queries), queries.extra)
        return sketch

    def _precise(self, queries: Queries) -> tuple[np.ndarray, np.ndarray]:
        points = self._centred(queries).clip(-FARTHEST, FARTHEST)
        return points, np.einsum("ij,ij->i", points, points) + queries.extra

    @cached_property
    def _points(self) -> tuple[np.ndarray, np.ndarray]:
        points, lengths = np.empty(self.rows.shape), np.empty(len(self))
        for part in chunks.slices(len(self), TILE):
            points[part], lengths[part] = self._precise(self._queries(self.rows[part]))
        return points, lengths

    def _step(self) -> int:
        """How many queries may meet all stored rows at once."""
        return min(TILE // 4, max(16, _BUFFER_CELLS // len(self)))

    def distances(self, X: Features, own: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        stored_points, stored_lengths = self._points
        buffer = np.empty((min(self._step(), len(own)), len(self)))
        scratch = _scratch(X.shape[1])
        for part in chunks.slices(len(own), self._step()):
            queries, out = self._queries(X[part]), buffer[: part.stop - part.start]
            points, lengths = self._precise(queries)
            np.matmul(points, stored_points.T, out=out)
            _to_distances(queries, self._stored, lengths, stored_lengths, own[part], scratch, out)
            yield part, out

    def nearest(
        self,
        X: Features,
        own: np.ndarray,
        found: np.ndarray,
        apart: np.ndarray,
        n_jobs: int | None = None,
    ) -> None:
        """Fill empty lists of rows and of their distances."""
        k, sketch = found.shape[1], self._sketch
        length = k + 3 + k // 16
        mutual = chunks.is_everything(own, len(self))
        ready = mutual_shortlists(sketch, length, n_jobs) if mutual else None

        def work(part: slice) -> None:
            queries = self._queries(X[part])
            if ready is None:
                rows, bounds = unpacked(
                    shortlists(self._sketched(queries), sketch, own[part], length)
                )
            else:
                rows, bounds = unpacked(ready[part])
            self._settle(queries, rows, bounds, found[part], apart[part])
            # No row off the shortlist is nearer than this, but many may tie with the last on it.
            beyond = 2 * RESOLUTION * bounds[:, -1].astype(np.float64) - 1
            unsure = part.start + np.flatnonzero((beyond <= apart[part, -1]) & (beyond < np.inf))
            self._search_all(X, own, unsure, found, apart)

        chunks.run(work, chunks.slices(len(own), TILE), n_jobs)

    def _settle(
        self,
        queries: Queries,
        rows: np.ndarray,
        bounds: np.ndarray,
        found: np.ndarray,
        apart: np.ndarray,
    ) -> None:
        _settle(queries, self._stored, rows, bounds, _scratch(self.rows.shape[1]), found, apart)

    def _search_all(
        self, X: Features, own: np.ndarray, which: np.ndarray, found: np.ndarray, apart: np.ndarray
    ) -> None:
        """Remake some queries' lists, with every stored row as a candidate."""
        for part in chunks.slices(len(which), self._step()):
            chosen, every_row = which[part], np.arange(len(self), dtype=np.int32)[None]
            queries, lists = self._queries(X[chosen]), (found[chosen], apart[chosen])
            bounds = all_bounds(self._sketched(queries), self._sketch, own[chosen])
            self._settle(queries, every_row, bounds, *lists)
            found[chosen], apart[chosen] = lists


@part_kernel
def _distance(
    queries: Queries, query: int, stored: _Stored, row: int, squares: np.ndarray
) -> float:
    """The distance from one query to one stored row. `squares` is from `_scratch`."""
    ours, theirs, scale = queries.values[query], stored.values[row], stored.scales[row]
    weights = stored.weights
    for feature in range(len(ours)):
        gap = abs((ours[feature] - theirs[feature] * scale) * weights[feature])
        gap = gap if gap < 2 * FARTHEST else 2 * FARTHEST
        squares[feature] = gap * gap
    total = _sum(squares, len(squares) // _SUMS) + queries.extra[query] + (scale == 0)
    return np.rint(total * RESOLUTION)


def _scratch(features: int) -> np.ndarray:
    """Room for one number per feature, padded with zeros to whole vectors."""
    return aligned_zeros((features + -features % _SUMS,), float)


@primitive(types.float64, types.float64[::1], types.int64)
def _sum(builder: Any, values: Any, vectors: Any) -> Any:
    """_SUMS running sums and then their total: a fixed order, the same on every processor."""
    kind = ir.VectorType(ir.DoubleType(), _SUMS)
    sums = cgutils.alloca_once(builder, kind)
    builder.store(kind(None), sums)
    with cgutils.for_range(builder, vectors) as loop:
        part = builder.load(vector_at(builder, values, loop.index, _SUMS, 0, kind), align=8)
        builder.store(builder.fadd(builder.load(sums), part), sums)
    lanes = [builder.extract_element(builder.load(sums), WORD(lane)) for lane in range(_SUMS)]
    return reduce(builder.fadd, lanes)


@hot_kernel
def _settle(
    queries: Queries,
    stored: _Stored,
    rows: np.ndarray,
    bounds: np.ndarray,
    scratch: np.ndarray,
    found: np.ndarray,
    apart: np.ndarray,
) -> None:
    """Fill `found` and `apart` with the nearest of each query's candidates.

    rows: the candidates of each query, or one line of them for all.
    bounds: queries × candidates; lower bounds on half the squared distance. A candidate is measured
        only if its bound leaves it a chance.
    """
    found.fill(-1)
    apart.fill(np.inf)
    for query in range(len(found)):
        candidates, least = rows[min(query, len(rows) - 1)], bounds[query]
        nearest, nearest_apart, count = found[query], apart[query], 0
        for at in range(len(candidates)):
            row, floor = candidates[at], max(0.0, 2 * RESOLUTION * least[at] - 1)
            if (floor, row) >= (nearest_apart[-1], nearest[-1]):
                continue
            distance = _distance(queries, query, stored, row, scratch)
            if (distance, row) < (nearest_apart[-1], nearest[-1]):
                place, count = min(count, len(nearest) - 1), count + 1
                while place and (distance, row) < (nearest_apart[place - 1], nearest[place - 1]):
                    nearest[place] = nearest[place - 1]
                    nearest_apart[place] = nearest_apart[place - 1]
                    place -= 1
                nearest[place], nearest_apart[place] = row, distance


@hot_kernel
def _to_distances(
    queries: Queries,
    stored: _Stored,
    lengths: np.ndarray,
    stored_lengths: np.ndarray,
    own: np.ndarray,
    scratch: np.ndarray,
    out: np.ndarray,
) -> None:
    """Turn the dot products in `out` into distances, by |a − b|² = |a|² + |b|² − 2ab.

    `lengths` and `stored_lengths` are the squared lengths. Where rounding error could tip a result
    to another whole number, it is marked with -1 and then measured by `_distance`.
    """
    error = (3 * len(scratch) + 32) * 2.0**-53 * RESOLUTION
    for query in range(len(out)):
        line, length, doubts = out[query], lengths[query], 0
        for row in range(len(line)):
            both = length + stored_lengths[row]
            estimate = (both - 2 * line[row]) * RESOLUTION
            sure = abs(estimate - np.rint(estimate)) + error * both < 0.5
            line[row] = np.rint(estimate) if sure else -1.0
            doubts += not sure
        for row in range(len(line) if doubts else 0):
            if line[row] < 0:
                line[row] = _distance(queries, query, stored, row, scratch)
        if own[query] >= 0:
            line[own[query]] = np.inf
