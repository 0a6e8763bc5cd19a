"""Which parts of a file set it up as it loads, and which are its game, which arena never runs."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from arena.outside.bots.functions.source.outline import (
    FUNCTIONS,
    MEMBERS,
    NAMES,
    Outline,
    ancestors,
    field,
    inside,
    is_within,
    name_of,
    owner_of,
    text_of,
)
from arena.outside.bots.functions.wiring import Wiring

CONSTRUCTORS = "__init__", "constructor"
# Each matches the text just before a function, or its name, in the call that it is handed to.
_ON_LOAD = re.compile(
    r"""(\(\s*["'](load|DOMContentLoaded)["']\s*,|\.ready\(|^(\$|jQuery)\(|\bonload\s*=)\s*$"""
)
_AT_ONCE = re.compile(r"(\.(forEach|map|flatMap|filter|reduce|some|every|sort)\(|\.from\(.*)\s*$")
_MAIN_GUARD = re.compile(r"__name__|require\.main")


def runs_in_place(function: Node) -> bool:
    """Is it run where it stands, or as its page loads, and not on some later event?"""
    holder = next(outer for outer in ancestors(function) if "parenthesized" not in outer.type)
    if holder.type == "call_expression" or re.search(r"\)\.(call|apply)$", text_of(holder)):
        return True
    return _is_handed_to(_ON_LOAD, function) or _is_handed_to(_AT_ONCE, function)


def _is_handed_to(pattern: re.Pattern[str], node: Node) -> bool:
    holder = node.parent
    if holder and holder.type == "arguments":
        holder = holder.parent
    before = (holder.text or b"")[: node.start_byte - holder.start_byte] if holder else b""
    return bool(pattern.search(before[-200:].decode(errors="replace")))


def load_handlers(outline: Outline) -> list[Node]:
    """The functions that a page is given by name, to run when it has loaded."""
    mentions = (node for node in inside(outline.root) if node.type == "identifier")
    names = {text_of(n) for n in mentions if text_of(n) in outline.functions and _is_on_load(n)}
    return [function for name in sorted(names) for function in outline.functions[name]]


def _is_on_load(node: Node) -> bool:
    return _is_handed_to(_ON_LOAD, node)


def outer_functions(node: Node) -> Iterator[Node]:
    """Those that hold it, from the nearest, but for any that run in place."""
    return (each for each in ancestors(node) if each.type in FUNCTIONS and not runs_in_place(each))


class Phases:
    """A function may be in both, as one that resets the board is. The bot itself is in neither."""

    def __init__(self, outline: Outline, wiring: Wiring, lines_left_out: Collection[int]) -> None:
        name = wiring.name
        self._outline, self._left_out, self._bot = outline, lines_left_out, outline.named(name)
        self.reach = outline.reach(name)
        self._set_up, self._game = set(load_handlers(outline)), set[Node]()
        made = [each.partition(".")[0] for each in (name, wiring.board_in)]  # by arena, or the bot
        made += [call.name for call in outline.calls if is_within(call.node, self.reach)]
        self._set_up |= {function for each in made for function in self._constructors_of(each)}
        self._find_set_up()
        self._find_game()

    def is_set_up(self, node: Node) -> bool:
        function = next(outer_functions(node), None)
        return not self._never_runs(node) and (function is None or function in self._set_up)

    def is_game(self, node: Node) -> bool:
        return self._never_runs(node) or not self._game.isdisjoint(outer_functions(node))

    def is_left_out(self, node: Node) -> bool:
        return node.start_point.row in self._left_out

    def _never_runs(self, node: Node) -> bool:
        guards = (field(n, "condition") for n in ancestors(node) if n.type == "if_statement")
        is_guarded = any(guard and _MAIN_GUARD.search(text_of(guard)) for guard in guards)
        return is_guarded or self.is_left_out(node)

    def _constructors_of(self, name: str) -> list[Node]:
        """Those that making such an object may run: its class's own, and any that is inherited."""
        if name not in self._outline.classes:
            return []
        every = (f for each in CONSTRUCTORS for f in self._outline.functions.get(each, ()))
        return [f for f in every if owner_of(f) == name or self._outline.is_extended(owner_of(f))]

    def _find_set_up(self) -> None:
        """One that is `async` may get no further than its first prompt."""
        functions = self._outline.functions
        while called := {
            function
            for call in self._outline.calls
            for function in (*functions.get(call.name, ()), *self._constructors_of(call.name))
            if function not in self._set_up and not text_of(function).startswith("async")
            if self.is_set_up(call.node)
        }:
            self._set_up |= called

    def _find_game(self) -> None:
        """All that is neither set-up nor the bot's, and whatever that mentions but for the bot."""
        nodes, functions = list(inside(self._outline.root)), self._outline.functions
        others = {n for n in nodes if n.type in FUNCTIONS and not is_within(n, self.reach)}
        self._game = others - self._set_up
        mentions = [n for n in nodes if n.type in NAMES and _is_mention(n, functions)]
        while mentioned := {
            function
            for node in mentions
            for function in functions[text_of(node)]
            if function not in self._game and function not in self._bot
            if self.is_game(node) or (self.is_set_up(node) and _is_kept_for_later(node))
        }:
            self._game |= mentioned


def _is_mention(node: Node, functions: Collection[str]) -> bool:
    """Of a function, and not where it is given that name."""
    holder, name = node.parent, text_of(node)
    if not holder or name not in functions or name in CONSTRUCTORS:
        return False
    defined = (each for each in (holder, *holder.named_children) if each.type in FUNCTIONS)
    return not any(name_of(function) == name for function in defined)


def _is_kept_for_later(mention: Node) -> bool:
    """As a handler is: handed to a call, or given to something such as `onclick`."""
    whole = mention.parent if mention.parent and mention.parent.type in MEMBERS else mention
    holder = whole.parent
    if not holder or _is_on_load(whole) or _is_handed_to(_AT_ONCE, whole):
        return False
    is_argument = holder.type in ("arguments", "argument_list", "keyword_argument")
    return is_argument or bool(re.match(r"[^=]*\.on\w+\s*=", text_of(holder)))
