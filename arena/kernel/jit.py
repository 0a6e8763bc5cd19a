"""The three ways to compile a function, and the machine's operations that Numba lacks."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from arena.kernel.cache import cached

F = TypeVar("F", bound=Callable[..., Any])

# The kernel allocates nothing, so it needs no reference counts.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}
_SCALARS = {int: numba.int64, np.uint64: numba.uint64, bool: numba.boolean, type(None): numba.void}


def inline(function: F) -> F:
    """A helper that becomes part of each compiled caller."""
    return cast(F, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def compiled(function: F) -> F:
    """A function that Python calls, or that calls itself. Its annotations are its signature.

    It must pass itself exactly those types, and no literal: Numba would cache a call to a
    specialisation that the next process does not have, and that process would crash.
    """
    return cast(F, _build(numba.njit, function))


def by_address(function: Callable[..., None]) -> Any:
    """A function that the kernel calls through its `.address`."""
    return _build(numba.cfunc, function)


def external(name: str, result: Any, *arguments: Any) -> Any:
    """A C function of this process, which is looked up when the compiled code is loaded."""
    return numba.types.ExternalFunction(name, result(*arguments))


def _build(decorator: Any, function: Callable[..., Any]) -> Any:
    *arguments, result = map(_numba_type, get_type_hints(function, include_extras=True).values())
    return cached(
        f"{function.__module__}.{function.__name__}",
        lambda cache: decorator(result(*arguments), cache=cache, **_OPTIONS)(function),
    )


def _numba_type(annotation: Any) -> Any:
    """`Annotated[Any, dtype]` is a record, and `Annotated[Any, dtype, n]` an n-axis array."""
    if get_origin(annotation) is not Annotated:
        return _SCALARS[annotation]
    _, dtype, *axes = get_args(annotation)
    item = numba.from_dtype(dtype)
    return numba.types.Array(item, axes[0], "C") if axes else item


def _call(context: Any, address: Any, first: Any, second: Any) -> Any:
    """Call the C function `void f(first, second)` at an address. Records go as pointers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = ir.FunctionType(ir.VoidType(), [value.type for value in values[1:]])
        builder.call(builder.inttoptr(values[0], function.as_pointer()), values[1:])
        return context.get_dummy_value()

    return numba.void(numba.int64, first, second), generate


def _load_atomic(context: Any, address: Any) -> Any:
    """Read an int64 that another thread writes. A plain read would be hoisted out of a loop."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = builder.inttoptr(values[0], ir.IntType(64).as_pointer())
        return builder.load_atomic(pointer, "monotonic", 8)

    return numba.int64(numba.int64), generate


def _count_bits(context: Any, word: Any) -> Any:
    return numba.int64(numba.int64), lambda context, builder, _, values: builder.ctpop(values[0])


def _lowest_bit(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return numba.int64(numba.int64), generate


def _bit_length(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.sub(ir.IntType(64)(64), builder.ctlz(values[0], cgutils.false_bit))

    return numba.int64(numba.int64), generate


def _prefetch(context: Any, record: Any) -> Any:
    """Start to bring a record into the cache."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer, flag = cgutils.voidptr_t, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, to_keep, as_data = flag(0), flag(3), flag(1)
        builder.call(function, [builder.bitcast(values[0], pointer), for_reading, to_keep, as_data])
        return context.get_dummy_value()

    return numba.void(record), generate


def _array_at(context: Any, address: Any, shape: Any, dtype: Any) -> Any:
    """A view of memory that Python owns: `numba.carray` for code without reference counts."""
    flat = isinstance(shape, numba.types.Integer)
    axes = 1 if flat else len(shape)
    kind = numba.types.Array(dtype.dtype, axes, "C")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(kind)(context, builder)
        sides = [values[1]] if flat else cgutils.unpack_tuple(builder, values[1])
        strides = [ir.IntType(64)(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
        for side in sides[:0:-1]:
            strides.insert(0, builder.mul(strides[0], side))
        data = builder.inttoptr(values[0], array.data.type)
        populate_array(array, data, sides, strides, itemsize=strides[-1], meminfo=None)
        return array._getvalue()

    shape = numba.int64 if flat else numba.types.UniTuple(numba.int64, axes)
    return kind(numba.int64, shape, dtype), generate


call = intrinsic(_call)
load_atomic = intrinsic(_load_atomic)
count_bits = intrinsic(_count_bits)
lowest_bit = intrinsic(_lowest_bit)
bit_length = intrinsic(_bit_length)
prefetch = intrinsic(_prefetch)
array_at = intrinsic(_array_at)
