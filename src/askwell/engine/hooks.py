"""Hooks: plain functions, compiled one by one, that the loop calls by address.

So the loop is compiled once, whatever the model, and a rule that does not compile can be named.
"""

import re
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numba
from numba import extending, types
from numba.core import cgutils
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from askwell.engine.compiling import ENABLED, dispatcher
from askwell.engine.memory import Addressed, AddressModel, AddressType
from askwell.errors import AskwellError

_RESULTS: dict[Any, types.Type] = {bool: types.bool_, int: types.int64, float: types.double, None: types.none}
_PLAIN_CODE = "Keep to numbers, arrays and the state's fields, and mark what it calls with @compiled."
_INNERMOST_RECORD = re.compile(r"Record\((?:(?!Record\().)*?;(?:True|False)\)")


class HookType(AddressType):
    def __init__(self, result: types.Type) -> None:
        self.result = result
        super().__init__(f"hook_{result}")


extending.register_model(HookType)(AddressModel)


class _Hook(Addressed):
    def __init__(self, function: Callable[..., Any], signature: Any) -> None:
        if (wanted := len(signature.args)) != function.__code__.co_argcount:
            fault = TypeError(f"it takes {function.__code__.co_argcount} parameters, and is given {wanted}")
            raise _not_compiled(function, fault, "Give it just those, with no defaults.")
        try:
            self.code = dispatcher(function, no_cpython_wrapper=True).get_compile_result(signature)
        except KeyError as error:
            raise _not_compiled(function, LookupError(f"the state has no field {error}")) from error
        except (NumbaError, UnsupportedBytecodeError) as error:
            raise _not_compiled(function, error) from error
        self._numba_type_ = HookType(signature.return_type)
        self._address = self.code.library.get_pointer_to_function(self.code.fndesc.llvm_func_name)


_made: dict[tuple[Any, ...], _Hook] = {}


def hook(function: Callable[..., Any], result: type | None, *examples: Any) -> Any:
    """Compile `function` for arguments like `examples`, as a field for a bundle. Run it with `invoke`."""
    if not ENABLED:
        return function
    signature = _RESULTS[result](*map(numba.typeof, examples))
    # Numba takes a global as a constant, so a rule is compiled again once a number that it names has changed.
    named = (function.__globals__.get(name) for name in function.__code__.co_names)
    key = (function, signature, *(each for each in named if isinstance(each, int | float)))
    if key not in _made:
        _made[key] = _Hook(function, signature)
    return _made[key]


def names_read(function: Callable[..., Any]) -> set[str]:
    """The fields and globals that it names, with those of the user's own functions that it calls."""
    reached = [function]
    for each in reached:
        for called in map(each.__globals__.get, each.__code__.co_names):
            if (
                isinstance(called, FunctionType)
                and called not in reached
                and called.__module__ == each.__module__
            ):
                reached.append(called)
    return {name for each in reached for name in each.__code__.co_names}


def blank(result: type | None) -> Addressed:
    """Has the type of a hook with this result, and cannot be run."""
    made = Addressed()
    made._numba_type_, made._address = HookType(_RESULTS[result]), 0
    return made


def _not_compiled(function: Callable[..., Any], error: Exception, fix: str = _PLAIN_CODE) -> AskwellError:
    # Numba wraps the cause in a heading for each function that it went through.
    innermost = re.split(r"Failed in .*\n", re.sub(r"\x1b\[[\d;]*m", "", str(error)))[-1]
    reason = innermost.strip().partition("\n")[0]
    if reason.endswith("signature:") and (call := re.search(r">>> (.*)", innermost)):
        reason = f"no function takes these arguments: {call[1]}"
    if reason.startswith("No conversion from none to"):
        reason, fix = "it returns nothing", "Return its cost or, from a test, True or False."
    reason = re.sub(r"Record\(position\[[^]]*\];8;\w+\)", "stream", reason)
    while reason != (shorter := _INNERMOST_RECORD.sub("the state", reason)):
        reason = shorter
    line = getattr(getattr(error, "loc", None), "line", None) or function.__code__.co_firstlineno
    return AskwellError(
        f"{function.__name__} cannot be compiled: {reason}",
        fix,
        function.__code__.co_filename,
        line,
    )


def invoke(hook: Any, *arguments: Any) -> Any:
    """Run a hook. Its arguments are not checked: they must be like the examples it was compiled for."""
    return hook(*arguments)


@extending.type_callable(invoke)
def _type_invoke(context: Any) -> Any:
    def typer(hook: Any, a: Any, b: Any = None, c: Any = None) -> Any:
        return hook.result if isinstance(hook, HookType) else None

    return typer


@extending.lower_builtin(invoke, HookType, types.VarArg(types.Any))
def _lower_invoke(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    convention, result, kinds = context.call_conv, signature.return_type, signature.args[1:]
    function = builder.bitcast(values[0], convention.get_function_type(result, kinds).as_pointer())
    status, value = convention.call_function(builder, function, result, kinds, values[1:])
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return value
