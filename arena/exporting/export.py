"""Write a player as a file, say what is proved of it, and test the file against it."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from arena import __version__
from arena.display import Block, Displayed
from arena.engine.functions import CHOOSE, load_functions
from arena.errors import ArenaError, Fault, RunFailed, Stopped, TooHard, counted, one_of, positive
from arena.exporting.languages import LANGUAGES, Language, language_for
from arena.exporting.recipe import Policy, Recipe, recipe_for
from arena.exporting.source import class_name, is_module, source_of
from arena.exporting.tables import TooLarge, answers, open_positions, with_tables
from arena.exporting.trial import Crashed, NotRun, positions_for, run_file
from arena.game.board import Game
from arena.game.naming import common_name
from arena.game.position import SEATS
from arena.players.engines import functions_for
from arena.players.player import Player, as_typed
from arena.proofs.goals import GOALS, Goal
from arena.proofs.repeatability import is_random
from arena.proofs.verification import Verification
from arena.proofs.verify import prove
from arena.proofs.walking import functions_to_prove
from arena.specs import saved
from arena.specs.resolve import Spec
from arena.support.memory import memory_bytes
from arena.support.notices import notice
from arena.support.paths import as_argument, as_path, is_folder
from arena.support.progress import Progress
from arena.support.seal import BLANK_SEAL, is_unedited, sealed
from arena.support.system import join_command
from arena.support.writing import disk_errors, write_file
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT, Limits
from arena.workers.loading import load_player
from arena.workers.pool import Workers
from arena.workers.worker import Killed, Worker

T = TypeVar("T")

SIGNATURE = "exported by arena"
TEST_SECONDS = 10.0


@dataclass
class Export(Displayed):
    path: Path
    language: str
    kind: str  # "search", or "table" if it holds one
    verdicts: dict[str, str]  # by seat
    tested: int = 0  # the positions in which the file was seen to answer as the player does
    notes: list[str] = field(default_factory=list)

    def blocks(self) -> Iterator[Block]:
        yield f"Wrote {self.path}, as a {self.kind}."
        yield from self.notes


def export(
    player: Spec,
    board: Game | str = "3x3",
    to: str | None = None,
    out: str | Path | None = None,
    *,
    goal: str = "never-lose",
    jobs: int | None = None,
    time_limit: float = 30.0,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
) -> Export:
    """Write `player` to the file `out`, in python, javascript, csharp, java or json.

    The file's header says whether `goal` was proved in each seat. `time_limit` is for each of
    those proofs, and for making a table.
    """
    game, aim = Game(board), GOALS[one_of("goal", goal, GOALS)]
    path = None if out is None else as_path("out", out)
    language = language_for(to, path)
    _check_free(path := path or Path(language.default_file))
    new_workers = partial(Workers, jobs, positive("time_limit", time_limit), move_timeout)
    job = _Job(load_player(player, [game], new_workers().limits), game, new_workers)
    recipe = job.recipe(language.name)
    load_functions([*functions_for([job.player]), *functions_to_prove(game)])  # all at once
    proofs = [job.prove(side, aim) for side in (0, 1)]
    claims = [_claim(proof, aim) for proof in proofs] + _coverage(recipe) + _needs(recipe)
    title = f"A player for the {game} board, {SIGNATURE} {__version__}."
    header = [title, "", f"Player: {job.player.write(as_typed)}", *claims, BLANK_SEAL]
    text = sealed(source_of(recipe, header, language, path))
    verdicts = {seat: proof.verdict for seat, proof in zip(SEATS, proofs, strict=True)}
    result = Export(
        path, language.name, "table" if recipe.tables else "search", verdicts, 0, claims
    )
    if language.commands:
        job.test(result, recipe, text, language, min(time_limit, TEST_SECONDS))
    _check_free(path)  # again, as the work may have been long
    with disk_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, text)
    return result


def _check_free(path: Path) -> None:
    if is_folder(path):
        raise ArenaError(f"out is the file to write, but {path} is a folder")
    with suppress(OSError), path.open("rb") as file:
        if (start := file.read(200)) and SIGNATURE.encode() not in start:
            raise ArenaError(f"{path} exists, and was not {SIGNATURE}: choose another --out")
        if start and not is_unedited(path):
            problem = f"{path} may have been edited since it was exported, and that would be lost"
            raise ArenaError(f"{problem}: delete it, or choose another --out")


def _claim(proof: Verification, goal: Goal) -> str:
    seat = f"Moving {'first' if proof.seats == ['X'] else 'second'}"
    if proof.verdict == "proved":
        return f"{seat}, it {goal.holds}: proved against every line of play."
    if proof.verdict == "unknown":
        return f"{seat}, nothing is known of it. {' '.join(proof.notes).partition('. ')[0]}"
    moves = " ".join(map(proof.start.game.cell_name, proof.moves or ()))
    return f"{seat}, it {goal.fails}, as in {moves}." if moves else f"{seat}, it {goal.fails}."


def _coverage(recipe: Recipe) -> list[str]:
    own = "Its table has only the positions of games that it plays from the empty board."
    return [] if recipe.is_whole else [own]


def _needs(recipe: Recipe) -> list[str]:
    used = {library for utility in recipe.utilities for library in utility.libraries}
    needed = sorted(used - sys.stdlib_module_names)
    return [f"Its utility needs {' and '.join(needed)}."] if needed else []


def export_command(
    limits: Limits, player: Player, game: Game, folder: Path | None, options: Sequence[str] = ()
) -> str:
    """For a player that may be saved in a folder's best.toml. It is empty unless sure to work."""
    with closing(Worker(limits)) as worker:
        if saved.obstacle(player) or not (languages := sure_languages(worker, player, game)):
            return ""
    for_a_page = "javascript" in languages and not game.gravity  # or else for Kaggle
    language = LANGUAGES["javascript" if for_a_page else "python"]
    spec = as_argument(folder / "best.toml") if folder else str(player)
    words = ["arena", "export", spec, "-b", common_name(game), "--to", language.name, *options]
    out = ["--out", as_argument(folder / language.default_file)] if folder else []
    return join_command([*words, *out])


