"""The functions, assignments and calls of a Python or JavaScript file, found without running it."""

import ast
import math
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

import tree_sitter_javascript
import tree_sitter_python
from tree_sitter import Language, Node, Parser

# Each set has the kinds of node from both grammars.
FUNCTIONS = {
    *("function_definition", "lambda"),
    *("function_declaration", "function_expression", "arrow_function", "method_definition"),
}
_CALLS = {"call", "call_expression", "new_expression"}
_ASSIGNMENTS = {"assignment", "assignment_expression", "variable_declarator"}
_UPDATES = {
    *("augmented_assignment", "for_statement"),
    *("augmented_assignment_expression", "update_expression", "for_in_statement"),
}
NAMES = {"identifier", "property_identifier"}
_CLASSES = {"class_definition", "class_declaration", "class"}
_OWNERS = {*_CLASSES, "object"}
MEMBERS = {"attribute", "member_expression"}
_SEQUENCES = {"pattern_list", "tuple_pattern", "expression_list", "tuple", "array_pattern", "array"}

_WORDS = {"true": True, "false": False, "null": None}
_INFINITY = re.compile(
    r"""([-+]?)\s*(?:(?:\w+\.)?inf(?:inity)?|float\(["']([-+]?)inf\w*["']\))""", re.I
)
_LONGEST_CONSTANT = 100  # characters
_MOST_ALIASES = 5

UNKNOWN = object()  # the value of an expression that is no constant


class Assignment(NamedTuple):
    target: Node
    value: Node | None  # unless it depends on the old one, or on a loop


class Call(NamedTuple):
    node: Node
    name: str  # of the function or the method
    arguments: list[Node]
    keywords: dict[str, Node]


class Outline:
    def __init__(self, text: str, is_python: bool) -> None:
        grammar = tree_sitter_python if is_python else tree_sitter_javascript
        root = Parser(Language(grammar.language())).parse(text.encode(errors="replace")).root_node
        self.root, self.is_python = root, is_python
        self.functions: dict[str, list[Node]] = defaultdict(list)
        self.assignments: dict[str, list[Assignment]] = defaultdict(list)
        self.calls: list[Call] = []
        self.classes: dict[str, Node] = {}
        self._functions_in = cache(self._find_functions_in)
        for node in inside(root):
            if node.type in _CALLS:
                self.calls.append(call_at(node))
            elif node.type in FUNCTIONS and (name := name_of(node)):
                self.functions[name].append(node)
            elif node.type in _CLASSES:
                self.classes[name_of(node)] = node
            elif node.type in _ASSIGNMENTS | _UPDATES:
                for assignment in _assignments_at(node):
                    self.assignments[name_at(assignment.target)].append(assignment)

    def reach(self, name: str) -> list[Node]:
        """The function of this name, and each that it mentions, directly or through others."""
        found = (f for each in self.names_reached(name) for f in self.named(each))
        return list(dict.fromkeys(found))

    def named(self, name: str) -> list[Node]:
        """The functions of this name. For Class.method, only that class's, if it has its own."""
        owner, _, last = name.rpartition(".")
        found = self.functions.get(last, [])
        return [each for each in found if owner and owner_of(each) == owner] or found

    def names_reached(self, name: str) -> list[str]:
        names = [name]
        for each in names:  # which grows
            names += sorted(self._functions_in(each).difference(names))
        return names

    def _find_functions_in(self, name: str) -> set[str]:
        return {
            self._method_at(node, owner_of(function)) or text_of(node)
            for function in self.named(name)
            for node in inside(function)
            if node.type in NAMES and text_of(node) in self.functions
            if node != field(function, "name")
        }

    def _method_at(self, node: Node, owner: str) -> str:
        """Class.method, for `self.method` in a class of which no other could replace it."""
        is_own = node.parent and text_of(node.parent) == f"self.{text_of(node)}"
        is_surely_own = is_own and owner and not self.is_extended(owner)
        return f"{owner}.{text_of(node)}" if is_surely_own else ""

    def is_extended(self, name: str) -> bool:
        """Is it the base of another class?"""
        parts = (part for each in self.classes.values() for part in each.named_children)
        bases = (part for part in parts if part.type in ("argument_list", "class_heritage"))
        return any(name_at(node) == name for each in bases for node in inside(each))

    def meaning(self, node: Node) -> Node:
        """The expression that a name stands for, if it is given only one. Or else the node."""
        for _ in range(_MOST_ALIASES):
            assignments = self._assignments_to(node)
            if len(assignments) != 1 or not assignments[0].value:
                break
            node = assignments[0].value
        return node

    def constant(self, node: Node) -> Any:
        """The number, text, switch or None that an expression always is, or else UNKNOWN."""
        return _literal(text_of(self.meaning(node)))

    def _assignments_to(self, node: Node) -> list[Assignment]:
        name, scope = name_at(node), scope_of(node)
        found = self.assignments.get(name, []) if name else []
        if scope is None or node.type in MEMBERS:
            return found
        parameters = field(scope, "parameters", "parameter")
        if parameters and any(text_of(each) == name for each in inside(parameters)):
            return []
        if any(scope_of(each.target) == scope for each in found):
            return [each for each in found if scope_of(each.target) in (scope, None)]
        return found


