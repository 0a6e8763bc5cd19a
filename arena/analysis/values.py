"""What the positions of many games are worth, by the exact solver."""

from functools import partial

import numpy as np

from arena.analysis.games import Codes
from arena.analysis.played import GameMoves, Marks, as_strings
from arena.analysis.tally import Floats
from arena.errors import ArenaError
from arena.game.position import Position
from arena.solving.oracle import Oracle, published
from arena.support.progress import Progress

EFFORT_CUT = 4

SafeMoves = dict[tuple[str, str], list[int]]  # by board and position


def signs_of(played: GameMoves, safe: SafeMoves | None = None) -> tuple[Floats, Floats]:
    """For the side that makes each move, the sign of the value before it and after it, or NaN.

    `safe` is filled for each position in which a game gave value away. Those moves are quick to
    find only while the solver still holds its proof of the position.
    """
    judge = _Judge(played, safe)
    with Progress("Judging", "moves", len(played.cells)) as progress:
        oracle = Oracle(played.game)
        return oracle.consult(judge.signs, report=lambda: progress.show(judge.done))


class _Judge:
    """Goes back from the games' ends. Positions get harder, so each failure cuts the effort."""

    def __init__(self, played: GameMoves, safe: SafeMoves | None) -> None:
        self._played, self._safe, self.done = played, safe, 0
        self._failures = np.zeros(len(played.rows), np.int64)  # by game

    def signs(self, oracle: Oracle) -> tuple[Floats, Floats]:
        played, solve = self._played, partial(self._solve, oracle, oracle.budget)
        marks, ends = played.positions
        before, after = np.empty((2, len(played.cells)))
        latest = np.empty(len(played.rows))  # by game, for the side to move at the ply reached
        for ply in reversed(range(played.lengths.max(initial=0) + 1)):
            ending, going = (np.flatnonzero(f(played.lengths, ply)) for f in (np.equal, np.greater))
            at = played.starts[going] + ply
            after[at] = -latest[going]
            is_open = after[at] != 1  # a move that wins shows that the position was won
            latest[going] = 1
            latest[going[is_open]] = solve(going[is_open], marks[at[is_open]], after[at[is_open]])
            latest[ending] = solve(ending, ends[ending])
            before[at] = latest[going]
        return before, after

    def _solve(
        self, oracle: Oracle, budget: int, games: Codes, marks: Marks, after: Floats | None = None
    ) -> Floats:
        """A position of each of these games, and the sign `after` its move unless it is the last.

        One that they share is solved once.
        """
        encoded = as_strings(marks).dictionary_encode()
        codes = encoded.indices.to_numpy()
        _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)
        signs, worst = [], np.ones(len(firsts))
        if after is not None:
            np.fmin.at(worst, codes, after)
        for code, game in enumerate(games[firsts]):
            oracle.budget = budget // EFFORT_CUT ** int(self._failures[game])
            try:
                position = Position(oracle.game, encoded.dictionary[code].as_py())
                signs.append(sign := _sign(oracle, position, is_last=after is None))
            except ArenaError as error:
                raise self._played.refusal(game, error) from None
            if self._safe is not None and sign is not None and sign > worst[code]:
                self._safe[oracle.game.name, position.cells] = oracle.moves_reaching(position, sign)
            self.done += 0 if after is None else int(counts[code])
        found: Floats = np.array(signs, float)[codes]
        self._failures[games] += np.isnan(found)
        return found


def _sign(oracle: Oracle, position: Position, is_last: bool) -> int | None:
    if position.winner and not is_last:
        raise ArenaError(f"the game goes on after its end, at {position.cells}")
    if position.winner:
        return -(position.winner != "draw")
    known = published(position)
    return known.value if known else oracle.value(position)
