"""Gather a function with all that it uses, from any of the user's modules, in one namespace."""

import ast
import dis
import inspect
import linecache
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from arena.outside.libraries import is_library
from arena.players.literals import literal
from arena.players.parameters import default_of
from arena.players.player import Definition

# The code that calls the gathered functions has these names for itself.
RESERVED = "score", "cells", "lines", "side", "marks", "address", "np"


class Unportable(Exception):
    """Why a function cannot be taken out of its file, such as "it uses the class Board"."""


class Function(NamedTuple):
    original: Any
    tree: ast.FunctionDef | None  # with no decorator and no annotation, if its source is known


@dataclass
class Gathered:
    """Each thing keeps its name, unless another has it. The first function is the one wanted."""

    functions: dict[str, Function] = field(default_factory=dict)
    data: dict[str, Any] = field(default_factory=dict)
    libraries: dict[str, Any] = field(default_factory=dict)  # modules, and things from them
    _names: dict[tuple[int, str], str] = field(default_factory=dict)  # by home and name there

    @classmethod
    def of(cls, function: Any) -> "Gathered":
        gathered, function = cls(), _unwrapped(function)
        if not isinstance(function, FunctionType):
            raise Unportable("it is no plain function")
        name = function.__name__ if function.__name__.isidentifier() else "utility"
        gathered._add_function(gathered._new_name(function.__globals__, name), function)
        return gathered

    @property
    def root(self) -> str:
        return next(iter(self.functions))

    def name_of_variable(self, name: str) -> str | None:
        """The name here of a variable in the first function's file, if it is used."""
        return self._names.get((id(self.functions[self.root].original.__globals__), name))

    def _new_name(self, home: object, name: str) -> str:
        taken, new = {*RESERVED, *self._names.values()}, name
        while new in taken:
            new += "_"
        self._names[id(home), name] = new
        return new

    def _add(self, home: object, name: str, value: Any) -> str:
        """Give the name that it has here."""
        if known := self._names.get((id(home), name)):
            return known
        if isinstance(value, ModuleType) and (name, value.__name__) == ("np", "numpy"):
            self.libraries[name] = value
            return name
        name = self._new_name(home, name)
        if _is_from_a_library(value):
            self.libraries[name] = value
        elif isinstance(function := _unwrapped(value), FunctionType):
            self._add_function(name, function)
        else:
            self.data[name] = _plain_data(name, value)
        return name

    def _add_function(self, name: str, function: FunctionType) -> None:
        self.functions[name] = Function(function, tree := _tree_of(function))
        outer = _outer_variables(function)
        if tree is None:
            for each, (home, value) in outer.items():
                if home is function.__globals__ and self._add(home, each, value) != each:
                    raise Unportable(f"the source of {name} is not known")
            return
        tree.name, tree.decorator_list, tree.returns = name, [], None
        tree.body = [_Renamer(self, tree, outer).visit(statement) for statement in tree.body]
        is_root = name == self.root  # which is given all its arguments
        defaults = () if is_root else function.__defaults__ or ()
        by_keyword = {} if is_root else function.__kwdefaults__ or {}
        tree.args.defaults = [_expression(name, value) for value in defaults]
        tree.args.kw_defaults = [
            _expression(name, by_keyword[each.arg]) if each.arg in by_keyword else None
            for each in tree.args.kwonlyargs
        ]
        for node in ast.walk(tree.args):
            if isinstance(node, ast.arg):
                node.annotation = None


class _Renamer(ast.NodeTransformer):
    """Gathers what a function's body names, and gives each its new name."""

    def __init__(
        self, gathered: Gathered, tree: ast.FunctionDef, outer: dict[str, tuple[object, Any]]
    ) -> None:
        self._gathered, self._outer, self._own = gathered, outer, local_names(tree)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self._outer:
            home, value = self._outer[node.id]
            name = self._gathered._add(home, node.id, value)
            if name != node.id and node.id in self._own:
                raise Unportable(f"it has two things that are called {node.id}")
            node.id = name
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        """`helpers.count` becomes `count`."""
        _, module = self._outer.get(getattr(node.value, "id", ""), (None, None))
        if not isinstance(module, ModuleType) or _is_from_a_library(module):
            return self.generic_visit(node)
        if node.attr in self._own or not hasattr(module, node.attr):
            raise Unportable(f"it has two things that are called {node.attr}, or none")
        name = self._gathered._add(vars(module), node.attr, getattr(module, node.attr))
        return ast.copy_location(ast.Name(name, node.ctx), node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.generic_visit(ast.copy_location(plain, node))

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.AST:
        modules = [each.name for each in node.names]
        for module in [node.module] if isinstance(node, ast.ImportFrom) else modules:
            if not is_library(module):
                raise Unportable(f"it imports {module} inside a function")
        return node

    visit_ImportFrom = visit_Import


def local_names(tree: ast.AST) -> set[str]:
    """All that are given a value within it."""
    nodes = list(ast.walk(tree))
    stored = (n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    inner = (n.name for n in nodes[1:] if isinstance(n, ast.FunctionDef))
    return {*stored, *inner, *(node.arg for node in nodes if isinstance(node, ast.arg))}


def _unwrapped(value: Any) -> Any:
    """The function under a decorator of arena's, Numba's or `functools.cache`."""
    if isinstance(value, Definition) and value.code:
        return _unwrapped(value.code.load())
    if hasattr(value, "cache_info"):
        return value.__wrapped__
    return getattr(value, "py_func", value)


def _is_from_a_library(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return is_library(value.__name__)
    home = getattr(_unwrapped(value), "__module__", None) or type(value).__module__
    return callable(value) and is_library(home)


def _plain_data(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        value = {key: default_of(item) for key, item in value.items()}
    try:
        literal(value := default_of(value))
    except TypeError as kind:
        what = f"the class {name}" if inspect.isclass(value) else f"a {kind} in {name}"
        raise Unportable(f"it uses {what}") from None
    return value


def _expression(name: str, default: Any) -> ast.expr:
    return ast.parse(literal(_plain_data(f"a default of {name}", default)), mode="eval").body


def _outer_variables(function: FunctionType) -> dict[str, tuple[object, Any]]:
    """By name, the home and the value of each global or enclosed one that it uses."""
    variables = function.__globals__
    used = [name for name in _global_names(function.__code__) if name in variables]
    found: dict[str, tuple[object, Any]] = {name: (variables, variables[name]) for name in used}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            found[name] = cell, cell.cell_contents
    return found


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if "GLOBAL" in step.opname)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _tree_of(function: FunctionType) -> ast.FunctionDef | None:
    code = function.__code__
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
            if isinstance(node, ast.FunctionDef):
                first_line = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                if (node.name, first_line) == (code.co_name, code.co_firstlineno):
                    return node
    return None
