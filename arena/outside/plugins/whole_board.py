"""A user's function of the whole board as a search's utility: compiled, if that can be trusted."""

import math
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from arena.engine.evaluation import MAX_SCORE, PLUG_IN_SCALE, Evaluation
from arena.engine.functions import PYTHON_UTILITY, utility_compiler
from arena.engine.plan import BoardScorer, StepPlan, Trait
from arena.errors import Fault
from arena.game.board import Game
from arena.game.position import Position, sample_positions
from arena.outside.plugins import answers
from arena.outside.plugins.portable.call import Call, Inputs
from arena.outside.plugins.portable.gathering import Unportable
from arena.outside.plugins.portable.translation import translated
from arena.outside.plugins.portable.weights import packed
from arena.players.evaluation.built_in import ordering_by_lines
from arena.players.evaluation.utility import Utility
from arena.players.player import Seat, Term
from arena.support.notices import notice
from arena.support.streams import silenced
from arena.support.watchdog import TooSlow, Watchdog

TEST_POSITIONS = 40
TEST_SECONDS = 0.2  # for Python in one of those. Compiled code that hangs cannot be interrupted.
MOST_REMEMBERED = 256
RUNS_AS_PYTHON = "runs as Python, which is far slower,"

Score = Callable[[Any, Any], int]  # of the cells and the lines

# The machine code, or None, by all that it depends on.
_compiled: dict[tuple[Any, ...], Any] = {}


class WholeBoard(Utility):
    def call(self, term: Term, game: Game, owner: str | None = None) -> Call:
        """With the owner's own copy of the function. With none, that is only to be read."""
        raise NotImplementedError

    def version(self, term: Term) -> str:
        """It changes if the function does, though it stays the same object."""
        return ""

    def functions_of(self, term: Term) -> list[str]:
        return [PYTHON_UTILITY]

    def guide(self, search: StepPlan, term: Term, seat: Seat) -> StepPlan:
        """The search has no traits left, and so no book: arena cannot see all that this reads."""
        game = seat.game

        @cache
        def in_python(side: int) -> Score:
            return _in_python(self.call(term, game, seat.owner), side)

        code, weights = _machine_code(self.call(term, game), self.version(term), seat, in_python)
        # With machine code, Python is seldom needed, and to load a copy of the file takes time.
        later: Score = lambda cells, lines: in_python(seat.side)(cells, lines)  # noqa: E731
        scorer = BoardScorer(later if code else in_python(seat.side), code, weights)
        search = replace(search, evaluation=Evaluation.of(game), ordering=ordering_by_lines(game))
        return replace(search, traits=Trait.NONE, is_watched=True, board_scorer=scorer)


def _in_python(call: Call, side: int) -> Score:
    score, make = answers.scorer(call.function, dict(call.keywords)), call.inputs.maker(side)
    if call.inputs == Inputs():
        return score
    return lambda cells, lines: score(*make(cells.tolist(), lines))


def _machine_code(
    call: Call, version: str, seat: Seat, in_python: Callable[[int], Score]
) -> tuple[Any, Any]:
    """It is None if the function has to run as Python. The weights are for it to read."""
    try:
        layout, weights = packed(call)
    except Unportable as why:
        _say_why(call.function.__name__, str(why))
        return None, np.zeros(1)
    key = call.function, version, call.inputs, layout, seat.game
    if key not in _compiled:
        if len(_compiled) >= MOST_REMEMBERED:
            del _compiled[next(iter(_compiled))]
        try:
            with seat.watch.paused():
                code = utility_compiler().compile_utility(
                    *translated(call.function, call.inputs, layout)
                )
            if isinstance(code, str):
                raise Unportable(f"Numba cannot compile {code}: try plain loops and lists there")
            _test(code.score, weights, in_python, seat.game)
        except Unportable as why:
            _say_why(call.function.__name__, str(why))
            code = None
        _compiled[key] = code
    return _compiled[key], weights


@lru_cache(maxsize=MOST_REMEMBERED)
def _say_why(name: str, why: str) -> None:
    notice(f"{name} {RUNS_AS_PYTHON} because {why}.")


def _test(
    compiled: Callable[..., float], weights: Any, in_python: Callable[[int], Score], game: Game
) -> None:
    """Numba's lists, numbers and text are not quite Python's, so see that the scores agree."""
    lines = _read_only(game.lines)
    with closing(Watchdog()) as watchdog, silenced():
        for number, position in enumerate(sample_positions(game, TEST_POSITIONS)):
            cells, side = _read_only(signs(position, number % 2)), number % 2
            expected = found = math.nan
            try:
                with suppress(Fault), watchdog.allowing(TEST_SECONDS):
                    expected = in_python(side)(cells, lines)
            except TooSlow:
                return
            with suppress(Exception):
                found = PLUG_IN_SCALE * compiled(cells, lines, side, weights)
            # Where it fails, the search asks Python. A sum in another order may round otherwise.
            if abs(found) <= MAX_SCORE and not abs(found - expected) <= 1:
                raise Unportable(f"compiled, it gives another score in {position.cells}")


def signs(position: Position, side: int) -> list[int]:
    """The cells as a board utility sees them."""
    sign = {"XO"[side]: 1, "OX"[side]: -1, ".": 0}
    return [sign[mark] for mark in position.cells]


def _read_only(numbers: Any) -> Any:
    array = np.array(numbers, np.int64)
    array.flags.writeable = False
    return array
