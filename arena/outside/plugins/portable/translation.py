"""Turn a call of a user's utility into functions and constants that Numba can compile."""

import ast
from collections.abc import Iterator
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from arena.outside.plugins.fingerprint import fingerprint_of
from arena.outside.plugins.portable.call import Inputs
from arena.outside.plugins.portable.gathering import Gathered, Unportable, local_names
from arena.outside.plugins.portable.rewriting import (
    LOOK_UPS,
    WEIGHTS,
    Entries,
    Expression,
    Generators,
    Marks,
    Variables,
    as_text,
    pass_weights,
)
from arena.outside.plugins.portable.weights import Layout, as_array
from arena.players.literals import literal
from arena.players.tables import as_tuples, entries, is_table
from arena.support.formats import short_hash

ENTRY = "score"
OWN_FILE = "<arena>"
MOST_IN_A_TUPLE = 32  # numbers. A tuple acts more like a list, but a long one is slow to compile.


class Translation(NamedTuple):
    key: str  # a hash of all the rest
    namespace: dict[str, Any]
    entry: str  # the function of (cells, lines, side, the address of the weights)
    helpers: list[str]  # the other functions


class _Source(NamedTuple):
    tree: ast.FunctionDef
    file: str


def translated(function: Any, inputs: Inputs, layout: Layout) -> Translation:
    gathered = Gathered.of(function)
    functions = gathered.functions.values()
    sources = [_Source(tree, each.__code__.co_filename) for each, tree in functions if tree]
    known = [tree.name for tree, _ in sources]
    is_all_known = len(known) == len(gathered.functions)
    if layout.variables and not is_all_known:
        raise Unportable("the source of a function that it calls is not known")
    sources += [_Source(tree, OWN_FILE) for tree in _own_functions(gathered.root, inputs, layout)]
    data = gathered.data | {"_MARKS": inputs.marks}

    # Step 1. Read the weights from their record, and do without dicts.
    expressions = _expressions(gathered, layout, data)
    for tree, _ in sources:
        if shadowed := expressions.keys() & local_names(tree):
            raise Unportable(f"it gives {min(shadowed)} a value")
        Variables(expressions).visit(tree)
        if layout.variables and tree.name in known:
            pass_weights(tree, known)

    # Step 2. Have marks that are quick to compare.
    if is_all_known and (codes := _codes(inputs, [tree for tree, _ in sources], data)):
        data = {name: _encoded(value, codes) for name, value in data.items()}
        for tree, _ in sources:
            Marks(codes).visit(tree)

    # Step 3. Do without generators.
    taken = [*gathered.functions, *data, *gathered.libraries]
    for tree, file in list(sources):
        generators = Generators(tree, taken)
        generators.visit(tree)
        sources += [_Source(made, file) for made in generators.made]
    return _assembled(gathered, sources, data, layout)


def _own_functions(root: str, inputs: Inputs, layout: Layout) -> list[Any]:
    keywords = [f"{name}={as_text(expression)}" for name, expression in layout.keywords]
    first = [WEIGHTS] if layout.variables else []
    entry = f"""
def {ENTRY}(cells, lines, side, address):
    {WEIGHTS}, marks = _record_at(address, _RECORD), _MARKS[side]
    return {root}({", ".join([*first, *inputs.expressions, *keywords])})
"""
    return ast.parse(entry + LOOK_UPS).body


def _expressions(gathered: Gathered, layout: Layout, data: dict[str, Any]) -> dict[str, Expression]:
    """What stands for each variable that is a weight or a dict. Those leave the `data`."""
    found = {}
    for variable, expression in layout.variables:
        if name := gathered.name_of_variable(variable):
            found[name] = expression
            del data[name]
    for name in [name for name, value in data.items() if isinstance(value, dict)]:
        whole = data.pop(name)
        parts = {f"_{name}_{place}": value for place, value in enumerate(whole.values())}
        found[name] = Entries.of(whole, parts)
        data |= parts
    return found


def _codes(inputs: Inputs, trees: list[ast.FunctionDef], data: dict[str, Any]) -> dict[Any, Any]:
    """What stands for each mark that is text or None. Like the mark, a code is true or false.

    They are numbers, unless the code has other text, and so may join or search its marks.
    """
    marks = inputs.marks[0]
    if not all(isinstance(mark, str | None) for mark in marks):
        return {}
    texts = [text for tree in trees for text in _texts_in(tree)]
    texts += entries([_rows(value) for value in data.values()])
    if any(isinstance(text, str) and text not in marks for text in texts):
        return {mark: mark or "" for mark in marks}
    # No few of them add up to the same as a few others, just as with text.
    return {mark: 1000**place if mark else 0 for place, mark in enumerate(marks, 1)}


def _texts_in(tree: ast.FunctionDef) -> Iterator[str]:
    remarks = [node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)]
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in remarks:
            if node.value.lstrip("+-") != "inf":
                yield node.value
        elif isinstance(node, ast.Attribute) and node.attr == "join":
            yield node.attr


def _rows(value: Any) -> Any:
    """A set or a range as a tuple."""
    if isinstance(value, set | frozenset):
        return tuple(sorted(value, key=repr))
    return tuple(value) if isinstance(value, range) else value


def _encoded(value: Any, codes: dict[Any, Any]) -> Any:
    if isinstance(value := _rows(value), list | tuple):
        return tuple(_encoded(item, codes) for item in value)
    return codes.get(value, value) if isinstance(value, str | None) else value


def _frozen(value: Any) -> Any:
    """Numba takes no global list, so a table becomes tuples or an array."""
    if isinstance(value := _rows(value), np.ndarray) or not is_table(value):
        return value
    if (array := as_array(value)) is not None:
        return array if array.size > MOST_IN_A_TUPLE else as_tuples(array)
    rows = [as_array(row) if is_table(row) else None for row in value]
    if rows and all(row is not None for row in rows):  # of several lengths
        return tuple(rows)
    return tuple(map(_frozen, value))


def _assembled(
    gathered: Gathered, sources: list[_Source], data: dict[str, Any], layout: Layout
) -> Translation:
    constants = {name: _frozen(value) for name, value in data.items()}
    namespace = {**gathered.libraries, **constants, "np": np, "_RECORD": layout.record}
    facts = [str(layout.record), literal(constants)]
    facts += [f"{name} {_origin(value)}" for name, value in gathered.libraries.items()]
    for tree, file in sources:
        module = ast.fix_missing_locations(ast.Module([tree], []))
        exec(compile(module, file, "exec", dont_inherit=True), namespace)
        facts.append(ast.dump(tree, include_attributes=True))
    for name, each in gathered.functions.items():
        function = namespace[name] if each.tree else each.original
        namespace[name] = _copy(function, namespace, is_root=name == gathered.root)
        facts += [] if each.tree else [fingerprint_of(function)]
    names = dict.fromkeys([*gathered.functions, *(tree.name for tree, _ in sources)])
    return Translation(short_hash(str(facts)), namespace, ENTRY, [n for n in names if n != ENTRY])


def _origin(value: Any) -> str:
    return f"{getattr(value, '__module__', '')} {getattr(value, '__name__', repr(value))}"


def _copy(function: FunctionType, namespace: dict[str, Any], is_root: bool) -> FunctionType:
    """With other globals. Numba has no keyword-only parameters, so they become plain ones."""
    code = function.__code__
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
    kept = () if is_root else defaults
    return FunctionType(code, namespace, code.co_name, kept, function.__closure__)
