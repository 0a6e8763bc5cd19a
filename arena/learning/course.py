"""A course of self-play: batches of games on every core, with a step of the weights after each."""

import io
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from arena.engine.engine import Engine
from arena.engine.patterns import PatternWeights
from arena.engine.plan import Plan
from arena.engine.played import NO_WINNER, Played
from arena.engine.self_play import SelfPlay, Syllabus
from arena.engine.watch import Watch
from arena.errors import ArenaError
from arena.game.openings import Moves, Openings
from arena.learning.fitting import Fitter
from arena.learning.pupil import Pupil
from arena.support.progress import Progress
from arena.support.writing import write_file
from arena.workers.pool import Workers
from arena.workers.worker import Worker

BATCH_CELLS = 16_384  # a batch has so many cells' worth of games
FIRST_RATE = 0.2  # which falls evenly to 0
# The share of random moves, and the λ of TD(λ). The selective search's forecasts can be trusted
# further, and on a large board a random move is as bad as a pass.
WITH_MINIMAX, WITH_SEARCH = (0.1, 0.8), (0.0, 0.3)
CHECKPOINTS, CHECKPOINT_GAMES = 20, 400
_FOR_EVER = 1e9


class Checkpoint(NamedTuple):
    games: int  # of self-play before it
    score: float  # in quick games against the starting weights


@dataclass(frozen=True)
class Length:
    """Of a course. With games it ends after those, or sooner if the seconds run out."""

    games: int | None
    seconds: float | None


class Course:
    def __init__(self, pupil: Pupil, length: Length, seed: int, held_out: list[Moves]) -> None:
        self.pupil, self.length, self._seed = pupil, length, seed
        self.fitter = Fitter(pupil.start)
        self.games, self.seconds = 0, 0.0  # of self-play so far
        self.curve: list[Checkpoint] = []
        self._openings = Openings.plenty_for(pupil.game)
        longest = min(self._openings.plies + 2, pupil.game.size - 1)
        starts = Openings(longest, self._openings.is_central)
        search = pupil.practice_plan(pupil.start)
        exploration, trace_decay = WITH_SEARCH if pupil.is_selective else WITH_MINIMAX
        self._syllabus = Syllabus(search, seed, starts, exploration, trace_decay, held_out)
        self._self_play: dict[Worker, SelfPlay] = {}

    @property
    def share_done(self) -> float:
        games, seconds = self.length.games, self.length.seconds
        return min(1.0, self.games / games if games else self.seconds / (seconds or 1))

    def run(self, workers: Workers, keep: Callable[[], None]) -> None:
        """Go on to the end. `keep` is called at each checkpoint."""
        total, limit = self.length.games, self.length.seconds or _FOR_EVER
        started, before = time.monotonic(), self.seconds
        batch = BATCH_CELLS // self.pupil.game.size
        with Progress("Learning", "games", total) as progress:
            while self.share_done < 1 and self.seconds - before < limit:
                self._learn_from(workers, min(batch, total - self.games) if total else batch)
                self.seconds = before + time.monotonic() - started
                if self.share_done * CHECKPOINTS >= len(self.curve) + 1:
                    self.curve.append(Checkpoint(self.games, self._score(workers)))
                    keep()
                progress.show(self.games, self._remark())

    def _remark(self) -> str:
        parts = [f"scores {self.curve[-1].score:.0%} against its start"] if self.curve else []
        if not self.length.games:
            parts.append(f"{(self.length.seconds or 0) * (1 - self.share_done):.0f} s left")
        return ", ".join(parts)

    def _learn_from(self, workers: Workers, count: int) -> None:
        """Ctrl-C raises before the step, so a batch counts whole or not at all."""
        weights, batch = self.fitter.weights, range(self.games, self.games + count)

        def play(worker: Worker, games: range) -> np.ndarray:
            if worker not in self._self_play:
                self._self_play[worker] = SelfPlay(self.pupil.game, self._syllabus, worker.watch)
            return self._self_play[worker].gradient(weights, games)

        gradient = np.sum(list(workers.map(play, _shared_out(batch, workers.jobs))), axis=0)
        self.fitter.step(gradient, FIRST_RATE * (1 - self.share_done))
        self.games = batch.stop

    def _score(self, workers: Workers) -> float:
        both = self.fitter.weights, self.pupil.start

        def play(worker: Worker, pairs: range) -> float:
            winners = self.sample(worker.watch, both, pairs).winners
            seats = np.arange(len(winners)) % 2
            return float(np.sum(winners == seats) + np.sum(winners == NO_WINNER) / 2)

        parts = _shared_out(range(CHECKPOINT_GAMES // 2), workers.jobs)
        return sum(workers.map(play, parts)) / CHECKPOINT_GAMES

    def sample(self, watch: Watch, both: Sequence[PatternWeights], pairs: range) -> Played:
        """Quick games between two tables of weights, which teach nothing."""
        players = [[Plan.of(self.pupil.practice_plan(weights))] * 2 for weights in both]
        keys, games = [1, 2, self._seed], range(2 * pairs.start, 2 * pairs.stop)
        with Engine(self.pupil.game, players, watch) as engine:
            return engine.play(keys, self._openings, games, _FOR_EVER)

    def save(self, path: Path) -> None:
        fitter, stored = self.fitter, io.BytesIO()
        np.savez_compressed(
            stored,
            counts=[self.games, fitter.steps, self.seconds],
            curve=self.curve,
            parameters=fitter.parameters,
            mean_squares=fitter.mean_squares,
        )
        write_file(path, stored.getvalue())

    def load(self, path: Path) -> None:
        try:
            with np.load(path) as stored:
                games, steps, self.seconds = stored["counts"].tolist()
                self.fitter.parameters[:] = stored["parameters"]
                self.fitter.mean_squares[:] = stored["mean_squares"]
                self.curve = [Checkpoint(int(n), score) for n, score in stored["curve"].tolist()]
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            raise ArenaError(f"{path} is damaged: delete it to start again") from None
        self.games, self.fitter.steps = int(games), int(steps)


def _shared_out(numbers: range, parts: int) -> list[range]:
    size = -(-len(numbers) // parts)
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]
