"""Compiles the loops over pixels and hypotheses, which would take seconds a frame in Python."""

from typing import Any, cast

import numba

from rm_common import compiled as common
from rm_common.compiled import Function

# Not all of fastmath: "not a number" must still be honoured.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "fastmath": {"contract", "arcp", "nsz"},
}


def compiled(function: Function) -> Function:
    """For a function that only compiled code calls."""
    return cast(Function, numba.njit(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """The same for a small one, whose arguments would cost more to pass than its work."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))


def cached(function: Function) -> Function:
    """For a function that Python calls. Its machine code is kept on disk, where that is allowed."""
    return common.cached(function, **_OPTIONS)
