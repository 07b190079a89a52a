"""State that Python and compiled code share: records, and bundles of arrays.

A bundle reaches compiled code as one address. A tuple of arrays would be copied at every call, and a
structref would count references at every field that is read; either costs more than a decision does.
"""

import functools
import hashlib
from collections.abc import Sequence
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.np.arrayobj import populate_array

from askwell.engine.compiling import ENABLED

type Record = Any  # one element of a structured array, whose fields are attributes
CACHE_LINE = 64  # bytes
_WORD = ir.IntType(64)
_numba_type = functools.cache(numba.from_dtype)


def record(**fields: Any) -> np.dtype[Any]:
    """The layout of a record. A field is `int`, `float`, `bool`, another layout, or `(kind, length)`."""
    if taken := [name for name in fields if hasattr(np.record, name)]:
        raise ValueError(f"NumPy keeps the name {taken[0]!r} for itself; call the field something else")
    if truths := [name for name, kind in fields.items() if isinstance(kind, tuple) and kind[0] is bool]:
        raise ValueError(f"Numba has no arrays of bool inside records; make {truths[0]} one of int")
    return np.dtype(
        (np.record, np.dtype([(name, _aligned(kind)) for name, kind in fields.items()], align=True))
    )


def _aligned(kind: Any) -> Any:
    """NumPy forgets the alignment of a layout whose fields are attributes."""
    if isinstance(kind, tuple):
        return _aligned(kind[0]), kind[1]
    if isinstance(kind, np.dtype) and kind.names:
        return np.dtype([(name, kind[name]) for name in kind.names], align=True)
    return kind


def new(layout: np.dtype[Any], **fields: Any) -> Record:
    """One record, with zero in every field that is not given."""
    made = np.zeros(1, layout)[0]
    for name, value in fields.items():
        made[name] = value
    return made


def words(content: Record) -> Any:
    """A record's memory as an array of whole numbers, in Python and in compiled code."""
    return np.asarray(content).reshape(1).view(np.int64)


@extending.type_callable(words)
def _type_words(context: Any) -> Any:
    return lambda content: types.Array(types.int64, 1, "C") if isinstance(content, types.Record) else None


