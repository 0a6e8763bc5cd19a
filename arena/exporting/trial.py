"""Run an exported file, to see what it really answers."""

import random
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.exporting.languages import Language
from arena.exporting.recipe import MoveTable, Recipe
from arena.exporting.tables import MAX_WHOLE, open_positions
from arena.game.board import Game
from arena.game.notation import SWAP_MARKS

SAMPLES = 200
BUILD_SECONDS = 120


class NotRun(Exception):
    """Why the file could not be tried."""


class Crashed(NotRun):
    pass


def positions_for(recipe: Recipe) -> list[str]:
    """The fullest come first, as a search is quickest there."""
    game, rng = recipe.game, random.Random(0)
    if not recipe.is_whole:
        known = [cells for strategy in recipe.tables for cells in strategy.table]
        found = rng.sample(known, min(len(known), MAX_WHOLE))
    else:
        found = [position.cells for position in open_positions(game)]
        found = found or [_random_position(game, rng) for _ in range(SAMPLES)]
        listed = [cells for each in recipe.exceptions for cells in each.table]
        found += rng.sample(listed, min(len(listed), SAMPLES))
    return sorted(dict.fromkeys(found), key=lambda cells: cells.count("."))


def _random_position(game: Game, rng: random.Random) -> str:
    position = game.position()
    for _ in range(rng.randrange(min(game.size, 40))):
        if (after := position.play(rng.choice(position.moves))).winner:
            break
        position = after
    return position.cells


def run_file(
    text: str, names: dict[str, str], language: Language, game: Game, positions: Sequence[str],
    seconds: float,
) -> list[MoveTable]:  # fmt: skip
    """Its answers in the time, if X began and if O did. `names` has its `file` and `class`.

    For Node, it may also have the text of a `package.json`.
    """
    commands = [[_fill(word, names) for word in command] for command in language.commands]
    if missing := [command[0] for command in commands if not shutil.which(command[0])]:
        raise NotRun(f"{missing[0]} is not installed")
    questions = "".join(_questions(game, cells) for cells in positions)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, names["file"]).write_text(text, encoding="utf-8")
        Path(folder, "package.json").write_text(names.get("package.json", "{}"))
        for command in commands[:-1]:
            _output(command, folder, "", BUILD_SECONDS)
        lines = _output(commands[-1], folder, questions, seconds).split(b"\n")[:-1]
    if len(lines) < 2:
        raise NotRun(f"it gave no answer in {seconds:g} s. A lower depth is quicker")
    moves = [list(map(int, line.split())) for line in lines[: len(lines) // 2 * 2]]
    return [dict(zip(positions, moves[starter::2], strict=False)) for starter in (0, 1)]


def _fill(word: str, names: dict[str, str]) -> str:
    return names[word[1:-1]] if word in ("{file}", "{class}") else word


def _questions(game: Game, cells: str) -> str:
    mover = "XO"[(game.size - cells.count(".")) % 2]
    return f"{game} {cells}\n{game} {f'{cells} {mover}'.translate(SWAP_MARKS)}\n"


def _output(command: list[str], folder: str, given: str, seconds: float) -> bytes:
    tool = Path(shutil.which(command[0]) or command[0]).absolute()  # which may add .bat
    words = [str(tool), *command[1:]]
    try:
        done = subprocess.run(
            words, input=given.encode(), capture_output=True, cwd=folder, timeout=seconds
        )
    except OSError as error:
        raise NotRun(f"{command[0]} cannot be run: {error.strerror}") from None
    except subprocess.TimeoutExpired as late:
        return late.stdout or b""
    if done.returncode:
        lines = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines()
        is_traceback = lines[:1] == ["Traceback (most recent call last):"]
        said = " ".join(" ".join(lines[-1:] if is_traceback else lines).split())
        raise Crashed(f"{Path(command[0]).name} failed: {said[:300]}")
    return done.stdout
