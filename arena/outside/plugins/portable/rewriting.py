"""Rewrite the Python that people use into what Numba compiles, and compiles well."""

import ast
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from arena.outside.plugins.portable.gathering import local_names

WEIGHTS = "_weights"  # the record of them

# The rewritten code may call these. A dict becomes a tuple of pairs.
LOOK_UPS = """
def _item(pairs, wanted):
    for key, value in pairs:
        if key == wanted:
            return value
    raise KeyError

def _get(pairs, wanted, default):
    for key, value in pairs:
        if key == wanted:
            return value
    return default
"""
# For each function of a generator: how a loop starts, what it does with an item, and how it ends.
_LOOPS = {
    "sum": ("_total = 0", "_total += {}", "return _total"),
    "all": ("pass", "if not ({}): return False", "return True"),
    "any": ("pass", "if {}: return True", "return False"),
}


def parsed(text: str, place: ast.AST) -> Any:
    """The first statement of a text, or its expression, with the line number of `place`."""
    statement = ast.parse(text).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement.value if isinstance(statement, ast.Expr) else statement


class Entries(NamedTuple):
    """Python for the value of each key of a dict."""

    pairs: tuple[tuple[Any, str], ...]
    is_mixed: bool  # of ints and floats

    @classmethod
    def of(cls, values: Mapping[Any, Any], expressions: Iterable[str]) -> "Entries":
        are_floats = {isinstance(value, float) for value in values.values()}
        return cls(tuple(zip(values, expressions, strict=True)), len(are_floats) == 2)

    def as_dict(self) -> str:
        return "{" + ", ".join(f"{key!r}: {value}" for key, value in self.pairs) + "}"

    def as_pairs(self) -> str:
        """Numba loops only over a tuple whose items are of one type."""
        kind = "float" if self.is_mixed else ""
        return "(" + "".join(f"({key!r}, {kind}({value})), " for key, value in self.pairs) + ")"


Expression = str | Entries  # Python that gives a value


class Variables(ast.NodeTransformer):
    """Puts an expression in place of each of some variables."""

    def __init__(self, expressions: Mapping[str, Expression]) -> None:
        self._expressions = expressions

    def visit_Name(self, node: ast.Name) -> Any:
        expression = self._expressions.get(node.id)
        return node if expression is None else parsed(as_text(expression), node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if (entries := self._dict_at(node.value)) is None:
            return self.generic_visit(node)
        by_key = dict(entries.pairs)
        if isinstance(node.slice, ast.Constant) and node.slice.value in by_key:
            return parsed(by_key[node.slice.value], node)
        return parsed(f"_item({entries.as_pairs()}, {self._text(node.slice)})", node)

    def visit_Call(self, node: ast.Call) -> Any:
        method = node.func
        if isinstance(method, ast.Attribute) and (entries := self._dict_at(method.value)):
            arguments = list(map(self._text, node.args))
            if method.attr == "items":
                return parsed(entries.as_pairs(), node)
            if method.attr == "get" and len(arguments) == 2:
                return parsed(f"_get({entries.as_pairs()}, {', '.join(arguments)})", node)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        entries = self._dict_at(node.comparators[-1])
        if entries and isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.comparators[-1] = parsed(repr(tuple(key for key, _ in entries.pairs)), node)
        return self.generic_visit(node)

    def _dict_at(self, node: ast.AST) -> Entries | None:
        found = self._expressions.get(node.id) if isinstance(node, ast.Name) else None
        return found if isinstance(found, Entries) else None

    def _text(self, node: ast.AST) -> str:
        return f"({ast.unparse(self.visit(node))})"


def as_text(expression: Expression) -> str:
    return expression.as_dict() if isinstance(expression, Entries) else expression


def pass_weights(tree: ast.FunctionDef, helpers: Collection[str]) -> None:
    """Have it take the weights first, and hand them on to each helper."""
    tree.args.posonlyargs.insert(0, ast.copy_location(ast.arg(WEIGHTS), tree))
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in helpers:
            node.args.insert(0, parsed(WEIGHTS, node))


class Marks(ast.NodeTransformer):
    """Puts a code in place of each constant that is a mark. `is` then becomes `==`."""

    def __init__(self, codes: Mapping[Any, Any]) -> None:
        self._codes = codes

    def visit_Constant(self, node: ast.Constant) -> Any:
        if isinstance(node.value, str | None) and node.value in self._codes:
            node.value = self._codes[node.value]
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        self.generic_visit(node)
        equals: dict[type, Callable[[], ast.cmpop]] = {ast.Is: ast.Eq, ast.IsNot: ast.NotEq}
        if not any(getattr(each, "value", 0) is None for each in node.comparators):
            node.ops = [equals.get(type(op), type(op))() for op in node.ops]
        return node


class Generators(ast.NodeTransformer):
    """Numba has none. `sum`, `all` or `any` of one becomes a function with a loop, which builds
    no list. Any other becomes a list."""

    def __init__(self, function: ast.FunctionDef, taken: Collection[str]) -> None:
        self._name, self._own = function.name, local_names(function)
        self._loops = _LOOPS.keys() - self._own - set(taken)
        self.made: list[ast.FunctionDef] = []

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        self.generic_visit(node)
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        kind = getattr(node.func, "id", None)
        if kind not in self._loops or len(node.args) != 1 or node.keywords:
            return node
        items, name = node.args[0], f"_{self._name}_{kind}_{len(self.made)}"
        if not isinstance(items, ast.ListComp):
            items = parsed(f"[_each for _each in ({ast.unparse(items)})]", node)
        used = {each.id for each in ast.walk(items) if isinstance(each, ast.Name)}
        call = f"{name}({', '.join(sorted(used & self._own - local_names(items)))})"
        self.made.append(parsed(_loop(call, items, *_LOOPS[kind]), node))
        return parsed(call, node)


def _loop(signature: str, items: ast.ListComp, start: str, step: str, end: str) -> str:
    heads: list[str] = []
    for clause in items.generators:
        heads.append(f"for {ast.unparse(clause.target)} in ({ast.unparse(clause.iter)}):")
        heads += [f"if ({ast.unparse(condition)}):" for condition in clause.ifs]
    lines = [*heads, step.format(f"({ast.unparse(items.elt)})")]
    nested = [" " * depth + line for depth, line in enumerate(lines, 1)]
    return "\n".join([f"def {signature}:", f" {start}", *nested, f" {end}"])