def inside(node: Node) -> Iterator[Node]:
    """A node and all that it holds, in the order of the text."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.named_children)


def ancestors(node: Node) -> Iterator[Node]:
    """From the nearest."""
    while node.parent:
        yield (node := node.parent)


def owner_of(function: Node) -> str:
    """The name of the class or the object whose method it is, if any."""
    holder = function.parent
    if holder and holder.type == "assignment_expression":  # as in Bot.prototype.move = ...
        return text_of(holder.children[0]).replace(".prototype", "").rpartition(".")[0]
    for outer in ancestors(function):
        if outer.type in FUNCTIONS:
            break
        if outer.type in _OWNERS:
            return name_of(outer)
    return ""


def parameters_of(function: Node) -> list[str]:
    listed = field(function, "parameters", "parameter")
    if not listed or listed.type in NAMES:
        return [text_of(listed)] if listed else []
    firsts = (next((n for n in inside(each) if n.type in NAMES), None) for each in _parts(listed))
    return [text_of(first) for first in firsts if first]


def is_within(node: Node, others: list[Node]) -> bool:
    return any(other.start_byte <= node.start_byte < other.end_byte for other in others)


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def name_at(node: Node | None) -> str:
    """`depth`, for that name alone and for `self.depth`. Other expressions have none."""
    if node and node.type in MEMBERS:
        node = node.named_children[-1]
    return text_of(node) if node and node.type in NAMES else ""


def calls_in(node: Node) -> list[Call]:
    return [call_at(each) for each in inside(node) if each.type in _CALLS]


def call_at(node: Node) -> Call:
    listed = node.child_by_field_name("arguments")
    arguments, keywords = list[Node](), dict[str, Node]()
    for argument in _parts(listed) if listed else ():
        if argument.type == "keyword_argument":
            name, value = _parts(argument)
            keywords[text_of(name)] = value
        else:
            arguments.append(argument)
    return Call(node, name_at(field(node, "function", "constructor")), arguments, keywords)


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def field(node: Node, *names: str) -> Node | None:
    """The first of these fields that it has."""
    return next(filter(None, map(node.child_by_field_name, names)), None)


def name_of(node: Node) -> str:
    """A function's, a class's or an object's own, or else that of what it is given to."""
    holder = node.parent and field(node.parent, "name", "left", "key")
    return name_at(field(node, "name")) or name_at(holder)


def _assignments_at(node: Node) -> Iterator[Assignment]:
    target = field(node, "left", "name", "argument")
    value = field(node, "right", "value") if node.type in _ASSIGNMENTS else None
    if not target or (not value and node.type in _ASSIGNMENTS):  # a bare declaration
        return
    if target.type not in _SEQUENCES:
        yield Assignment(target, value)
    elif value and value.type in _SEQUENCES and len(_parts(value)) == len(_parts(target)):
        yield from map(Assignment, _parts(target), _parts(value))
    else:
        yield from (Assignment(each, None) for each in _parts(target))


def scope_of(node: Node) -> Node | None:
    """The function that holds it."""
    return next((outer for outer in ancestors(node) if outer.type in FUNCTIONS), None)


def _literal(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if infinity := _INFINITY.fullmatch(text):
        return -math.inf if "-" in infinity.groups() else math.inf
    if len(text) <= _LONGEST_CONSTANT:
        with suppress(ValueError, SyntaxError, TypeError), warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(text)
            if value is None or isinstance(value, int | float | str):
                return value
    return UNKNOWN
