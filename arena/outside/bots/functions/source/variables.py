"""The variables that a bot reads, and which of them its game would have set.

arena runs no game of the file's own. Such a variable would keep its first value, and the bot would
be judged in a state that it is never in. So in doubt, a variable counts.
"""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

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
    name_of,
    owner_of,
    parameters_of,
    scope_of,
    text_of,
)
from arena.outside.bots.functions.source.phases import CONSTRUCTORS, Phases, outer_functions
from arena.outside.bots.functions.source.uses import Uses, Write
from arena.outside.bots.functions.wiring import GLOBAL, OF_THE_INSTANCE, Wiring

_PAGE_INPUT = re.compile(
    r"\.(value\w*|checked|selected\w*|innerText|innerHTML|textContent|className)\b(?!\s*\+?=[^=])"
    r"|\.(val|text|html)\(\)|\.(getAttribute|attr|prop|data|is|hasClass|contains)\("
    r"|\.dataset\b(?!\.\w+\s*=[^=])|\b(location\.|confirm\(|\w+Storage\b(?!\.setItem))"
)
_ONLY_LOOKS_INTO = re.compile(r"member|attribute|subscript|^for_")  # kinds of node


class Variables:
    def __init__(self, outline: Outline, wiring: Wiring, lines_left_out: Collection[int]) -> None:
        self._outline, self._wiring = outline, wiring
        self._phases = Phases(outline, wiring, lines_left_out)
        self._uses = Uses(outline, wiring.name, has_objects="." in wiring.name + wiring.board_in)

    @cached_property
    def read(self) -> dict[str, list[Node]]:
        """By their keys, with the places where the bot reads them."""
        found: dict[str, list[Node]] = {}
        for function in self._phases.reach:
            for key, node in self._uses.reads_in(function):
                found.setdefault(key, []).append(node)
        return found

    @cached_property
    def settable(self) -> set[str]:
        """The last names of those that a keyword may set.

        A new value for a constant would not reach what the set-up has worked out from the old one.
        """
        values = [each.value for writes in self._uses.writes.values() for each in writes]
        used = [value for value in values if value and self._phases.is_set_up(value)]
        used += [node for node in inside(self._outline.root) if "default_parameter" in node.type]
        fixed = {self._uses.key(node) for each in used for node in _evaluated(each)}
        keys = (self.read.keys() - fixed - self._outline.functions.keys()) | {*self.set_by_game}
        return {_last(key) for key in keys if key in self._uses.writes or "." in key}

    @cached_property
    def set_by_game(self) -> list[str]:
        """The keys, of those that the bot reads. A person sets those that come from the page."""
        changed = {key for key, writes in self._uses.writes.items() if self._game_changes(writes)}
        changed = self._with_derived(changed, self._phases.is_game) | self.from_page
        # To read a whole object, as `const {turn} = state` does, may be to read any of its parts.
        wholes = {key for key, nodes in self.read.items() if not all(map(_has_part_taken, nodes))}
        parts = [key for key in sorted(changed) if key.rpartition(".")[0] in wholes]
        return list(dict.fromkeys([*(key for key in self.read if key in changed), *parts]))

    @cached_property
    def from_page(self) -> set[str]:
        """The keys of all that the set-up works out from what a person has put in the page."""
        writes = {} if self._outline.is_python else self._uses.writes
        keys = {key for key, listed in writes.items() if any(map(self._reads_page, listed))}
        return self._with_derived(keys, lambda node: True)

    @cached_property
    def kept_by_bot(self) -> list[str]:
        """The keys of the attributes that it reads, and that it replaces itself."""
        return [
            key
            for key in self.read
            for write in self._uses.writes.get(key, [])
            if key.startswith(".") and not (write.is_partial or _is_in_constructor(write.target))
            if scope_of(write.target) in self._phases.reach
        ]

    def is_handed_on(self, key: str) -> bool:
        """Is it used whole outside the bot, as when it is passed or given another name?"""
        targets = [write.target for write in self._uses.writes.get(key, [])]
        mentions = (node for node in inside(self._outline.root) if name_at(node) == _last(key))
        outside = (n for n in mentions if n not in targets and not is_within(n, self._phases.reach))
        holders = (node.parent for node in outside if self._uses.key(node) == key)
        return any(each and not _ONLY_LOOKS_INTO.search(each.type) for each in holders)

    def class_with(self, key: str) -> str:
        """The one whose method sets that attribute, if it is not the bot's own."""
        writes = (each for each in self._uses.writes.get(key, []) if not each.is_partial)
        owners = [owner_of(scope) for each in writes if (scope := scope_of(each.target))]
        is_own = text_of(self.read[key][0]).partition(".")[0] in OF_THE_INSTANCE
        others = [owner for owner in owners if owner != self._wiring.name.partition(".")[0]]
        return "" if is_own and others != owners else next(filter(None, others), "")

    def not_given(self, keys: Collection[str], parameters: Collection[str]) -> list[str]:
        """The keyword for each of these that the spec lacks. `parameters` take their own names."""
        wiring = self._wiring
        names = [wiring.board_in, wiring.move_in, *wiring.keywords.keys() - {*parameters}]
        given = {part for name in names for part in name.split(".")}
        wanted = (self._keyword(key, parameters) for key in keys if _last(key) not in given)
        return list(dict.fromkeys(wanted))

    def _keyword(self, key: str, taken: Collection[str]) -> str:
        if not key.startswith("."):
            return f"{GLOBAL}.{key}" if key in taken else key
        root, *path = text_of(self.read[key][0]).split(".")
        is_own = root in OF_THE_INSTANCE and all(map(str.isidentifier, path))
        name = ".".join(path) if is_own else _last(key)
        if root in self.read and not is_own:  # a global object
            return ".".join([root, *path])
        return f"{root}.{name}" if is_own and name in taken else name

    def _game_changes(self, writes: list[Write]) -> bool:
        """Does it do more than put back what the set-up gave?"""
        is_set_up = self._phases.is_set_up
        firsts = {text_of(each.value) for each in writes if each.value and is_set_up(each.target)}

        def is_reset(write: Write) -> bool:
            inputs = _inputs_at(write.target)
            if write.value:
                names = {name_at(node) for node in inside(write.value)}
                is_constant = names.isdisjoint({name_at(write.target), *inputs})
                return is_constant and text_of(write.value) in firsts
            if write.is_partial:
                return is_set_up(write.target) and not inputs
            return is_set_up(write.target) and self._uses.is_overwritten(write.target)

        in_game = (each for each in writes if self._phases.is_game(each.target))
        return not all(is_reset(each) or self._only_starts_an_object(each) for each in in_game)

    def _only_starts_an_object(self, write: Write) -> bool:
        return _is_in_constructor(write.target) and not self._phases.is_left_out(write.target)

    def _with_derived(self, keys: set[str], counts: Callable[[Node], bool]) -> set[str]:
        """With those that the set-up works out from them, in a place that `counts`."""
        while derived := {
            key
            for key, writes in self._uses.writes.items()
            for write in writes
            if key not in keys and counts(write.target) and not _is_in_constructor(write.target)
            if not keys.isdisjoint(map(self._uses.key, self._sources(write)))
        }:
            keys = keys | derived
        return keys

    def _reads_page(self, write: Write) -> bool:
        nodes = self._sources(write)
        called = [f for node in nodes if name_at(node) for f in self._outline.reach(name_at(node))]
        whole = (
            node for node in nodes if not any(inner.type in FUNCTIONS for inner in inside(node))
        )
        return any(_PAGE_INPUT.search(text_of(node)) for node in (*whole, *called))

    def _sources(self, write: Write) -> list[Node]:
        """All that a write of the set-up depends on: its value, and the tests that lead to it."""
        if not (write.value and self._phases.is_set_up(write.target)):
            return []
        tests = (field(n, "condition") for n in ancestors(write.target) if n.type == "if_statement")
        return [node for each in (write.value, *tests) if each for node in _evaluated(each)]


def _evaluated(expression: Node) -> Iterator[Node]:
    """Its parts, but for the insides of a function that it only makes."""
    own = next(outer_functions(expression), None)
    return (node for node in inside(expression) if next(outer_functions(node), None) == own)


def _inputs_at(node: Node) -> set[str]:
    function = next(outer_functions(node), None)
    return set(parameters_of(function) if function else ()) - {*OF_THE_INSTANCE}


def _is_in_constructor(target: Node) -> bool:
    """Is it an attribute of a new object?"""
    function = scope_of(target)
    return bool(function and name_of(function) in CONSTRUCTORS and target.type in MEMBERS)


def _has_part_taken(node: Node) -> bool:
    return bool(node.parent and node.parent.type in MEMBERS)


def _last(key: str) -> str:
    return key.rpartition(".")[2]
