"""Compiler settings that suit dialogue, where loops are over a few slots and chance decides the branches.

Together they save over a quarter of the time. Numba and LLVM have only global switches for them, so each
is put back once a function is compiled.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numba
from llvmlite import binding
from numba.core.compiler_lock import global_compiler_lock
from numba.cpython import slicing

# The last turns conditional moves into branches. LLVM ignores a switch that it lacks.
_UNWANTED = ("unroll-runtime", "unroll-allow-partial", "x86-cmov-converter")


@contextmanager
def _replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


def _set_unwanted(on: bool) -> None:
    for name in _UNWANTED:
        binding.set_option("askwell", f"--{name}={on:d}")


def with_switches(compile_: Callable[..., Any], vectorise: bool, own: bool) -> Callable[..., Any]:
    """askwell's `own` code has no negative indices, so it is spared the test for one at every look-up."""

    @global_compiler_lock
    def switched(signature: Any) -> Any:
        with ExitStack() as stack:
            if own:
                stack.enter_context(_replaced(slicing, "fix_index", lambda builder, index, size: index))
            if not vectorise:
                stack.enter_context(_replaced(numba.config, "LOOP_VECTORIZE", 0))
                stack.callback(_set_unwanted, True)
                _set_unwanted(False)
            return compile_(signature)

    return switched
