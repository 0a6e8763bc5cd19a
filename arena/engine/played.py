"""A run of games from one pairing, as the columns that the game loop fills."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Self

import numpy as np

from arena.errors import Fault
from arena.kernel.records.position import NO_WINNER as NO_WINNER


@dataclass
class Played:
    """Game 2n has the first player as X and opening n; game 2n + 1 swaps the seats."""

    first: int
    winners: Any  # 0 for X, 1 for O, or NO_WINNER
    plies: Any
    nodes: Any  # by side, then by game; so is `seconds`
    seconds: Any
    text: Any  # game i's moves are text[offsets[i] : offsets[i + 1]]
    offsets: Any
    faults: dict[int, Fault] = field(default_factory=dict)  # by game

    def __len__(self) -> int:
        return len(self.winners)

    @classmethod
    def forfeit(cls, game: int, loser: int, moves: list[int], fault: Fault) -> Self:
        """One game that killed its worker."""
        text = np.frombuffer(" ".join(map(str, moves)).encode(), np.uint8)
        winners, plies = np.array([1 - loser], np.int8), np.array([len(moves)], np.int16)
        costs = np.zeros((2, 1), np.int64), np.zeros((2, 1))
        return cls(game, winners, plies, *costs, text, np.array([0, len(text)]), {game: fault})

    @classmethod
    def join(cls, runs: list["Played"]) -> "Played":
        """Consecutive runs of games as one."""
        if len(runs) == 1:
            return runs[0]
        names = "winners", "plies", "nodes", "seconds", "text"
        columns = {n: np.concatenate([getattr(run, n) for run in runs], axis=-1) for n in names}
        offsets = np.concatenate([[0], *(np.diff(run.offsets) for run in runs)]).cumsum()
        faults = {game: fault for run in runs for game, fault in run.faults.items()}
        return cls(runs[0].first, **columns, offsets=offsets, faults=faults)

    def moves(self) -> list[str]:
        text = self.text.tobytes().decode()
        return [text[start:end] for start, end in pairwise(self.offsets.tolist())]

    def head(self, count: int) -> "Played":
        columns = (c[..., :count] for c in (self.winners, self.plies, self.nodes, self.seconds))
        winners, plies, nodes, seconds = columns
        moves = self.text[: self.offsets[count]], self.offsets[: count + 1]
        faults = {game: fault for game, fault in self.faults.items() if game < self.first + count}
        return Played(self.first, winners, plies, nodes, seconds, *moves, faults)


def pair_points(winners: Any) -> Any:
    """The first player's half-points in each pair of games, from 0 to 4."""
    return np.array([2, 0, 1])[winners[0::2]] + np.array([0, 2, 1])[winners[1::2]]
