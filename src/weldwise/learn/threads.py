"""NumPy and SciPy each bring a pool of BLAS threads, and on small matrices the two only hinder each other."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[Any]:
    return _controller().limit(limits=1, user_api="blas")
