"""Where a file reads and writes the variables that outlast a call.

Each has a *key*: `turn` or `state.turn` if it is global, and `.turn` if it is an attribute. They
are matched by their text, so two variables may share a key.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from tree_sitter import Node

from arena.outside.bots.functions.source.outline import (
    FUNCTIONS,
    MEMBERS,
    Outline,
    ancestors,
    field,
    inside,
    is_within,
    name_at,
    parameters_of,
    scope_of,
    text_of,
)

_CHANGING_METHODS = {
    *("append", "extend", "insert", "remove", "discard", "pop", "add", "update"),
    *("push", "shift", "unshift", "splice", "delete"),
}
_IDENTIFIERS = {"identifier", "shorthand_property_identifier"}
_PYTHON_BINDERS = {"assignment", "augmented_assignment", "for_statement", "for_in_clause"}
_BLOCKS = {"block", "statement_block", "for_statement"}
_DECLARERS = {"variable_declarator", "for_in_statement"}


class Write(NamedTuple):
    target: Node  # the variable, without any index
    value: Node | None  # unless it depends on the old one, or is for only a part
    is_partial: bool


class Uses:
    def __init__(self, outline: Outline, name: str, has_objects: bool) -> None:
        """Attributes count by their own names only if the bot `has_objects` that outlast a call."""
        self._outline, self._has_objects = outline, has_objects
        self._around_bot = {outer for each in outline.named(name) for outer in ancestors(each)}
        self._locals_of = cache(self._bound_in)

    def key(self, node: Node) -> str:
        """It is empty for a local variable, and for any other expression."""
        if node.type in MEMBERS:
            if self._has_objects:
                return f".{name_at(node)}"
            owner = self.key(node.children[0])
            return f"{owner}.{name_at(node)}" if owner else ""
        if node.type not in _IDENTIFIERS or _is_label(node):
            return ""
        scopes = (n for n in ancestors(node) if n.type in FUNCTIONS and n not in self._around_bot)
        name = text_of(node)
        return "" if any(name in self._locals_of(scope) for scope in scopes) else name

    @cached_property
    def writes(self) -> dict[str, list[Write]]:
        found: dict[str, list[Write]] = defaultdict(list)
        for target, value in (a for each in self._outline.assignments.values() for a in each):
            whole = target
            while "subscript" in whole.type:
                whole = whole.children[0]
            is_partial = whole != target
            found[self.key(whole)].append(Write(whole, None if is_partial else value, is_partial))
        for call in self._outline.calls:
            method = field(call.node, "function")
            if call.name in _CHANGING_METHODS and method and method.type in MEMBERS:
                found[self.key(method.children[0])].append(Write(method.children[0], None, True))
        return {key: writes for key, writes in found.items() if key}

    def reads_in(self, function: Node) -> Iterator[tuple[str, Node]]:
        """Those that may find a value from before the call. Adding to a counter is no read."""
        for node in inside(function):
            if (key := self.key(node)) and not self.is_overwritten(node):
                writes = self.writes.get(key, ())
                if not any(each.target == node and not each.is_partial for each in writes):
                    yield key, node

    def is_overwritten(self, node: Node) -> bool:
        """Has the same function surely given it a value by then?"""
        for target, value, _ in self.writes.get(self.key(node), ()):
            if value and value.end_byte <= node.start_byte and scope_of(target) == scope_of(node):
                statement = next(each for each in ancestors(target) if "statement" in each.type)
                block = statement if statement.type == "for_statement" else statement.parent
                if block and block.type in _BLOCKS and is_within(node, [block]):
                    return True
        return False

    def _bound_in(self, function: Node) -> set[str]:
        nodes = [node for node in inside(function) if scope_of(node) == function]
        names = set(parameters_of(function))
        for node in nodes:
            is_binder = node.type in (_PYTHON_BINDERS if self._outline.is_python else _DECLARERS)
            is_bare_loop = node.type == "for_in_statement" and not field(node, "kind")
            if is_binder and not is_bare_loop and (target := field(node, "left", "name")):
                names.update(_names_bound_by(target))
        declared = (node for node in nodes if node.type == "global_statement")
        return names - {text_of(name) for node in declared for name in node.named_children}


def _names_bound_by(target: Node) -> Iterator[str]:
    if "identifier" in target.type:
        yield text_of(target)
    elif "pattern" in target.type:
        for part in target.named_children:
            yield from _names_bound_by(part)


def _is_label(node: Node) -> bool:
    """Is it an attribute's name, a keyword's, a definition's, or in a `global` statement?"""
    holder = node.parent
    if not holder or holder.type == "global_statement":
        return True
    return holder.type != "variable_declarator" and node == field(holder, "attribute", "name")
