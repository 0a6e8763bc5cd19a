"""Four words that take each of `&`, `|`, `-`, `<<` and `>>` together.

LLVM uses the widest instructions that the processor has, and plain ones if it has none.
"""

import operator
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from arena.kernel.records.solvers import LANES

_WORD, _INDEX = ir.IntType(64), ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, LANES)


class _Type(numba.types.Type):  # type: ignore[misc]
    pass


_LANES = _Type("lanes")
register_model(_Type)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define(operation: Any, instruction: str) -> None:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values)

    type_callable(operation)(lambda context: lambda a, b: _LANES if a == b == _LANES else None)
    lower_builtin(operation, _Type, _Type)(generate)


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.sub, "sub")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")


def _load(context: Any, words: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(words)(context, builder, values[0]).data
        return builder.load(builder.bitcast(data, _VECTOR.as_pointer()), align=8)

    return _LANES(words), generate


def _in_each(context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _VECTOR(ir.Undefined)
        for lane in range(LANES):
            vector = builder.insert_element(vector, values[0], _INDEX(lane))
        return vector

    return _LANES(numba.uint64), generate


def _union(context: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, name = ir.FunctionType(_WORD, [_VECTOR]), f"llvm.vector.reduce.or.v{LANES}i64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return numba.uint64(_LANES), generate


load = intrinsic(_load)
in_each = intrinsic(_in_each)
union = intrinsic(_union)
