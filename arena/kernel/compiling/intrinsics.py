"""The machine's operations that Numba lacks.

Each is written as a function of its arguments' types, which gives its signature and a generator
of its LLVM code.
"""

import math
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, typeof_impl
from numba.np.arrayobj import populate_array

from arena.kernel.records.base import RecordType

_INT64 = ir.IntType(64)

# In compiled code, a record's class stands for its dtype, as it does in NumPy.
typeof_impl.register(RecordType)(lambda kind, _: numba.types.DType(numba.from_dtype(kind.dtype)))


def external(name: str, result: Any, *arguments: Any) -> Any:
    """A C function of this process, which is looked up when the compiled code is loaded."""
    return numba.types.ExternalFunction(name, result(*arguments))


def call_at(context: Any, builder: Any, address: Any, signature: Any, values: Any) -> Any:
    """Generate a call of the function that Numba has compiled to an address."""
    convention, result, arguments = context.call_conv, signature.return_type, signature.args
    kind = convention.get_function_type(result, arguments).as_pointer()
    function = builder.inttoptr(address, kind)
    status, value = convention.call_function(builder, function, result, arguments, values)
    with cgutils.if_unlikely(builder, status.is_error):  # as from a bounds check
        convention.return_status_propagate(builder, status)
    return value


def _call(context: Any, address: Any, first: Any, second: Any) -> Any:
    """Call the compiled function `f(first, second) -> None` at an address."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_at(context, builder, values[0], numba.void(first, second), values[1:])

    return numba.void(numba.int64, first, second), generate


def _call_leaf(context: Any, address: Any, state: Any, step: Any, cell: Any, score: Any) -> Any:
    """Call the compiled function `f(state, step, cell, score) -> int` at an address."""
    called = numba.int64(state, step, numba.int64, numba.int64)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_at(context, builder, values[0], called, values[1:])

    return numba.int64(numba.int64, *called.args), generate


def _call_utility(context: Any, address: Any, inputs: Any) -> Any:
    """Call a user's compiled function with a tuple of inputs. It gives NaN if that raises."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention, kinds = context.call_conv, list(inputs)
        kind = convention.get_function_type(numba.float64, kinds).as_pointer()
        function = builder.inttoptr(values[0], kind)
        given = cgutils.unpack_tuple(builder, values[1])
        status, score = convention.call_function(builder, function, numba.float64, kinds, given)
        return builder.select(status.is_error, ir.DoubleType()(math.nan), score)

    return numba.float64(numba.int64, inputs), generate


def _call_c(context: Any, address: Any, first: Any, second: Any) -> Any:
    """Call the C function `void f(first, second)` at an address."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function = ir.FunctionType(ir.VoidType(), [_INT64, _INT64])
        builder.call(builder.inttoptr(values[0], function.as_pointer()), values[1:])
        return context.get_dummy_value()

    return numba.void(numba.int64, numba.int64, numba.int64), generate


def _load_atomic(context: Any, address: Any) -> Any:
    """Read an int64 that another thread writes. A plain read would be hoisted out of a loop."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load_atomic(builder.inttoptr(values[0], _INT64.as_pointer()), "monotonic", 8)

    return numba.int64(numba.int64), generate


def _count_bits(context: Any, word: Any) -> Any:
    return numba.int64(numba.int64), lambda context, builder, _, values: builder.ctpop(values[0])


def _lowest_bit(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return numba.int64(numba.int64), generate


def _bit_length(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.sub(_INT64(64), builder.ctlz(values[0], cgutils.false_bit))

    return numba.int64(numba.int64), generate


def _compare_bytes(operator: str) -> Any:
    """Compare the 64 bytes from array[start] on with one byte. Each gives a bit of the result."""

    def compare(context: Any, array: Any, start: Any, byte: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            kind, lane = ir.VectorType(ir.IntType(8), 64), ir.IntType(32)
            data = context.make_array(array)(context, builder, values[0]).data
            place = builder.bitcast(builder.gep(data, [values[1]]), kind.as_pointer())
            sought = builder.trunc(values[2], kind.element)
            first = builder.insert_element(kind(ir.Undefined), sought, lane(0))
            in_each = builder.shuffle_vector(first, first, ir.VectorType(lane, 64)(None))
            results = builder.icmp_unsigned(operator, builder.load(place, align=1), in_each)
            return builder.bitcast(results, _INT64)

        return numba.int64(array, numba.int64, numba.int64), generate

    return compare


def _prefetch(context: Any, record: Any) -> Any:
    """Start to bring a record into the processor's cache."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer, flag = cgutils.voidptr_t, ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, to_keep, as_data = flag(0), flag(3), flag(1)
        builder.call(function, [builder.bitcast(values[0], pointer), for_reading, to_keep, as_data])
        return context.get_dummy_value()

    return numba.void(record), generate


def _start_of(context: Any, array: Any) -> Any:
    """The address of an array's first item."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.ptrtoint(context.make_array(array)(context, builder, values[0]).data, _INT64)

    return numba.int64(array), generate


def _record_at(context: Any, address: Any, kind: Any) -> Any:
    """A record in memory that Python owns."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(kind.dtype))

    return kind.dtype(numba.int64, kind), generate


def _array_at(context: Any, address: Any, shape: Any, item: Any) -> Any:
    """An array in memory that Python owns: `numba.carray` for code without reference counts."""
    is_flat = isinstance(shape, numba.types.Integer)
    axes = 1 if is_flat else len(shape)
    kind = numba.types.Array(item.dtype, axes, "C")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(kind)(context, builder)
        sides = [values[1]] if is_flat else cgutils.unpack_tuple(builder, values[1])
        strides = [_INT64(context.get_abi_sizeof(context.get_data_type(kind.dtype)))]
        for side in reversed(sides[1:]):
            strides.insert(0, builder.mul(strides[0], side))
        data = builder.inttoptr(values[0], array.data.type)
        populate_array(array, data, sides, strides, itemsize=strides[-1], meminfo=None)
        return array._getvalue()

    shape = numba.int64 if is_flat else numba.types.UniTuple(numba.int64, axes)
    return kind(numba.int64, shape, item), generate


call = intrinsic(_call)
call_leaf = intrinsic(_call_leaf)
call_utility = intrinsic(_call_utility)
call_c = intrinsic(_call_c)
load_atomic = intrinsic(_load_atomic)
count_bits = intrinsic(_count_bits)
lowest_bit = intrinsic(_lowest_bit)
bit_length = intrinsic(_bit_length)
bytes_equal = intrinsic(_compare_bytes("=="))
bytes_at_least = intrinsic(_compare_bytes(">="))
prefetch = intrinsic(_prefetch)
start_of = intrinsic(_start_of)
record_at = intrinsic(_record_at)
array_at = intrinsic(_array_at)
