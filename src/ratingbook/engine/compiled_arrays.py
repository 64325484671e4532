"""Teaches Numba a lighter array than its own: an address and a length, to be indexed, sliced and looped over.

Numba's own array is seven values, which every call copies. A step reaches about twenty arrays, and with Numba's they
made it compile slowly. An index is not checked, and cannot be negative.
"""

import operator
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import NativeValue, lower_builtin, models, register_model, type_callable, unbox


class ArrayType(types.IterableType):  # type: ignore[misc]
    def __init__(self, item: Any) -> None:
        self.item = item
        super().__init__(f"light_array({item})")

    @property
    def iterator_type(self) -> "IteratorType":
        return IteratorType(self)


class IteratorType(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, array: ArrayType) -> None:
        self.array = array
        super().__init__(f"iter({array})", array.item)


class LightArray:
    """A contiguous NumPy array, as it is handed to compiled code."""

    def __init__(self, array: np.ndarray) -> None:
        self.array, self.address, self.size = array, array.ctypes.data, len(array)
        self._numba_type_ = _array_type(array.dtype)


@cache
def _array_type(dtype: np.dtype) -> ArrayType:
    return ArrayType(numba.from_dtype(dtype))


def _array_model(manager: Any, kind: ArrayType) -> Any:
    return models.StructModel(manager, kind, [("data", types.CPointer(kind.item)), ("size", types.intp)])


def _iterator_model(manager: Any, kind: IteratorType) -> Any:
    return models.StructModel(manager, kind, [("array", kind.array), ("at", types.EphemeralPointer(types.intp))])


def _made(context: Any, builder: Any, kind: Any, parts: list[Any]) -> Any:
    value = context.get_value_type(kind)(ir.Undefined)
    for at, part in enumerate(parts):
        value = builder.insert_value(value, part, at)
    return value


def _unbox(kind: ArrayType, value: Any, unboxing: Any) -> Any:
    python, builder, numbers = unboxing.pyapi, unboxing.builder, []
    for name in ("address", "size"):
        number = python.object_getattr_string(value, name)
        numbers.append(python.number_as_ssize_t(number))
        python.decref(number)
    data = builder.inttoptr(numbers[0], unboxing.context.get_value_type(types.CPointer(kind.item)))
    return NativeValue(_made(unboxing.context, builder, kind, [data, numbers[1]]))


def _type_of_get(array: Any, at: Any) -> Any:
    if isinstance(array, ArrayType):
        return array.item if isinstance(at, types.Integer) else array if at == types.slice2_type else None
    return None


def _type_of_set(array: Any, at: Any, value: Any) -> Any:
    return types.none if isinstance(array, ArrayType) and isinstance(at, types.Integer) else None


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    at = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.extract_value(arguments[0], 0), [at], inbounds=True)


def _get(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.unpack_value(builder, signature.args[0].item, _address(context, builder, signature, arguments))


def _set(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    item = signature.args[0].item
    value = context.cast(builder, arguments[2], signature.args[2], item)
    context.pack_value(builder, item, value, _address(context, builder, signature, arguments))
    return context.get_dummy_value()


def _slice(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data, size = (builder.extract_value(arguments[0], at) for at in (0, 1))
    ends = context.make_helper(builder, signature.args[1], arguments[1])
    stop = builder.select(builder.icmp_signed("<", ends.stop, size), ends.stop, size)
    parts = [builder.gep(data, [ends.start]), builder.sub(stop, ends.start)]
    return _made(context, builder, signature.args[0], parts)


def _iterate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    at = cgutils.alloca_once_value(builder, context.get_constant(types.intp, 0))
    return _made(context, builder, signature.return_type, [arguments[0], at])


def _next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    array, counter = (builder.extract_value(arguments[0], at) for at in (0, 1))
    at = builder.load(counter)
    has_more = builder.icmp_signed("<", at, builder.extract_value(array, 1))
    result.set_valid(has_more)
    with builder.if_then(has_more):
        address = builder.gep(builder.extract_value(array, 0), [at], inbounds=True)
        result.yield_(context.unpack_value(builder, signature.args[0].yield_type, address))
        builder.store(builder.add(at, at.type(1)), counter)


def fetch_row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Emit LLVM's prefetch for each cache line that the row can lie in."""
    byte, word, size = ir.IntType(8).as_pointer(), ir.IntType(32), signature.args[0].item.size
    kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
    fetch = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
    row = builder.bitcast(_address(context, builder, signature, arguments), byte)
    for offset in (*range(0, size - 1, 64), size - 1):
        # It is fetched for reading, into the nearest cache, as data.
        builder.call(fetch, [builder.gep(row, [word(offset)]), word(0), word(3), word(1)])
    return context.get_dummy_value()


def clear_row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Emit a copy of the last row over the one that is named."""
    data, size = (builder.extract_value(arguments[0], at) for at in (0, 1))
    blank = builder.gep(data, [builder.sub(size, size.type(1))])
    row = _address(context, builder, signature, arguments)
    cgutils.raw_memcpy(builder, row, blank, size.type(1), signature.args[0].item.size)
    return context.get_dummy_value()


register_model(ArrayType)(_array_model)
register_model(IteratorType)(_iterator_model)
unbox(ArrayType)(_unbox)
type_callable(operator.getitem)(lambda context: _type_of_get)
type_callable(operator.setitem)(lambda context: _type_of_set)
type_callable(len)(lambda context: lambda array: types.intp if isinstance(array, ArrayType) else None)
lower_builtin(operator.getitem, ArrayType, types.Integer)(_get)
lower_builtin(operator.getitem, ArrayType, types.SliceType)(_slice)
lower_builtin(operator.setitem, ArrayType, types.Integer, types.Any)(_set)
lower_builtin(len, ArrayType)(lambda context, builder, signature, arguments: builder.extract_value(arguments[0], 1))
lower_builtin("getiter", ArrayType)(_iterate)
lower_builtin("iternext", IteratorType)(iternext_impl(RefType.UNTRACKED)(_next))