def sure_languages(worker: Worker, player: Player, game: Game) -> list[str]:
    """Those in which a player is known to export, without trying."""

    def is_sure(language: str) -> bool:
        with suppress(ArenaError, Fault, Killed):
            recipe = worker.call(game, [player], recipe_for, player, game, language)
            return not recipe.tables or (not is_random(player) and bool(open_positions(game)))
        return False

    if is_sure("javascript"):
        return [name for name, language in LANGUAGES.items() if language.commands]
    return ["python"] if is_sure("python") else []


@dataclass
class _Job:
    player: Player
    game: Game
    new_workers: Callable[[], Workers]

    def recipe(self, language: str) -> Recipe:
        """Whoever reads JSON would have to write the search, so a table serves them better."""
        try:
            recipe = self._call(recipe_for, self.player, self.game, language)
            if language == "json" and recipe.steps:
                with suppress(TooLarge, Stopped):
                    return self._filled(_all_tables(recipe))
            try:
                return self._filled(recipe) if recipe.tables else recipe
            except (TooLarge, TooHard, Stopped) as error:
                late = "the time limit ran out before a table of its moves was made"
                problem = f"{recipe.tables[0].why_a_table}, and {str(error) or late}"
        except RunFailed:
            raise
        except (Fault, Killed) as fault:
            problem = f"it forfeits a game ({fault}), which arena verify shows"
        except Stopped:
            problem = "the time limit ran out"
        except ArenaError as error:
            problem = str(error)
        raise ArenaError(f"this player cannot be exported: {problem}")

    def _filled(self, recipe: Recipe) -> Recipe:
        recipe = self._call(with_tables, recipe)
        for strategy in (each for each in recipe.tables if each.player.has_users_code):
            again = self._call(answers, strategy.player, self.game, [*reversed(strategy.table)])
            if cells := _first_difference(again, strategy.table):
                raise ArenaError(f"asked again in {cells}, it chose otherwise, so it keeps state")
        return recipe

    def prove(self, side: int, goal: Goal) -> Verification:
        with self.new_workers().started([self.player], functions_to_prove(self.game)) as workers:
            start = self.game.position()
            return prove(workers, self.player, start, [side], goal, memory_bytes(None))

    def test(
        self, result: Export, recipe: Recipe, text: str, language: Language, seconds: float
    ) -> None:
        name = class_name(language, result.path)
        names = {"class": name, "file": name + Path(language.default_file).suffix}
        if is_module(result.path):  # which knows its own name
            names = {"file": f"./{result.path.name}", "package.json": '{"type": "module"}'}
        notice(f"Running the {language.title} against the player.")
        try:
            said = run_file(text, names, language, self.game, positions_for(recipe), seconds)
            meant = self._call(answers, self.player, self.game, list(said[0]))
        except (NotRun, Stopped) as why:
            if isinstance(why, Crashed) and recipe.utilities:
                problem = f"apart from its own file, its utility does not work ({why})"
                raise ArenaError(f"{result.path} is not written: {problem}") from None
            result.notes.append(f"The file was not tested: {str(why) or 'the time ran out'}.")
            return
        for table in said:
            if cells := _first_difference(table, meant):
                raise RunFailed(
                    f"{result.path} is not written, as in {cells} it would choose {table[cells]}, "
                    f"and the player chooses {meant[cells]}"
                )
        result.tested = len(meant)
        where = f"in {counted(len(meant), 'position')}, whichever mark began"
        result.notes.append(f"The file was run, and gave the player's own moves {where}.")

    def _call(self, function: Callable[..., T], *arguments: Any) -> T:
        """`function(engines, *arguments)`, in a new process if the player has users' code."""

        def call(worker: Worker, task: None) -> T:
            return worker.call(self.game, [self.player], function, *arguments)

        bar = Progress("Asking the player", "positions")
        with self.new_workers().started([self.player], [CHOOSE]) as workers, bar:
            results = list(workers.map(call, [None], lambda: bar.show(workers.progress)))
        if not results:
            raise Stopped
        return results[0]


def _all_tables(recipe: Recipe) -> Recipe:
    tables = {strategy: Policy(strategy.player) for strategy in recipe.strategies}
    return replace(recipe, seats=[[(p, tables[each]) for p, each in seat] for seat in recipe.seats])


def _first_difference(one: dict[str, list[int]], other: dict[str, list[int]]) -> str | None:
    return next((cells for cells in one if one[cells] != other[cells]), None)
