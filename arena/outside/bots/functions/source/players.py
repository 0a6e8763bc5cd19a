"""The functions of a file that could be its player, going by their names and who calls them."""

import re

from tree_sitter import Node

from arena.outside.bots.functions.names import is_for_a_board
from arena.outside.bots.functions.source.outline import (
    Outline,
    calls_in,
    name_of,
    owner_of,
    parameters_of,
)
from arena.outside.bots.functions.source.phases import CONSTRUCTORS, outer_functions

# Each matches a whole word of a name.
_CHOOSES = re.compile(
    r"ai|bot|comp|computers?|cpu|best|smart|optimal|choose|pick|think|reply|respond|decide"
    r"|min[i_]?max|negamax|alphabeta|mcts"
)
_MOVES = re.compile(r"move|play|action|drop|turn")
_SOMETHING_ELSE = re.compile(
    r"is|has|check|valid|legal|available|possible|print|draw|show|display|render|undo|apply"
    r"|human|humans|user|game|handle|click|set|reset|switch|score|evaluate"
)


def all_functions(outline: Outline) -> dict[str, Node]:
    """By NAME or Class.method."""
    return {
        ".".join(filter(None, [owner_of(function), name])): function
        for name, functions in outline.functions.items()
        for function in functions
        if name not in CONSTRUCTORS
    }


def possible_players(outline: Outline) -> tuple[list[str], list[str]]:
    """Those that no other of them calls, and then the rest."""
    found = all_functions(outline)
    outermost = (name for name in found if not any(outer_functions(found[name])))
    usable = [name for name in outermost if not _asks_for_input(outline, name)]
    likely = [name for name in usable if _seems_to_choose(found[name])]
    names = likely or [name for name in usable if parameters_of(found[name])]
    reached = ((name, each) for name in names for each in outline.names_reached(name))
    called = {_last(each) for name, each in reached if _last(each) != _last(name)}
    firsts = [name for name in names if _last(name) not in called]
    return firsts, [name for name in names if name not in firsts]


def _last(name: str) -> str:
    return name.rpartition(".")[2]


def _asks_for_input(outline: Outline, name: str) -> bool:
    calls = (call for function in outline.named(name) for call in calls_in(function))
    return any(call.name in ("input", "prompt", "question") for call in calls)


def _seems_to_choose(function: Node) -> bool:
    name = name_of(function)
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    if any(map(_SOMETHING_ELSE.fullmatch, words)):
        return False
    if any(map(_CHOOSES.fullmatch, words)) or re.search(r"best|min[i_]?max", name.lower()):
        return True
    parameters = [each for each in parameters_of(function) if each != "self"]
    takes_a_cell = any(
        re.search(r"move|col|row|cell$|index|square$|^[xyij]$", p) for p in parameters
    )
    is_given_a_board = any(map(is_for_a_board, parameters)) and not takes_a_cell
    return is_given_a_board and any(map(_MOVES.fullmatch, words))
