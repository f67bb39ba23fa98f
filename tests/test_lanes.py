"""The vector operations against NumPy, with this processor's instructions and without them."""

import numba
import numpy as np
import pytest

from mlreduce.kernels import lanes
from mlreduce.kernels.bits import pack
from mlreduce.kernels.lanes import LANES, append, look_up, membership, read, running_sum, write


def operations(places, table, words, ints, reals):
    numbers = read(places, 0)
    write(reals, 0, look_up(table, numbers))
    write(ints[0], 0, running_sum(numbers))
    write(ints[1], 0, membership(words, numbers))
    return append(ints[2], 3, numbers, (numbers & 3) > 0)


@pytest.mark.parametrize("avx512", sorted({False, lanes.AVX512}))
def test_operations_equal_numpy(monkeypatch, avx512):
    monkeypatch.setattr(lanes, "AVX512", avx512)
    kernel, random = numba.njit(operations), np.random.default_rng(0)
    table, members = random.random(1024), random.random(1024) < 0.5
    for limit in [1, 16, 32, 33, 1024] * 10:
        places = random.integers(limit, size=LANES).astype(np.int32)
        ints, reals = np.zeros((3, 2 * LANES), dtype=np.int32), np.zeros(LANES)
        length = kernel(places, table, pack(members[:, None])[0], ints, reals)
        np.testing.assert_array_equal(reals, table[places])
        np.testing.assert_array_equal(ints[0, :LANES], np.cumsum(places))
        np.testing.assert_array_equal(ints[1, :LANES], members[places])
        np.testing.assert_array_equal(ints[2, :length], [0, 0, 0, *places[places & 3 > 0]])
