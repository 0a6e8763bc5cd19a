"""Have a search play itself, to learn which way the weights of its patterns should go."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine.board_tables import ZOBRIST
from arena.engine.functions import SELF_PLAY
from arena.engine.patterns import PatternWeights
from arena.engine.plan import Plan, StepPlan
from arena.engine.roles import lay_out_roles
from arena.engine.watch import Watch
from arena.engine.workspace import Workspace
from arena.game.board import Game
from arena.game.openings import Moves, Openings
from arena.game.symmetry import all_symmetries
from arena.kernel.records import patterns as records
from arena.kernel.records.patterns import Lesson

GRADIENT_SCALE = records.GRADIENT_SCALE


@dataclass(frozen=True)
class Syllabus:
    """How the games go. They depend on this, the weights and their numbers alone."""

    search: StepPlan  # with patterns as its whole utility
    key: int
    openings: Openings  # a game starts with up to so many random moves
    exploration: float
    trace_decay: float
    held_out: Sequence[Moves]  # openings of one length, from which no game goes on


class SelfPlay:
    """For one thread."""

    def __init__(self, game: Game, syllabus: Syllabus, watch: Watch) -> None:
        self._workspace = Workspace(game, watch)
        lay_out_roles(self._workspace, [Plan.of(syllabus.search)] * 2)
        [self._patterns] = self._workspace.patterns.values()
        self._lessons = np.zeros(1, Lesson)
        lesson, openings = self._lessons[0], syllabus.openings
        lesson["patterns"], lesson["key"] = self._patterns.address, syllabus.key
        lesson["exploration"], lesson["trace_decay"] = syllabus.exploration, syllabus.trace_decay
        lesson["opening_plies"] = openings.plies
        lesson["is_selective"] = syllabus.search.is_selective
        lesson["held_out_ply"] = max(map(len, syllabus.held_out), default=0)
        allowed, none_listed = openings.cells(game).view(np.uint8), openings.rows_for(range(0))
        self._starts = allowed, none_listed, _hashes(game, syllabus.held_out)

    def gradient(self, weights: PatternWeights, games: range) -> NDArray[np.int64]:
        """In parts of GRADIENT_SCALE, and in the shape of the weights' values."""
        self._patterns.weigh(weights.packed)
        gradient, lesson = np.zeros(weights.values.shape, np.int64), self._lessons.view(np.uint8)
        self._workspace.call(SELF_PLAY, lesson, games.start, games.stop, *self._starts, gradient)
        self._workspace.check()
        return gradient


def _hashes(game: Game, openings: Sequence[Moves]) -> NDArray[Any]:
    """Of the positions after these, and of all their images, in sorted order."""
    if not openings:
        return np.zeros(0, np.int64)
    images = all_symmetries(game)[:, np.array(openings)]  # by symmetry, opening and ply
    sides = np.arange(images.shape[-1]) % 2
    return np.unique(np.bitwise_xor.reduce(ZOBRIST[sides, images], axis=-1))
