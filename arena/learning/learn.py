"""Check the settings, run a course of self-play, judge its weights, and store them."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from arena.engine.features import SMALL_BOARD
from arena.engine.functions import FOLLOW, PLAY, SELF_PLAY
from arena.engine.watch import Watch
from arena.errors import counted, positive, whole_number
from arena.exporting.export import export_command
from arena.game.board import Game
from arena.game.openings import Moves, Openings, as_line
from arena.learning.course import Course, Length
from arena.learning.highlights import highlights
from arena.learning.pupil import JUDGED_NODES, Pupil, as_judged, default_player
from arena.learning.result import BEST, COURSE, OPENINGS, WEIGHTS, Learning, store
from arena.players.engines import functions_for
from arena.players.evaluation.weights_file import weights_text
from arena.players.files import DataFile
from arena.players.player import Player
from arena.proofs.verify import MAX_SEED
from arena.specs import saved
from arena.specs.resolve import BuiltIn, Spec, player as resolve
from arena.support.invocation import as_command
from arena.support.paths import as_argument, as_path
from arena.support.system import join_command
from arena.support.writing import write_file
from arena.tournament.entries import Entry
from arena.tournament.openings import HELD_OUT, unseen
from arena.tournament.schedule import MAX_GAMES
from arena.tournament.store.manifest import Manifest, write_manifest
from arena.tournament.store.resuming import Run, opened
from arena.tournament.store.stops import INTERRUPTED, noting_stops
from arena.tuning.judging import OUTSIDERS, Judge, describe_gain
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT
from arena.workers.loading import load_player
from arena.workers.pool import Workers

# So many cells' worth of games take about a minute on two cores.
CELLS_FOR_MINIMAX, CELLS_FOR_SEARCH = 40_000_000, 12_000_000
MOST_GAMES_A_CELL = 25_000  # as a tiny board has little to learn
JUDGED_OPENINGS, JUDGED_PAIRS = 1000, 300
SMALL_POOL = "minimax(depth=2)", "minimax(depth=4)"
LARGE_POOL = "minimax(depth=2)", "search(nodes=500)"
SAMPLED_PAIRS = 30  # of games, in which the patterns that matter are sought


@as_command
def learn(
    player: Spec | None = None,
    board: Game | str = "3x3",
    *,
    games: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    out: str | Path | None = None,
    time_limit: float | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
) -> Learning:
    """Fit the `patterns` in `player` by self-play, and judge them on openings that it never saw.

    `time_limit` is for the self-play, which uses all of it unless `games` is given too. The weights
    need a file, so with no `out` they go to a folder in results/.
    """
    game, seed = Game(board), whole_number("seed", seed, 0, MAX_SEED)
    games = None if games is None else whole_number("games", games, 1, MAX_GAMES)
    seconds = None if time_limit is None else positive("time_limit", time_limit)
    folder = None if out is None else as_path("out", out)
    workers = Workers(jobs, None, move_timeout)
    spec = default_player(game) if player is None else player
    pupil = Pupil.of(load_player(spec, [game], workers.limits), game)
    length = Length(games or (None if seconds else _default_games(pupil)), seconds)
    identity = {
        "boards": [game.name],
        "players": [Entry("learner", pupil.player).identity()],
        "seed": seed,
        **({"games": length.games} if length.games else {"time_limit": seconds}),
    }
    opponents = SMALL_POOL if game.size <= SMALL_BOARD else LARGE_POOL
    pool = {each: resolve(BuiltIn(each)) for each in opponents}
    others = [pupil.practice, *pool.values(), resolve(BuiltIn(OUTSIDERS[0]))]
    run = Run("learning", identity, {"learner": pupil.player}, workers, lambda folder: None)
    with (
        workers.started([pupil.player], [SELF_PLAY, PLAY, FOLLOW, *functions_for(others)]),
        opened(run, folder) as (folder, manifest),
    ):
        write_manifest(folder, manifest)
        held_out = unseen(game, Openings.plenty_for(game), HELD_OUT * JUDGED_OPENINGS, seed, [])
        held_out = held_out[HELD_OUT - 1 :: HELD_OUT]
        judge = Judge([game], [0, 1], pool, JUDGED_PAIRS, {game: held_out}, seed)
        course = Course(pupil, length, seed, held_out)
        with noting_stops(folder):
            return _Job(course, judge, workers, folder, manifest).run()


def _default_games(pupil: Pupil) -> int:
    size = pupil.game.size
    cells = CELLS_FOR_SEARCH if pupil.is_selective else CELLS_FOR_MINIMAX
    return round(min(cells // size, MOST_GAMES_A_CELL * size), -3)


@dataclass
class _Job:
    course: Course
    judge: Judge
    workers: Workers
    folder: Path
    manifest: Manifest

    def run(self) -> Learning:
        course, game = self.course, self.course.pupil.game
        if (self.folder / COURSE).exists():
            course.load(self.folder / COURSE)
        lines = (f"{as_line(game, moves)}\n" for moves in self.judge.openings[game])
        write_file(self.folder / OPENINGS, "".join(lines))
        try:
            course.run(self.workers, keep=lambda: course.save(self.folder / COURSE))
            return self._stored(*self._judged(self._keep_weights()))
        except KeyboardInterrupt as interrupt:
            learned = self._keep_weights()
            stopped = f"Stopped after {self._games}, and not judged."
            result = self._result("unknown", learned, stopped)
            result.advice.append("To go on, give the same command again.")
            self.manifest["stopped"] = INTERRUPTED
            self._stored(result, learned)
            interrupt.add_note(
                f"What it has learned is in {self.folder / BEST}. To go on, run the same again."
            )
            raise

    @property
    def _games(self) -> str:
        return f"{counted(self.course.games, 'game')} of self-play"

    def _keep_weights(self) -> Player:
        """Gives the player that has them."""
        file = DataFile(self.folder / WEIGHTS, weights_text(self.course.fitter.weights))
        self.course.save(self.folder / COURSE)
        write_file(file.path, file.text)
        return self.course.pupil.with_file(file)

    def _judged(self, learned: Player) -> tuple[Learning, Player]:
        """With the player to be saved."""
        pupil, after = self.course.pupil, f"After {self._games}, the learned weights are"
        if self.judge.different < 2:
            why = f"{after} not judged, as {pupil.game} has too few openings. Try a larger board."
            return self._result("not-improved", pupil.player, why), pupil.player
        judged = self.judge.judge(self.workers, as_judged(pupil.player), as_judged(learned))
        # The pool is too weak to tell good weights from better, so it can only show a loss.
        if judged.head_to_head["low"] > 0 and judged.pool["high"] >= 0:
            best, verdict, headline = learned, "improved", "stronger than the starting ones."
        else:
            best, verdict = pupil.player, "not-improved"
            headline = "not shown to be stronger, so the starting ones are kept."
        budget = f", with at most {JUDGED_NODES:,} nodes a move" if pupil.is_selective else ""
        result = self._result(
            verdict,
            best,
            f"{after} {headline}",
            f"They were judged on openings that the self-play never went on from{budget}.",
            describe_gain(judged.pool, "Against the pool"),
            describe_gain(judged.head_to_head, "Head to head with the starting weights"),
        )
        result.gains = [judged.pool, *judged.opponents, judged.outsider | {"held_out": False}]
        result.head_to_head = judged.head_to_head
        if self.course.share_done < 1:
            result.advice.append("The time ran out before the last game. To go on, run it again.")
        result.export = export_command(self.workers.limits, best, pupil.game, self.folder)
        return result, best

    def _result(self, verdict: str, player: Player, *summary: str) -> Learning:
        curve = pd.DataFrame(self.course.curve, columns=["games", "score"])
        return Learning(verdict, str(player), self.course.games, self.folder, curve, [*summary])

    def _stored(self, result: Learning, best: Player) -> Learning:
        pupil, weights = self.course.pupil, self.course.fitter.weights
        check = ["arena", "compare", as_argument(self.folder / BEST), str(pupil.player)]
        check += ["-b", pupil.game.name, "--opening-file", as_argument(self.folder / OPENINGS)]
        facts = {"boards": [pupil.game.name], "verdict": result.verdict, "games": result.games}
        saved.write(self.folder / BEST, best, facts | {"check": join_command(check)})
        played = self.course.sample(Watch(), [weights, weights], range(SAMPLED_PAIRS)).moves()
        games: list[Moves] = [tuple(map(int, moves.split())) for moves in played]
        store(result, self.manifest, highlights(weights, games))
        return result
