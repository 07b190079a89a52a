"""Compiles plain functions with Numba, and caches askwell's own under a hash of their sources."""

import contextlib
import functools
import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core import caching
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from askwell.engine.switches import with_switches
from askwell.files import cache_folder, mark_used, remove_unused

ENABLED = not numba.config.DISABLE_JIT  # type: ignore[attr-defined]
_SOURCES = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (askwell[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)

if not ENABLED:
    # The random streams wrap around on purpose, which NumPy would report at every draw.
    np.seterr(over="ignore")


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function that compiled code calls. It is compiled as a part of its callers."""
    return cast(Function, register_jitable(error_model="numpy", no_cfunc_wrapper=True)(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `compiled`, for a small function on a hot path: LLVM seldom inlines Numba's calls by itself."""
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, register_jitable(**options)(function))


def entry[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a compiled function that Python calls."""
    return cast(Function, dispatcher(function, nogil=True))


def bulk_entry[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `entry`, for a function with long loops, which are worth vectorising."""
    return cast(Function, dispatcher(function, vectorise=True, nogil=True))


def dispatcher(function: Callable[..., Any], vectorise: bool = False, **options: bool) -> Any:
    if not ENABLED:
        return function
    result = cast(Any, numba.njit)(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    # Users' functions and closures depend on more than our sources, so they are compiled on each run.
    own = str(function.__module__).startswith("askwell.") and function.__closure__ is None
    result.compile = with_switches(result.compile, vectorise, own)
    if own:
        result._cache = _Cache(function)
    return result


@functools.cache
def _source(module: str) -> str:
    path = _SOURCES.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.is_file() else ""


@functools.cache
def _imports(module: str) -> list[str]:
    found = _IMPORT.findall(_source(module))
    inside = [f"{package}.{name}" for package, names in found for name in re.findall(r"\w+", names)]
    return [name for name in [package for package, _ in found] + inside if _source(name)]


@functools.cache
def source_hash(module: str) -> str:
    """Changes whenever the module changes, or any module of askwell's that it leads to."""
    reached = [module]
    for name in reached:
        reached.extend(other for other in dict.fromkeys(_imports(name)) if other not in reached)
    settings = f"{numba.__version__} {np.__version__} {numba.config.BOUNDSCHECK}"  # type: ignore[attr-defined]
    return hashlib.sha256("".join([settings, *map(_source, sorted(reached))]).encode()).hexdigest()[:16]


class _Locator(caching.UserWideCacheLocator):
    """Numba checks only a function's own file, and would run stale copies of the helpers it calls."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file
        self._lineno = function.__code__.co_firstlineno
        name = f"{function.__module__}-{source_hash(function.__module__)}"
        self._cache_path = str(cache_folder() / "compiled" / name)

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> _Locator:
        return cls(function, file)


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)  # type: ignore[assignment]


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's own first readies the whole compiler, SciPy included, which cached code does not need."""
        rtsys.initialize(target_context)
        mark_used(Path(self.cache_path))
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        """Where the cache cannot be written, the code still runs, and is compiled again next time."""
        with contextlib.suppress(OSError):
            super().save_overload(sig, data)
            remove_unused(Path(self.cache_path).parent)
