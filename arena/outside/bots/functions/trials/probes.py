"""Positions that tell conventions apart: late ones, in which few of the moves are good."""

import random
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from arena.game.board import Game
from arena.game.position import SEATS, Position

FEWEST_MOVES = 3  # in a probe
MOST_EMPTY_TO_SOLVE = 5  # cells. So late, even a search with no pruning answers at once.
PER_KIND = 8  # in each seat
PLIES = 3000  # of random play, in all
LONG_GAME, THINNED = 64, 500  # cells, and how many positions such a game gets by thinning
BLOCKING = 0.7  # how often that play blocks, so that its games last


class Kind(Enum):
    WIN = auto()
    BLOCK = auto()
    WIN_OR_BLOCK = auto()  # both sides can complete a line, so it shows whom a function plays for
    QUIET = auto()


class Probe(NamedTuple):
    position: Position
    kind: Kind
    good: frozenset[int]  # the moves that a sound player might make


@cache
def probes(game: Game) -> list[Probe]:
    """The probes of a board. The kinds and the seats take turns in the list."""
    groups, found = defaultdict(list), _probes_in(_random_play(game))
    if found and game.size > LONG_GAME and not game.gravity:
        fullest = min((probe.position for probe in found), key=lambda each: each.cells.count("."))
        found += _probes_in(_thinned(fullest))
    for probe in dict.fromkeys(found):
        groups[probe.kind, probe.position.to_move].append(probe)
    for group in groups.values():  # those that are late enough to be solved come first
        group.sort(key=lambda probe: max(MOST_EMPTY_TO_SOLVE, probe.position.cells.count(".")))
    return [group[n] for n in range(PER_KIND) for group in groups.values() if n < len(group)]


def openings(game: Game) -> list[Probe]:
    """The empty board, and two first moves. Many a bot has a shortcut for these. No move is bad."""
    empty = game.position()
    firsts = empty.moves[0], empty.moves[len(empty.moves) // 2]
    return [Probe(p, Kind.QUIET, frozenset(p.moves)) for p in (empty, *map(empty.play, firsts))]


def _random_play(game: Game) -> Iterator[Position]:
    """The positions of random games in which nobody takes a win, so that they last."""
    rng, position = random.Random(0), game.position()
    for _ in range(PLIES):
        wins, blocks = position.wins, position.blocks
        others = [cell for cell in position.moves if cell not in wins]
        if len(others) < FEWEST_MOVES - 1:  # a probe may count a win among its moves
            position = game.position()
            continue
        blocks = [cell for cell in blocks if cell in others and rng.random() < BLOCKING]
        position = position.play(rng.choice(blocks or others))
        yield position


def _thinned(position: Position) -> Iterator[Position]:
    """With a few marks taken off. Random play seldom gets so far in a long game."""
    rng, ply = random.Random(0), len(position.cells) - position.cells.count(".")
    for _ in range(THINNED):
        cells = list(position.cells)
        for back in range(1, min(ply, rng.randint(3, 6)) + 1):
            mark = SEATS[(ply - back) % 2]
            cells[rng.choice([cell for cell, held in enumerate(cells) if held == mark])] = "."
        yield position.game.position("".join(cells))


def _probes_in(positions: Iterator[Position]) -> list[Probe]:
    return [probe for position in dict.fromkeys(positions) if (probe := _probe(position))]


def _probe(position: Position) -> Probe | None:
    """The position as a probe, if its good moves are known, and a guess would mostly miss them."""
    moves, wins, blocks = position.moves, position.wins, position.blocks
    good = wins or (blocks if len(blocks) == 1 else [])
    if len(moves) < FEWEST_MOVES or set(wins) & set(blocks):
        return None
    if position.cells.count(".") <= MOST_EMPTY_TO_SOLVE:
        good = [cell for cell in moves if -_value(position.play(cell)) == _value(position)]
    if not 0 < len(good) <= len(moves) / 2 or (wins and blocks and good != wins):
        return None
    if wins:
        return Probe(position, Kind.WIN_OR_BLOCK if blocks else Kind.WIN, frozenset(good))
    return Probe(position, Kind.BLOCK if blocks else Kind.QUIET, frozenset(good))


@cache
def _value(position: Position) -> int:
    """For the side to move: 1 for a win, 0 for a draw and -1 for a loss."""
    if position.winner:
        return 0 if position.winner == "draw" else -1
    return 1 if position.wins else max(-_value(position.play(cell)) for cell in position.moves)
