"""Rows of single-precision numbers that compiled code adds and multiplies whole, in vector registers.

To Python a row is a NumPy array. Numba would allocate one for every sum, and loops of this length spend
more on checking for overlap than on arithmetic.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from askwell.engine.memory import CACHE_LINE

LANES = 32
type Lanes = Any

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = _VECTOR([0.0] * LANES)
_FUSED = ["contract"]


def new_rows(count: int) -> Any:
    """Rows of zeros that start on a cache line, as NumPy's need not."""
    room = np.zeros(count * LANES + CACHE_LINE, np.float32)
    start = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[start : start + count * LANES].reshape(count, LANES)


def load(rows: Any, number: int) -> Lanes:
    return rows[number].copy()


def store(rows: Any, number: int, row: Lanes) -> None:
    rows[number] = row


def total(row: Lanes) -> float:
    return float(row.sum())


def root(row: Lanes) -> Lanes:
    return np.sqrt(row)


def gated(row: Lanes, gate: Lanes) -> Lanes:
    """The row, with zero wherever the gate is not positive."""
    return row * (gate > 0)


def nonzero(numbers: Any) -> int:
    """The set of places at which a record's array of up to 63 such numbers is not zero."""
    return sum(1 << int(place) for place in np.flatnonzero(numbers))


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")
extending.register_model(_LanesType)(
    lambda manager, kind: extending.models.PrimitiveModel(manager, kind, _VECTOR)
)
extending.type_callable(load)(lambda context: lambda rows, number: _LANES)
extending.type_callable(store)(lambda context: lambda rows, number, row: types.none)
extending.type_callable(total)(lambda context: lambda row: types.float64)
extending.type_callable(root)(lambda context: lambda row: _LANES)
extending.type_callable(gated)(lambda context: lambda row, gate: _LANES)
extending.type_callable(nonzero)(lambda context: lambda numbers: types.int64)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    rows = context.make_array(signature.args[0])(context, builder, values[0])
    number = context.cast(builder, values[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, number, builder.extract_value(rows.shape, 0))
    return builder.gep(builder.bitcast(rows.data, _VECTOR.as_pointer()), [number])


@extending.lower_builtin(load, types.Array, types.Integer)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values), align=4)


@extending.lower_builtin(store, types.Array, types.Integer, _LANES)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[2], _address(context, builder, signature, values), align=4)
    return context.get_dummy_value()


@extending.lower_builtin(total, _LANES)
def _total(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
    reduce = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
    return builder.fpext(
        builder.call(reduce, [ir.FloatType()(-0.0), *values], fastmath=["reassoc"]), ir.DoubleType()
    )


@extending.lower_builtin(root, _LANES)
def _root(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = ir.FunctionType(_VECTOR, [_VECTOR])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{LANES}f32"), values
    )


@extending.lower_builtin(gated, _LANES, _LANES)
def _gated(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", values[1], _ZEROS), values[0], _ZEROS)


@extending.lower_builtin(nonzero, types.NestedArray)
def _nonzero(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, length = signature.args[0], signature.args[0].nitems
    vector = ir.VectorType(ir.FloatType(), length)
    data = context.make_array(kind)(context, builder, values[0]).data
    numbers = builder.load(builder.bitcast(data, vector.as_pointer()), align=4)
    truths = builder.fcmp_unordered("!=", numbers, vector(None))
    return builder.zext(builder.bitcast(truths, ir.IntType(length)), ir.IntType(64))


def _arithmetic(operation: Callable[..., Any], instruction: str) -> None:
    """Of a row with another, or with a number on its right."""

    @extending.type_callable(operation)
    def typed(context: Any) -> Any:
        return lambda left, right: _LANES if left == _LANES else None

    @extending.lower_builtin(operation, _LANES, types.Any)
    def lowered(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = values
        if signature.args[1] != _LANES:
            number = context.cast(builder, right, signature.args[1], types.float32)
            first = builder.insert_element(_ZEROS, number, cgutils.int32_t(0))
            right = builder.shuffle_vector(first, _ZEROS, ir.VectorType(cgutils.int32_t, LANES)(None))
        return getattr(builder, instruction)(left, right, flags=_FUSED)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")
