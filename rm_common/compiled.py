"""Compiles hot loops with numba.

numba checks only a function's own file when it decides whether its cache is stale, so a cached
function and the compiled functions that it calls are best kept in one file.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def cached(function: Function, **options: Any) -> Function:
    """Compile on the first call, and keep the machine code on disk. It runs without the GIL."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return cast(Function, numba.njit(nogil=True, **options)(function))