@extending.lower_builtin(words, types.Record)
def _lower_words(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.return_type)(context, builder)
    data, length = builder.bitcast(values[0], array.data.type), _WORD(signature.args[0].size // 8)
    populate_array(array, data, [length], [_WORD(8)], itemsize=_WORD(8), meminfo=None)
    return array._getvalue()


def prefetch(content: Record) -> None:
    """Have the processor start to fetch a record, or the start of a long one, that will soon be read."""


extending.type_callable(prefetch)(lambda context: lambda content: types.none)


@extending.lower_builtin(prefetch, types.Record)
def _lower_prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    start, size = builder.bitcast(values[0], cgutils.voidptr_t), min(signature.args[0].size, 3 * CACHE_LINE)
    for offset in (*range(0, size, CACHE_LINE), size - 1):
        # To be read, to be kept in every cache, and data.
        builder.call(fetch, [builder.gep(start, [_WORD(offset)]), *map(cgutils.int32_t, (0, 3, 1))])
    return context.get_dummy_value()


class AddressType(types.Type):
    """To Numba, something that is passed as a bare address."""


class BundleType(AddressType):
    def __init__(self, name: str, fields: dict[str, tuple[types.Type, int]]) -> None:
        self.fields = fields  # for each, its type and its place among the bundle's words
        super().__init__(f"{name}_{hashlib.sha256(str(fields).encode()).hexdigest()[:12]}")


class Addressed:
    """An object that compiled code knows by its address. The memory lives as long as the object does."""

    _address: int
    _numba_type_: AddressType


class Bundle(Addressed):
    """Named arrays, records, other bundles, hooks, and lists of the last two. Their contents may change."""

    def __init__(self, **fields: Any) -> None:
        words: list[int] = []
        layout = {}
        for name, value in fields.items():
            if ENABLED:
                kind, place, vars(self)[f"_{name}"] = _describe(value)
                layout[name] = (kind, len(words))
                words += place
        vars(self).update(fields, _words=np.array(words, np.int64))
        vars(self).update(_address=self._words.ctypes.data)
        vars(self).update(_numba_type_=BundleType(type(self).__name__, layout))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"{type(self).__name__} has no field {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("compiled code holds the address of each field, so a field cannot be replaced")


def copies[Kind: Bundle](bundle: Kind, **own: Any) -> list[Kind]:
    """Bundles that share this one's fields, but for those named: each of these gives an item to each copy."""
    items = [dict(zip(own, each, strict=True)) for each in zip(*own.values(), strict=True)]
    table, made = np.tile(bundle._words, (len(items), 1)), []  # side by side, for the processor's caches
    for row, fields in zip(table, items, strict=True):
        made.append(object.__new__(type(bundle)))
        vars(made[-1]).update(vars(bundle), **fields, _words=row, _address=row.ctypes.data)
    for name, values in own.items() if ENABLED else ():
        table[:, cast(BundleType, bundle._numba_type_).fields[name][1]] = [*map(_address, values)]
    return made


class _Opaque(Addressed):
    _numba_type_ = AddressType("opaque")

    def __init__(self, content: Any) -> None:
        self.content, self._address = content, _address(content)


def opaque(content: Bundle | Record) -> Any:
    """Hide the type of a bundle or record, so that code which only passes it on is compiled just once."""
    return _Opaque(content) if ENABLED else content


def _address(value: Any) -> int:
    return value._address if isinstance(value, Addressed) else np.asarray(value).ctypes.data


def _describe(value: Any) -> tuple[types.Type, list[int], object]:
    """A field's type, the words that locate it, and the memory that they point into."""
    if isinstance(value, Addressed):
        return value._numba_type_, [value._address], value
    if isinstance(value, np.void):
        array = np.asarray(value)
        return _numba_type(value.dtype), [array.ctypes.data], array
    if isinstance(value, Sequence):
        array = np.array([item._address for item in value], np.int64)
        return types.Array(value[0]._numba_type_, 1, "C"), [array.ctypes.data, len(array)], array
    if not (isinstance(value, np.ndarray) and value.flags.c_contiguous):
        raise TypeError(f"a bundle holds records and contiguous arrays, not {value!r}")
    kind = types.Array(_numba_type(value.dtype), value.ndim, "C")
    return kind, [value.ctypes.data, *value.shape], value


@extending.register_model(AddressType)
@extending.register_model(BundleType)
class AddressModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: AddressType) -> None:
        super().__init__(manager, kind, cgutils.voidptr_t)


@extending.unbox(BundleType)
def _unbox(kind: BundleType, bundle: Any, call: Any) -> Any:
    number = call.pyapi.object_getattr_string(bundle, "_address")
    address = call.pyapi.long_as_voidptr(number)
    call.pyapi.decref(number)
    return extending.NativeValue(address)


@extending.infer_getattr
class _FieldTypes(AttributeTemplate):
    key = BundleType

    def generic_resolve(self, bundle: BundleType, name: str) -> Any:  # type: ignore[override]
        return bundle.fields[name][0] if name in bundle.fields else None


@extending.lower_getattr_generic(BundleType)
def _read_field(context: Any, builder: Any, bundle: BundleType, address: Any, name: str) -> Any:
    kind, place = bundle.fields[name]
    words = builder.bitcast(address, _WORD.as_pointer())

    def word(offset: int) -> Any:
        value = builder.load(builder.gep(words, [_WORD(place + offset)]))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    if not isinstance(kind, types.Array):
        return builder.inttoptr(word(0), context.get_value_type(kind))
    array = context.make_array(kind)(context, builder)
    shape = [word(1 + axis) for axis in range(kind.ndim)]
    strides = [_WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.inttoptr(word(0), array.data.type)
    populate_array(array, data, shape, strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()
