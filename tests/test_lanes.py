"""The vector operations against NumPy, with this processor's instructions and without them."""

import numba
import numpy as np
import pytest

from mlreduce.kernels import lanes
from mlreduce.kernels.bits import load, pack
from mlreduce.kernels.lanes import (
    LANES,
    SHORT_TABLE,
    append,
    as_ints,
    look_up,
    look_up_short,
    membership,
    read,
    running_sum,
    write,
)


def operations(places, table, shorts, sets, ints, reals):
    numbers = read(places, 0)
    write(reals, 0, look_up(table, numbers))
    write(ints[0], 0, running_sum(numbers))
    write(ints[1], 0, membership(load(sets, 0), numbers | numbers << 22))
    write(ints[3], 0, look_up_short(shorts, numbers & SHORT_TABLE - 1))
    write(ints[4], 0, as_ints(look_up(table, numbers) * 100))
    return append(ints[2], 3, numbers, (numbers & 3) > 0)


@pytest.mark.parametrize(
    ("avx2", "avx512"), sorted({(False, False), (lanes.AVX2, False), (lanes.AVX2, lanes.AVX512)})
)
def test_operations_equal_numpy(monkeypatch, avx2, avx512):
    monkeypatch.setattr(lanes, "AVX2", avx2)
    monkeypatch.setattr(lanes, "AVX512", avx512)
    kernel, random = numba.njit(operations), np.random.default_rng(0)
    table, members = random.random(1024), random.random(1024) < 0.5
    shorts = random.integers(2**16, size=SHORT_TABLE, dtype=np.uint16)
    for limit in [1, 16, 32, 33, 1024] * 10:
        places = random.integers(limit, size=LANES).astype(np.int32)
        ints, reals = np.zeros((5, 2 * LANES), dtype=np.int32), np.zeros(LANES)
        length = kernel(places, table, shorts, pack(members[:, None]), ints, reals)
        np.testing.assert_array_equal(reals, table[places])
        np.testing.assert_array_equal(ints[0, :LANES], np.cumsum(places))
        np.testing.assert_array_equal(ints[1, :LANES], members[places])
        np.testing.assert_array_equal(ints[2, :length], [0, 0, 0, *places[places & 3 > 0]])
        np.testing.assert_array_equal(ints[3, :LANES], shorts[places % SHORT_TABLE])
        np.testing.assert_array_equal(ints[4, :LANES], (table[places] * 100).astype(int))
