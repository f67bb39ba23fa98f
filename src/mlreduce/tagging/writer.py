"""The bytes of a tagger's file, as `reader.py` reads them."""

import json
import zlib
from collections.abc import Sequence
from itertools import pairwise
from os.path import commonprefix
from typing import Any

import numpy as np
from scipy import sparse

from mlreduce.distillation.coding import unsigned
from mlreduce.tagging.reader import MAGIC, VERSION, ZERO


def _line(numbers: Any) -> str:
    return "".join(map(chr, (np.asarray(numbers, dtype=int) + ZERO).tolist()))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def packed(
    settings: dict[str, Any],
    tags: Sequence[str],
    names: np.ndarray,
    steps: sparse.csr_array,
    by_tag: Sequence[np.ndarray],
) -> bytes:
    """`names` are sorted, and `steps` is features × tags. Those without a weight are left out.

    `by_tag` holds the intercepts, the offsets and the cuts.
    """
    used = np.flatnonzero(np.diff(steps.indptr))
    kept, steps = names[used].tolist(), steps[used].sorted_indices()
    shared = [len(commonprefix(pair)) for pair in pairwise(["", *kept])]
    starts = steps.indptr[:-1]
    endings = "".join(f"{name[count:]}\t" for name, count in zip(kept, shared, strict=True))
    gaps = np.delete(np.diff(steps.indices, prepend=0), starts)
    numbers = [shared, np.diff(steps.indptr) - 1, steps.indices[starts], gaps]
    numbers += map(unsigned, (steps.data, *by_tag))
    stream = zlib.compressobj(9, strategy=zlib.Z_FILTERED)
    parts = [MAGIC, bytes([VERSION]), stream.compress(f"{_json(settings)}\n{_json(tags)}".encode())]
    for line in (endings, *map(_line, numbers)):
        # A long line gets a block, and so a code, of its own.
        parts += [stream.flush(zlib.Z_BLOCK)] if len(line) > 200 else []
        parts.append(stream.compress(f"\n{line}".encode()))
    return b"".join([*parts, stream.flush()])
