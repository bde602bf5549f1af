"""Teaches Numba the world's memory, and our two primitives.

Numba would describe an array inside a record afresh at each use, and allow for negative indexes, which doubles the
code to compile. Here a part or an array of the world is a bare address. Bounds checks refuse a negative index too.
"""

import math
import operator
from typing import Any

import numba
import numpy as np
from numba.core import cgutils, datamodel, types
from numba.core.types.containers import UniTuple
from numba.core.typing import templates
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    register_model,
    type_callable,
    unbox,
)

from combotui.jit.primitives import copy_record, lowest_bit


class Address(types.Type):
    """Of the world, of one of its parts, or of an array in one."""

    def __init__(self, name: str, dtype: np.dtype[Any]) -> None:
        self.layout = dtype
        super().__init__(name)

    def member(self, name: str) -> Any:
        dtype = self.layout[name]
        holds_arrays = any(dtype[field].subdtype for field in dtype.names or ())
        return Address(f"{self.name}.{name}", dtype) if dtype.subdtype or holds_arrays else numba.from_dtype(dtype)

    @property
    def item(self) -> Any:
        return numba.from_dtype(self.layout.base)


register_model(Address)(datamodel.models.OpaqueModel)


@unbox(Address)
def _unbox(_type: Address, memory: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(memory, "address")
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _Members(templates.AttributeTemplate):
    key = Address

    def generic_resolve(self, owner: Address, name: str) -> Any:
        return owner.member(name) if name in (owner.layout.names or ()) else None


def _at(context: Any, builder: Any, pointer: Any, kind: Any) -> Any:
    return builder.bitcast(pointer, context.get_data_type(kind).as_pointer())


def _member(context: Any, builder: Any, owner: Address, address: Any, name: str) -> Any:
    assert owner.layout.fields
    return builder.gep(address, [context.get_constant(types.intp, owner.layout.fields[name][1])], inbounds=True)


@lower_getattr_generic(Address)
def _get_member(context: Any, builder: Any, owner: Address, address: Any, name: str) -> Any:
    kind, pointer = owner.member(name), _member(context, builder, owner, address, name)
    if isinstance(kind, Address):
        return pointer
    return context.unpack_value(builder, kind, _at(context, builder, pointer, kind))


@lower_setattr_generic(Address)
def _set_member(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind, pointer = signature.args[0].member(name), _member(context, builder, signature.args[0], args[0], name)
    value = context.cast(builder, args[1], signature.args[1], kind)
    context.pack_value(builder, kind, value, _at(context, builder, pointer, kind))


def _index_type(array: Address) -> Any:
    return types.intp if array.layout.ndim == 1 else UniTuple(types.intp, array.layout.ndim)


@type_callable(operator.getitem)
def _type_get_item(_context: Any) -> Any:
    return lambda array, index: array.item(array, _index_type(array)) if isinstance(array, Address) else None


@type_callable(operator.setitem)
def _type_set_item(_context: Any) -> Any:
    return lambda array, index, value: (
        types.none(array, _index_type(array), array.item) if isinstance(array, Address) else None
    )


def _item(context: Any, builder: Any, array: Address, address: Any, index: Any) -> Any:
    shape = array.layout.shape
    pointer = _at(context, builder, address, array.item)
    for axis, place in enumerate([index] if len(shape) == 1 else cgutils.unpack_tuple(builder, index)):
        if context.enable_boundscheck:
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", place, place.type(shape[axis]))):
                context.call_conv.return_user_exc(builder, IndexError, (f"out of bounds of {array.name}",))
        stride = math.prod(shape[axis + 1 :])
        pointer = builder.gep(pointer, [builder.mul(place, place.type(stride)) if stride > 1 else place], inbounds=True)
    return pointer


@lower_builtin(operator.getitem, Address, types.Any)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.unpack_value(builder, signature.return_type, _item(context, builder, signature.args[0], *args))


@lower_builtin(operator.setitem, Address, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    context.pack_value(builder, signature.args[2], args[2], _item(context, builder, signature.args[0], *args[:2]))
    return context.get_dummy_value()


def _size(record: Any) -> int:
    return int(record.layout.itemsize if isinstance(record, Address) else record.size)


@type_callable(copy_record)
def _type_copy(_context: Any) -> Any:
    return lambda target, source: types.none if _size(target) == _size(source) else None


@lower_builtin(copy_record, types.Any, types.Any)
def _copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memcpy(builder, args[0], args[1], context.get_constant(types.intp, _size(signature.args[0])), 1)
    return context.get_dummy_value()


@type_callable(lowest_bit)
def _type_lowest_bit(_context: Any) -> Any:
    return lambda bits: types.int64(types.int64)


@lower_builtin(lowest_bit, types.int64)
def _lowest_bit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
    return builder.cttz(args[0], context.get_constant(types.boolean, False))
