"""Draw openings that differ, so that a player can be judged on some that it never saw."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from arena.engine.engine import Engine
from arena.engine.plan import Plan
from arena.errors import ArenaError
from arena.game.board import Game
from arena.game.openings import Moves, Openings
from arena.game.rules import NO_CELL
from arena.game.symmetry import all_symmetries

MOST = 20_000  # that are drawn at once
TRIES = 4  # for each opening that is wanted
ENOUGH = 200  # to judge on, or else they are made longer
ENOUGH_CHOSEN = 20  # as those are the ones that the user cares about
HELD_OUT = 3  # one in so many of them
_FOR_EVER = 1e9


def played_with(game: Game, openings: Openings, keys: list[int], count: int) -> list[Moves]:
    """The openings of the first pairs of games of a pairing that has these keys."""
    if openings.listed and not openings.plies:
        return list(openings.listed[:count])
    random = [Plan.of(), Plan.of()]
    with Engine(game, [random, random]) as engine:
        games = engine.play(keys, openings, range(2 * min(count, MOST)), _FOR_EVER).moves()[::2]
    lengths = openings.lengths_of(range(len(games))).tolist()
    return [tuple(map(int, moves.split()[:n])) for moves, n in zip(games, lengths, strict=True)]


def distinct(
    game: Game, openings: Openings, count: int, seed: int, seen: Iterable[Moves] = ()
) -> list[Moves]:
    """Up to so many, none of which is a mirror image of another, or of one that was `seen`."""
    drawn = played_with(game, openings, [0, 0, seed], TRIES * max(count, ENOUGH))
    known, found = set(_position_keys(game, list(seen))), dict[int, Moves]()
    for key, moves in zip(_position_keys(game, drawn), drawn, strict=True):
        if key not in known:
            found.setdefault(key, moves)
    return list(found.values())[:count]


def unseen(game: Game, like: Openings, count: int, seed: int, seen: list[Moves]) -> list[Moves]:
    """As `distinct`. They are longer than the others only if too few of those are left."""
    best: list[Moves] = []
    for plies in range(like.plies, max(like.plies, game.size // 2) + 1):
        longer = replace(like, plies=plies)
        if max(longer.lengths_of(range(len(like.listed))), default=plies) >= game.size:
            break
        try:
            found = distinct(game, longer, count, seed, seen)
        except ArenaError:  # hardly a game lasts so long
            break
        best = max(best, found, key=len)
        if len(best) >= min(count, ENOUGH_CHOSEN if like.listed and not plies else ENOUGH):
            break
    return best


def less_held_out(game: Game, chosen: Openings) -> Openings:
    """Without a share of the listed ones, if that share is enough to judge on."""
    keys = _position_keys(game, list(chosen.listed))
    held_out = set(list(dict.fromkeys(keys))[HELD_OUT - 1 :: HELD_OUT])
    if len(held_out) < ENOUGH_CHOSEN:
        return chosen
    kept = (moves for moves, key in zip(chosen.listed, keys, strict=True) if key not in held_out)
    return replace(chosen, listed=tuple(kept))


def in_turn(moves: Sequence[Moves]) -> Openings:
    return Openings(listed=tuple(moves))


def _position_keys(game: Game, games: list[Moves]) -> list[int]:
    """A hash of the position after each, which is the same for its mirror images."""
    if not games:
        return []
    moves = in_turn(games).rows_for(range(len(games))).astype(np.intp)
    marks = np.random.default_rng(0).integers(2**52, size=(2, game.size))
    sides, is_move = np.arange(moves.shape[1]) % 2, moves != NO_CELL
    images = (marks[sides, each[moves]].sum(axis=1, where=is_move) for each in all_symmetries(game))
    keys: list[int] = np.min(list(images), axis=0).tolist()
    return keys
