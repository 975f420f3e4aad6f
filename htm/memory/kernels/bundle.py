"""Hands many arrays to a kernel as one pointer.

numba unpacks each array of a tuple at every call from Python, and passes seven words for each
between its own functions. For a memory's arrays that took longer than a small step.
"""

from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numba
import numpy as np
from llvmlite import ir
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)

_WORD = ir.IntType(64)
_ROW = 4  # Words of the table for each array: its address, and up to three lengths.


class _BundleType(numba.types.Type):
    def __init__(self, arrays: dict[str, Any]) -> None:
        self.arrays = arrays
        super().__init__(f"Bundle({arrays})")


@dataclass(frozen=True, eq=False)
class Bundle:
    """A dataclass of contiguous arrays, whose fields a kernel can read.

    Every instance of a subclass must have the dtypes and dimensions of the first.
    """

    _numba_type_: ClassVar[_BundleType]
    _kinds: ClassVar[list[tuple[Any, ...]]]

    def __post_init__(self) -> None:
        cls, arrays = type(self), self.arrays
        kinds = [(array.dtype, array.ndim, array.flags.carray) for array in arrays.values()]
        if "_kinds" not in vars(cls):
            cls._numba_type_ = _BundleType({k: numba.typeof(array) for k, array in arrays.items()})
            cls._kinds = [(dtype, ndim, True) for dtype, ndim, _ in kinds]
        if kinds != cls._kinds:
            raise TypeError(f"A {cls.__name__} needs the arrays {cls._numba_type_.arrays}.")
        rows = [(array.ctypes.data, *array.shape, 0, 0)[:_ROW] for array in arrays.values()]
        table = np.array(rows, np.int64)
        vars(self).update(_table=table, a=table.ctypes.data)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy needs a table of its own."""
        return type(self), tuple(self.arrays.values())

    @property
    def arrays(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


@register_model(_BundleType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _BundleType) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


@unbox(_BundleType)
def _unbox(_: _BundleType, bundle: Any, c: Any) -> Any:
    # The table's address. Python makes a name anew at each call, unless it has only one letter.
    address = c.pyapi.object_getattr_string(bundle, "a")
    pointer = c.builder.bitcast(c.pyapi.long_as_voidptr(address), _WORD.as_pointer())
    c.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _Fields(AttributeTemplate):
    key = _BundleType

    def generic_resolve(self, kind: _BundleType, name: str) -> Any:
        return kind.arrays.get(name)


@lower_getattr_generic(_BundleType)
def _field(context: Any, builder: Any, kind: _BundleType, table: Any, name: str) -> Any:
    array_type, first = kind.arrays[name], _ROW * list(kind.arrays).index(name)
    places = range(first, first + 1 + array_type.ndim)
    address, *shape = words = [builder.load(builder.gep(table, [_WORD(at)])) for at in places]
    for word in words:  # Or each write to any array would have them read again.
        word.set_metadata("invariant.load", builder.module.add_metadata([]))
    item = _WORD(context.get_abi_sizeof(context.get_data_type(array_type.dtype)))
    strides = [item]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(array_type)(context, builder)
    data = builder.inttoptr(address, array.data.type)
    context.populate_array(
        array, data=data, shape=shape, strides=strides, itemsize=item, meminfo=None
    )
    return array._getvalue()
