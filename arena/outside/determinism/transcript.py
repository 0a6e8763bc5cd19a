"""What players said in a walk, in a form that another process can ask them again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from arena.engine.walk import Answer, Walk
from arena.game.marks import Marks
from arena.game.position import Position
from arena.outside.chance.tracker import Tracker
from arena.players.player import Player

SAMPLE, GAMES = 20_000, 2_000


@dataclass(frozen=True)
class Transcript:
    players: list[Player]
    start: Position
    marks: Marks
    sides: list[int]  # each player's
    sample: list[Answer]  # no position is in it twice
    games: list[list[Answer]]  # each from the start, and as likely as it is in play
    seeds: set[int]
    has_draws: bool
    positions: int


def every_question(walk: Walk) -> list[Sequence[int]]:
    """The moves to each position in which a player was asked. A transcript has only a sample."""
    return [walk.answer_at(node).moves for node in walk.asked()[0].tolist()]


def transcript_of(
    walk: Walk, players: list[Player], tracker: Tracker, marks: Marks, with_faults: bool = True
) -> Transcript:
    (asked, chances), rng, answer_at = walk.asked(), np.random.default_rng(0), cache(walk.answer_at)

    def answers(nodes: list[int]) -> list[Answer]:
        return [answer for answer in map(answer_at, nodes) if answer.digest or with_faults]

    sample = answers(rng.choice(asked, min(len(asked), SAMPLE), replace=False).tolist())
    ends = rng.choice(asked, GAMES, p=chances / chances.sum()).tolist() if len(asked) else [0]
    games = [answers(walk.asked_on_the_way(end)) for end in ends]
    sides, seeds = [0, 1] if walk.side is None else [walk.side], set(tracker.seeds or ())
    return Transcript(
        players, walk.start, marks, sides, sample, games, seeds, tracker.has_drawn, walk.positions
    )
