"""The shortcuts of a walk, and the one place that says when each is sound."""

from collections.abc import Sequence
from enum import Flag, auto

from arena.engine.plan import Chain, Criterion, Moves, Trait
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


def all_have(chains: Sequence[Chain], trait: Trait) -> bool:
    return all(trait in plan.traits for chain in chains for plan in chain)


def merges_for(game: Game, chains: Sequence[Chain]) -> Shortcut:
    """Merging keeps the chance of every result, so it serves any criterion, and exact odds."""
    return _where(
        {
            Shortcut.SYMMETRY: all_have(chains, Trait.SYMMETRIC),
            # Where a mark can open a cell, a dead cell still matters.
            Shortcut.OPEN_LINES: all_have(chains, Trait.OPEN_LINES) and game.rules.marks_never_harm,
        }
    )


def cut_offs_for(game: Game, chain: Chain, criterion: Criterion) -> Shortcut:
    """A cut-off leaves out only games in which the player cannot fail the criterion."""
    if not all_have([chain], Trait.CANNOT_FAULT):
        return NO_SHORTCUT
    plies, only_losses = _foresight(chain, game.size), criterion.fails_only_by_losing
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


def _foresight(chain: Chain, cells: int) -> int:
    """Only a first step is handed every move, and a later one can only narrow its choice."""
    if chain and Trait.LOOKS_AHEAD in chain[0].traits and chain[0].until >= cells:
        return chain[0].depth
    return 0


def _where(conditions: dict[Shortcut, bool]) -> Shortcut:
    return Shortcut(sum(shortcut.value for shortcut, holds in conditions.items() if holds))
