"""The two kinds of function in the kernel, `@inline` and `@compiled`.

They are built as a C compiler would build them. An inline function is only translated, and is
optimised as a part of each caller. A compiled one is optimised once, by itself, and its callers
reach it through a pointer. So any compiled function can be built, cached and loaded without the
others. With `numba.njit`, each function would be optimised again within every caller above it.
"""

import ctypes
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import llvmlite.binding
import numba
import numpy as np
from llvmlite import ir
from numba.core import compiler
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin

from arena.kernel.compiling.intrinsics import call_at
from arena.kernel.records.base import RecordType, Word

F = TypeVar("F", bound=Callable[..., Any])

_NUMBERS = {int: numba.int64, Word: numba.uint64, bool: numba.boolean, type(None): numba.void}


def inline(function: F) -> F:
    """A helper that becomes a part of each caller. An argument marked `int` is made an int64."""
    return cast(F, Inline(function))


def compiled(function: F) -> F:
    """A function that is large, or calls itself, or that Python calls or takes the address of.

    Its annotations are its signature. It must be loaded before use: see `loader`.
    """
    return cast(F, Compiled(function))


class KernelFunction:
    """A Python function that code compiled by Numba can call."""

    def __init__(self, source: Any) -> None:
        self.source = source
        self.name = f"{source.__module__}.{source.__name__}".removeprefix("arena.kernel.")

        class Typing(AbstractTemplate):  # type: ignore[misc]
            key = self

            def generic(template, arguments: Any, keywords: Any) -> Any:
                return self.signature_for(arguments)

        self._numba_type_ = numba.types.Function(Typing)
        lower_builtin(self, numba.types.VarArg(numba.types.Any))(self.generate_call)

    def signature_for(self, arguments: tuple[Any, ...]) -> Any:
        """The types with which it takes arguments of these types, and its result's."""
        raise NotImplementedError

    def generate_call(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Write a call of it into a caller's LLVM code."""
        raise NotImplementedError

    def callees(self) -> Iterator["KernelFunction"]:
        named = map(self.source.__globals__.get, self.source.__code__.co_names)
        return (each for each in named if isinstance(each, KernelFunction))

    def _translate(self, arguments: Any, result: Any, library: Any, **options: bool) -> Any:
        flags = compiler.Flags()
        flags.nrt = False  # the kernel allocates nothing, so it needs no reference counts
        flags.error_model = "numpy"  # no test for a division by zero
        flags.no_cfunc_wrapper = True
        for name, value in options.items():
            setattr(flags, name, value)
        contexts = cpu_target.typing_context, cpu_target.target_context
        return compiler.compile_extra(*contexts, self.source, arguments, result, flags, {}, library)


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that is never run as it is, and so needs no machine code."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class Inline(KernelFunction):
    def __init__(self, source: Any) -> None:
        super().__init__(source)
        self._translations: dict[tuple[Any, ...], Any] = {}  # by the types of the arguments

    def signature_for(self, arguments: tuple[Any, ...]) -> Any:
        *declared, _ = self.source.__annotations__.values()
        pairs = zip(declared, arguments, strict=True)
        types = tuple(numba.int64 if kind is int else given for kind, given in pairs)
        if types not in self._translations:
            library = _LinkOnlyLibrary(cpu_target.target_context.codegen(), self.name)
            self._translations[types] = self._translate(
                types, None, library, forceinline=True, no_compile=True, no_cpython_wrapper=True
            )
        return self._translations[types].signature

    def generate_call(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        translation = self._translations[signature.args]
        context.add_linking_libs([translation.library])
        return context.call_internal(builder, translation.fndesc, signature, values)


class Compiled(KernelFunction):
    def __init__(self, source: Any) -> None:
        super().__init__(source)
        self._built: Any = None
        self._pointer, self._pointer_name = ctypes.c_int64(), f"arena.{self.name}"
        llvmlite.binding.add_symbol(self._pointer_name, ctypes.addressof(self._pointer))

    @cached_property
    def _signature(self) -> Any:
        annotations = get_type_hints(self.source, include_extras=True).values()
        *arguments, result = map(_numba_type, annotations)
        return result(*arguments)

    def signature_for(self, arguments: tuple[Any, ...]) -> Any:
        return self._signature

    def generate_call(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = builder.module.globals.get(self._pointer_name)
        pointer = pointer or ir.GlobalVariable(builder.module, ir.IntType(64), self._pointer_name)
        return call_at(context, builder, builder.load(pointer), signature, values)

    def compile(self) -> Any:
        """Numba's CompileResult."""
        signature = self._signature
        return self._translate(signature.args, signature.return_type, None, release_gil=True)

    def install(self, built: Any) -> None:
        """Have its callers use this CompileResult, which is new or from the cache."""
        self._pointer.value = address_of(built)
        self._built = built

    @property
    def address(self) -> int:
        """For `call`. It is 0 until the function is installed."""
        return self._pointer.value

    def __call__(self, *arguments: Any) -> Any:
        """A record may be given as an array of its bytes. No array has its type checked."""
        return self._built.entry_point(*arguments)


def address_of(built: Any) -> int:
    """Of the function in a CompileResult."""
    return int(built.library.get_pointer_to_function(built.fndesc.llvm_func_name))


def _numba_type(annotation: Any) -> Any:
    """`Annotated[Any, item, n]` is an array with n axes."""
    if get_origin(annotation) is Annotated:
        _, item, axes = get_args(annotation)
        return numba.types.Array(numba.from_dtype(np.dtype(item)), axes, "C")
    if isinstance(annotation, RecordType):
        return numba.from_dtype(annotation.dtype)
    return _NUMBERS[annotation]
