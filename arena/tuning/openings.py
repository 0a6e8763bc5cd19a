"""Openings for the stages of a score tuning, so that it is judged on some that it never saw."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from arena.engine.engine import Engine
from arena.engine.plan import Plan
from arena.errors import ArenaError
from arena.game.board import Game
from arena.game.openings import Openings
from arena.game.symmetry import all_symmetries

Moves = tuple[int, ...]

MOST = 20_000  # that are drawn at once
TRIES = 4  # for each opening that is wanted
ENOUGH = 200  # to judge on, or else they are made longer
_FOR_EVER = 1e9


def played_with(game: Game, openings: Openings, keys: list[int], count: int) -> list[Moves]:
    """The openings of the first pairs of games of a pairing that has these keys."""
    if openings.listed:
        return list(openings.listed[:count])
    random = [Plan.of(), Plan.of()]
    with Engine(game, [random, random]) as engine:
        games = engine.play(keys, openings, range(2 * min(count, MOST)), _FOR_EVER).moves()[::2]
    return [tuple(map(int, moves.split()[: openings.plies])) for moves in games]


def distinct(
    game: Game, openings: Openings, count: int, seed: int, seen: Iterable[Moves] = ()
) -> list[Moves]:
    """Up to so many, none of which is a mirror image of another, or of one that was `seen`."""
    drawn = played_with(game, openings, [0, 0, seed], TRIES * max(count, ENOUGH))
    same_length = [moves for moves in seen if len(moves) == openings.plies]
    known, found = set(_position_keys(game, same_length)), dict[int, Moves]()
    for key, moves in zip(_position_keys(game, drawn), drawn, strict=True):
        if key not in known:
            found.setdefault(key, moves)
    return list(found.values())[:count]


def unseen(game: Game, like: Openings, count: int, seed: int, seen: list[Moves]) -> list[Moves]:
    """As `distinct`. They are longer than the others only if too few of those are left."""
    best: list[Moves] = []
    for plies in range(like.plies, max(like.plies, game.size // 2) + 1):
        try:
            found = distinct(game, replace(like, plies=plies), count, seed, seen)
        except ArenaError:  # hardly a game lasts so long
            break
        best = max(best, found, key=len)
        if len(best) >= min(count, ENOUGH):
            break
    return best


def in_turn(moves: Sequence[Moves]) -> Openings:
    return Openings(len(moves[0]), listed=tuple(moves))


def _position_keys(game: Game, games: list[Moves]) -> list[int]:
    """A hash of the position after each, which is the same for its mirror images."""
    if not games:
        return []
    moves = np.array(games, np.intp)
    marks = np.random.default_rng(0).integers(2**52, size=(2, game.size))
    sides = np.arange(moves.shape[1]) % 2
    images = (marks[sides, symmetry[moves]].sum(axis=1) for symmetry in all_symmetries(game))
    keys: list[int] = np.min(list(images), axis=0).tolist()
    return keys
