"""Call a user's function, and turn each of its mistakes into a fault with a clear message."""

import math
import numbers
import re
import traceback
from collections.abc import Callable, Iterator, MappingView
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from arena.engine.evaluation import MAX_SCORE, PLUG_IN_SCALE
from arena.engine.plan import PythonStep
from arena.errors import Fault, shorten
from arena.game.board import Game
from arena.game.position import Position, why_illegal
from arena.outside.plugins.imports import IMPORTS, Modules, modules_of
from arena.support.watchdog import TooSlow

MAX_DETAIL = 300
STARTS_A_GAME = "it starts a game when it is loaded. Put that part under a guard"
PYTHON_GUARD = '`if __name__ == "__main__":`'
_PACKAGE = Path(__file__).parents[2]


def strategy_step(function: Callable[..., Any], values: dict[str, Any], game: Game) -> PythonStep:
    new, modules = object.__new__, modules_of(function)
    function = partial(function, **values) if values else function

    def ask(cells: str) -> Any:
        """This runs for every move of a Python player, so it makes no call that it can avoid."""
        if modules.is_hidden:
            IMPORTS.show(modules)
        position = new(Position)
        position._game = game
        position._cells = cells
        position._winner = None
        try:
            return function(position)
        except BaseException as error:
            raise Fault("error", describe_error(error)) from None

    return PythonStep(ask, partial(legal_cells, game))


def legal_cells(game: Game, cells: str, answer: Any) -> list[int]:
    try:
        return _checked(answer, game, cells)
    except Fault:
        raise
    except BaseException as error:  # the answer may be of the user's own class
        raise Fault("error", describe_error(error)) from None


def _checked(answer: Any, game: Game, cells: str) -> list[int]:
    several = isinstance(answer, list | set | frozenset | range) or (
        isinstance(answer, np.ndarray) and answer.ndim > 0
    )
    for cell in answer if several else [answer]:
        if mistake := _mistake(cell, game, cells):
            raise Fault("illegal", f"answered {describe_answer(answer)}: {mistake}")
    return [int(cell) for cell in (answer if several else [answer])]


def _mistake(cell: Any, game: Game, cells: str) -> str:
    if cell is None:
        return "is a return missing? Return a cell, or a list or set of cells"
    if isinstance(cell, tuple | list | np.ndarray):
        return "use pos.game.cell(row, col) for coordinates, and a list or set for several cells"
    if isinstance(cell, Iterator | MappingView):
        return "put list() around it"
    if isinstance(cell, bool) or not isinstance(cell, int | np.integer):
        return f"a cell is an int from 0 to {game.size - 1}, not a {type(cell).__name__}"
    if not 0 <= cell < game.size:
        hint = "; they count from 0, not 1" if cell == game.size else ""
        return f"the cells of {game} are 0 to {game.size - 1}{hint}"
    if game.rules.is_playable(cells, int(cell)):
        return ""
    is_column = game.gravity and cell < len(game.rules.stacks)
    advice = "pos.moves, which are cells and not columns" if is_column else "the legal moves"
    return f"cell {cell} {why_illegal(game, cells, int(cell))}; choose among {advice}"


def scorer(function: Callable[..., Any], values: dict[str, Any]) -> Callable[..., int]:
    """A utility, with its scores as the integers that the search compares."""
    return partial(_scaled_score, function, values, modules_of(function))


def _scaled_score(function: Any, values: dict[str, Any], modules: Modules, *inputs: Any) -> int:
    if modules.is_hidden:
        IMPORTS.show(modules)
    try:
        score = function(*inputs, **values)
    except TooSlow:
        raise
    except BaseException as error:
        raise Fault("error", describe_error(error)) from None
    if isinstance(score, numbers.Integral | np.bool_):
        scaled: float = int(score) * PLUG_IN_SCALE
    else:
        scaled = float(score) * PLUG_IN_SCALE if isinstance(score, numbers.Real) else math.nan
    if not abs(scaled) <= MAX_SCORE:
        limit = MAX_SCORE // PLUG_IN_SCALE
        raise Fault(
            "error",
            f"{function.__name__} scored {_one_line(shorten, score)}: a score must be a finite "
            f"number within ±{limit:,}. The search finds wins by itself",
        )
    return round(scaled)


def describe_answer(answer: Any, limit: int = 80) -> str:
    """In one line, and without the address in a default repr, which differs from run to run."""
    return re.sub(" at 0x[0-9a-fA-F]+", "", _one_line(partial(shorten, limit=limit), answer))


def describe_error(error: BaseException) -> str:
    """An exception in one line, with the place in the user's code."""
    text = f"{type(error).__name__}: {_one_line(str, error)}".removesuffix(": ")[:MAX_DETAIL]
    frames = [
        (Path(frame.f_code.co_filename), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not Path(frame.f_code.co_filename).is_relative_to(_PACKAGE)
    ]
    if not frames or isinstance(error, SyntaxError):  # which names its own place
        return text
    file, line = [frame for frame in frames if frame[0] == frames[0][0]][-1]
    return f"{text} ({file.name}, line {line})"


def describe_load_error(error: BaseException) -> str:
    """A file that asks for input, opens a window or exits was written to be run."""
    if isinstance(error, EOFError | SystemExit) or type(error).__name__ == "TclError":
        return f"{describe_error(error)}. It seems that {STARTS_A_GAME}: {PYTHON_GUARD}"
    return describe_error(error)


def _one_line(show: Callable[[Any], str], value: Any) -> str:
    try:
        return " ".join(show(value).split()).encode(errors="replace").decode()
    except BaseException:
        return f"a {type(value).__name__}"
