"""The games that a score tuning plays, and what it asks of a search."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from arena.game.board import Game
from arena.game.openings import Moves, Openings
from arena.players.player import Player
from arena.tournament.openings import distinct, in_turn, less_held_out
from arena.tuning.history import History, RunBatch, TrialTask
from arena.tuning.matches import Matches
from arena.tuning.space import Space, Weights
from arena.workers.pool import Workers

STAGES = TRIALS, FINAL, JUDGING = range(3)  # each has openings of its own
FINAL_FACTOR = 3  # times the games of a trial, for each player in the last two stages


@dataclass(frozen=True)
class Contest:
    space: Space
    pool: dict[str, Player]
    games: int  # of a trial
    openings: dict[Game, Openings]
    seed: int
    has_own_pool: bool  # whether the user chose the opponents
    has_own_openings: bool  # whether the user chose the openings, or their length

    @property
    def pairs(self) -> int:
        """How many openings a trial plays against each opponent on each board."""
        return -(-self.games // (len(self.space.sides) * len(self.pool) * len(self.space.boards)))

    @cached_property
    def searched(self) -> dict[Game, Openings]:
        """The openings, less any chosen ones that are kept for the judging."""
        return {game: less_held_out(game, each) for game, each in self.openings.items()}

    def seed_of(self, stage: int) -> int:
        return len(STAGES) * self.seed + stage

    def matches(self, stage: int, pairs: int) -> Matches:
        """Unless they are the user's, each stage has its own share of the openings."""
        count, openings = len(STAGES) * FINAL_FACTOR * self.pairs * len(self.pool), {}
        for game, like in self.searched.items():
            drawn = [] if self.has_own_openings else distinct(game, like, count, self.seed)
            share = drawn[stage :: len(STAGES)]
            for number, name in enumerate(self.pool):
                start = number * pairs % max(len(share), 1)
                own = (share[start:] + share[:start])[:pairs]
                openings[name, game] = in_turn(own) if own else like
        space = self.space
        return Matches(space.boards, space.sides, self.pool, pairs, openings, self.seed_of(stage))


class Search(Protocol):
    """A way to find weights that score more."""

    def first_task(self) -> TrialTask:
        """The trial of the starting weights."""

    def run(self, history: History, run_batch: RunBatch) -> None:
        """Run the other trials, until a batch raises SearchOver."""

    def remark(self, history: History) -> str:
        """For the progress bar."""

    def best_so_far(self, history: History) -> Weights: ...

    def winner(self, history: History, workers: Workers) -> Weights:
        """The weights to be judged. It may play more games to choose them."""

    def openings_on(self, game: Game) -> list[Moves]:
        """All that it may have played there."""
