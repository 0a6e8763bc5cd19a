"""Write a user's utility as Python that needs neither its file nor arena."""

import ast
import textwrap
from types import ModuleType
from typing import Any, NamedTuple

from arena.outside.plugins.portable.call import Call
from arena.outside.plugins.portable.gathering import Gathered, Unportable
from arena.players.literals import literal


class Standalone(NamedTuple):
    """The body of a function that returns `score(cells, lines, side)`, for lists of both."""

    name: str
    body: str
    libraries: list[str]  # that it imports


class _Nested(ast.NodeTransformer):
    def visit_Global(self, node: ast.Global) -> ast.AST:
        return ast.Nonlocal(node.names)


def standalone(call: Call) -> Standalone:
    gathered = Gathered.of(call.function)
    variables = {gathered.name_of_variable(name): value for name, value in call.variables.items()}
    data = [f"{n} = {_text(variables.get(n, v), len(n))}" for n, v in gathered.data.items()]
    functions = []
    for name, (_, tree) in reversed(gathered.functions.items()):
        if tree is None:
            raise Unportable(f"the source of {name} is not known")
        functions.append(ast.unparse(ast.fix_missing_locations(_Nested().visit(tree))))
    parts = ["\n".join(data), *functions, _entry(gathered.root, call), "return score"]
    imports = dict(_import(name, value) for name, value in gathered.libraries.items())
    if any("np.array(" in part for part in parts):
        imports["import numpy as np"] = "numpy"
    body = "\n\n".join(filter(None, ["\n".join(sorted(imports)), *parts]))
    return Standalone(gathered.root, body, sorted(set(imports.values())))


def _entry(root: str, call: Call) -> str:
    inputs = [
        f"np.array({each})" if each in ("cells", "lines") else each
        for each in call.inputs.expressions
    ]
    keywords = [f"{name}={_text(value, len(name))}" for name, value in call.keywords.items()]
    arguments = textwrap.indent("".join(f"{each},\n" for each in [*inputs, *keywords]), "    ")
    lines = [f"marks = {call.inputs.marks}[side]"] if "marks" in " ".join(inputs) else []
    body = "\n".join([*lines, f"return {root}(\n{arguments})"])
    return f"def score(cells, lines, side):\n{textwrap.indent(body, '    ')}"


def _text(value: Any, column: int) -> str:
    try:
        return literal(value, column)
    except TypeError as kind:
        raise Unportable(f"it is given a {kind}") from None


def _import(name: str, value: Any) -> tuple[str, str]:
    """The statement, and the library."""
    own = getattr(value, "__name__", "")
    if isinstance(value, ModuleType):
        module, statement = own, f"import {own}"
    else:
        module = getattr(value, "__module__", None) or type(value).__module__
        statement = f"from {module} import {own}"
    if (library := module.partition(".")[0]) == "arena" or not own:
        raise Unportable(f"it uses {name}, which is a part of {library}")
    return statement if own == name else f"{statement} as {name}", library
