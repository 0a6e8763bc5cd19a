"""The shortcuts of a walk, and the one place that says when each is sound."""

from collections.abc import Sequence
from enum import Flag, auto
from itertools import takewhile

from arena.engine.plan import Criterion, Moves, Plan, Trait
from arena.game.board import Game


class Shortcut(Flag):
    # These merge positions.
    SYMMETRY = auto()
    OPEN_LINES = auto()
    # These stop where the player can complete a line, or the opponent has too few lines to win.
    FORCED_MOVES = auto()
    LAST_LINE = auto()
    PAIRS = auto()
    TRIPLES = auto()


NO_SHORTCUT = Shortcut(0)
EVERY_SHORTCUT = ~NO_SHORTCUT


def all_have(plans: Sequence[Plan], trait: Trait) -> bool:
    return all(trait in step.traits for plan in plans for step in plan.steps)


def merges_for(game: Game, plans: Sequence[Plan]) -> Shortcut:
    """Merging keeps the chance of every result, so it serves any criterion, and exact odds."""
    return _where(
        {
            Shortcut.SYMMETRY: all_have(plans, Trait.SYMMETRIC),
            # Where a mark can open a cell, a dead cell still matters.
            Shortcut.OPEN_LINES: all_have(plans, Trait.OPEN_LINES) and game.rules.marks_never_harm,
        }
    )


def cut_offs_for(game: Game, plan: Plan, criterion: Criterion) -> Shortcut:
    """A cut-off leaves out only games in which the player cannot fail the criterion."""
    if not all_have([plan], Trait.CANNOT_FAULT):
        return NO_SHORTCUT
    plies, only_losses = _foresight(plan, game.size), criterion.fails_only_by_losing
    # Where a mark can harm, a player may be beaten with one line, by having to move.
    needs_fork = only_losses and game.rules.marks_never_harm
    return _where(
        {
            # A player that sees a win may put it off. It still wins, but not perfectly.
            Shortcut.FORCED_MOVES: plies >= 1 and criterion.moves != Moves.PERFECT,
            Shortcut.LAST_LINE: only_losses,
            Shortcut.PAIRS: needs_fork and plies >= 2,
            Shortcut.TRIPLES: needs_fork and plies >= 4,
        }
    )


def lines_to_lose(shortcuts: Shortcut) -> int:
    """How many lines the opponent must have left for a walk to go on."""
    rules = Shortcut.LAST_LINE, Shortcut.PAIRS, Shortcut.TRIPLES
    return max((lines for lines, rule in enumerate(rules, 1) if rule in shortcuts), default=0)


def _foresight(plan: Plan, cells: int) -> int:
    """How many plies the player is sure to look ahead, at every move of a game.

    Only a first step is handed every move, and a later one can only narrow its choice. Listed
    exceptions may come before it, if each of their moves is seen to look as far ahead.
    """
    exceptions = list(takewhile(lambda step: step.listing, plan.steps))
    if plan.is_mixed or len(exceptions) == len(plan.steps):
        return 0
    first = plan.steps[len(exceptions)]
    if Trait.LOOKS_AHEAD not in first.traits or first.until < cells:
        return 0
    listings = (step.listing for step in exceptions if step.listing)
    return first.depth if all(each.looks_ahead(first.depth) for each in listings) else 0


def _where(conditions: dict[Shortcut, bool]) -> Shortcut:
    return Shortcut(sum(shortcut.value for shortcut, holds in conditions.items() if holds))
