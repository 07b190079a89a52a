"""Small sets, of options or of slots, as the bits of a whole number."""

from collections.abc import Iterator
from typing import Any

from numba import extending, types
from numba.core import cgutils, imputils

from askwell.engine.compiling import inlined


@inlined
def size(bits: int) -> int:
    count = 0
    while bits:
        count, bits = count + 1, bits & (bits - 1)
    return count


@inlined
def several(bits: int) -> bool:
    return bits & (bits - 1) != 0


@inlined
def lowest(bits: int) -> int:
    """The place of the first member. There must be one."""
    return size((bits & -bits) - 1)


def members(bits: int) -> Iterator[int]:
    """The place of each member, in order."""
    while bits:
        yield lowest(bits)
        bits &= bits - 1


class _MembersType(types.SimpleIteratorType):
    """The members still to come, as a number on the stack. Numba's own generators are far slower."""


_MEMBERS = _MembersType("members", types.int64)
extending.register_model(_MembersType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, cgutils.intp_t.as_pointer())
)
extending.type_callable(members)(lambda context: lambda bits: _MEMBERS)


@extending.lower_builtin(members, types.Integer)
def _members(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    bits = context.cast(builder, values[0], signature.args[0], types.int64)
    return cgutils.alloca_once_value(builder, bits)


@extending.lower_builtin("iternext", _MEMBERS)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    bits = builder.load(values[0])
    result.set_valid(builder.icmp_unsigned("!=", bits, bits.type(0)))
    result.yield_(builder.cttz(bits, cgutils.false_bit))
    builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), values[0])
