"""BLAS on one thread, because it may round differently on more."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

# Finding the BLAS libraries takes longer than a small fit.
_thread_pools = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[Any]:
    return _thread_pools().limit(limits=1, user_api="blas")
