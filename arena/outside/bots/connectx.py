"""The `connectx` step: a submission to Kaggle's ConnectX, called as Kaggle calls it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from arena.engine.plan import Session
from arena.engine.watch import LONG_LOAD_SECONDS
from arena.errors import FAILS_TO_LOAD, ArenaError, Fault
from arena.game.board import Game
from arena.game.notation import has_numbered_columns
from arena.game.position import replay
from arena.outside import chance
from arena.outside.bots import Bot, FileReference, Implied, TryOut, folder_of, is_called_by_name
from arena.outside.bots.kaggle import kaggle_problems
from arena.outside.plugins.answers import describe_answer, describe_error
from arena.outside.plugins.code import FileCode, Source, run_afresh
from arena.outside.plugins.imports import IMPORTS
from arena.players.parameters import Setting, text
from arena.players.player import Seat, Term
from arena.support.notices import notice, notice_once
from arena.support.paths import locate
from arena.support.streams import silenced

# Kaggle's own settings. An agent is shown them, but it is arena's move timeout that applies.
OVERAGE_SECONDS = 60
CONFIGURATION = {
    "episodeSteps": 1000,
    "actTimeout": 2,
    "runTimeout": 1200,
    "agentTimeout": OVERAGE_SECONDS,
    "timeout": 2,
}
_DIGITS = bytes.maketrans(b".XO", b"\0\1\2")


class Fields(dict[str, Any]):
    """Its keys are its attributes too."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(fields)
        self.__dict__ = self


class Submission:
    """One player's copy of the file."""

    def __init__(self, source: Source, name: str) -> None:
        module = run_afresh(replace(source, text=""))
        del module.__file__
        self._source, self._name, self._modules = source, name, module.__loader__.modules  # type: ignore[union-attr]
        self._globals, self._before = vars(module), dict(vars(module))
        self.run()

    def run(self) -> None:
        """Execute the file, and take the last callable that it binds, unless one is named."""
        IMPORTS.show(self._modules)
        self._globals.clear()
        self._globals.update(self._before)
        try:
            with silenced():
                exec(_compiled(self._source), self._globals)
        except BaseException as error:
            raise Fault("error", f"{FAILS_TO_LOAD}: {_describe(error)}") from None
        found = [v for key, v in self._globals.items() if callable(v) and self._name in ("", key)]
        if not found:
            raise Fault("error", f"{FAILS_TO_LOAD}: it defines no function {self._name}".strip())
        self.agent: Callable[..., Any] = found[-1]

    def act(self, observation: Fields, configuration: Fields) -> Any:
        IMPORTS.show(self._modules)
        wanted = getattr(getattr(self.agent, "__code__", None), "co_argcount", 2)
        try:
            with silenced():
                return self.agent(*(observation, configuration)[:wanted])
        except BaseException as error:
            raise Fault("error", _describe(error)) from None


@lru_cache(maxsize=256)
def _compiled(source: Source) -> Any:
    return compile(source.text, source.path, "exec", dont_inherit=True)


def _describe(error: BaseException) -> str:
    if isinstance(error, NameError) and error.name == "__file__":
        return f"{describe_error(error)}. Kaggle gives a submission no __file__ either"
    return describe_error(error)


_submission = lru_cache(maxsize=1024)(lambda source, name, owner: Submission(source, name))


@dataclass(frozen=True)
class AgentCode(FileCode):
    def load(self, owner: str = "") -> Any:
        return _submission(self.source, self.name, owner).agent


class KaggleSession:
    """Kaggle runs the file afresh for each game, and shows the agent the whole board each move."""

    def __init__(self, code: AgentCode, seat: Seat) -> None:
        self._game, self._watch, self._path = seat.game, seat.watch, code.path
        with self._watch.extra_time(LONG_LOAD_SECONDS):
            self._submission = _submission(code.source, code.name, seat.owner)
        self._has_moved = True  # in this game
        (rows, columns), k = seat.game.shape, seat.game.k
        board = {"rows": rows, "columns": columns, "inarow": k}
        self._settings = CONFIGURATION | board | {"__raw_path__": str(code.path)}

    def new_game(self) -> None:
        with self._watch.extra_time(LONG_LOAD_SECONDS):
            self._submission.run()
        self._has_moved = False

    def play(self, cells: str, moves: list[int]) -> list[int]:
        if not self._has_moved and len(moves) >= 2:
            self._show_first_step(moves)
        self._has_moved = True
        return [_cell(self._game, cells, self._act(cells, len(moves)), self._path)]

    def _show_first_step(self, moves: list[int]) -> None:
        """An opening has passed over it, and many an agent sets itself up there."""
        first = replay(self._game.position(), moves[: len(moves) % 2])[-1]
        with self._watch.extra_time(CONFIGURATION["actTimeout"]), chance.aside():
            self._act(first.cells, first.ply)

    def _act(self, cells: str, ply: int) -> Any:
        marks = list(cells.encode().translate(_DIGITS))
        seen = Fields(remainingOverageTime=OVERAGE_SECONDS, step=ply, board=marks, mark=1 + ply % 2)
        return self._submission.act(seen, Fields(**self._settings))


class ConnectX(Bot):
    """The file travels as `code`, as a plug-in does."""

    may_draw = True
    suffixes = (".py",)

    def session(self, term: Term, seat: Seat) -> Session:
        self.check(term, [seat.game])
        assert isinstance(self.code, AgentCode)
        return KaggleSession(self.code, seat)

    def recognise(self, reference: FileReference) -> Implied | None:
        file, name, _, source, keywords = reference
        if not source or "." in name or "board_in" in keywords or not is_agent(source, name):
            return None
        return Implied([file], {"agent": name} if name else {})

    def completed(self, term: Term, try_out: TryOut) -> Term:
        source = Source.read(locate(folder_of(term), term.arguments["file"]))
        code = AgentCode(source, term.arguments.get("agent", ""))
        term = replace(term, definition=replace(self, code=code))
        if not is_called_by_name(term):
            notice(f"{term.label} is read as {term}")
        for problem in kaggle_problems(source):
            notice(f"On Kaggle, {source.path.name} can fail: {problem}.")
        return term

    def check(self, term: Term, games: Sequence[Game]) -> None:
        if not self.code:
            raise ArenaError(f"give {term} as a spec, in quotes, so that its file is read")
        for game in games:
            if not has_numbered_columns(game):
                needs = "needs a flat board with gravity, such as -b connect4"
                name = term.arguments["file"]
                raise ArenaError(f"{name} is a ConnectX agent, which {needs}: not {game}")

    def files(self, term: Term) -> Iterator[str]:
        yield term.arguments["file"]

    def sources(self, term: Term) -> dict[str, str]:
        return {Path(term.arguments["file"]).name: self.code.fingerprint} if self.code else {}

    def as_typed(self, term: Term) -> Term:
        return term if is_called_by_name(term) else replace(term, arguments={})


connectx = ConnectX(
    "connectx",
    "What a Kaggle ConnectX agent plays.",
    parameters={
        "file": Setting(text, required=True, positional=True),
        "agent": Setting(text),
        "cwd": Setting(text),
    },
)


_KAGGLES_WORDS = re.compile(r"""\bobs(ervation)?\b|\binarow\b|\.(mark|columns)\b|["']mark["']""")


def is_agent(source: Source, name: str = "") -> bool:
    """Does that function, or else any, take an observation and read a board from it?

    A game's own object may have a board too, so the file must have more of Kaggle's words.
    """
    if not _KAGGLES_WORDS.search(source.text):
        return False
    firsts = re.findall(rf"\bdef\s+{name or '[^(]+'}\s*\(\s*(?!self\b)(\w+)", source.text)
    reads = r"""(\.board\b|(\[|\.get\()\s*["']board["'])"""
    return any(re.search(rf"\b{first}{reads}", source.text) for first in firsts)


def _cell(game: Game, cells: str, answer: Any, path: Path) -> int:
    columns = game.shape[1]
    if isinstance(answer, np.integer):
        notice_once(f"{path.name} answers with a NumPy integer, which Kaggle rejects: use int().")
    if answer is None:
        problem = "is a return missing? Kaggle would play column 0 for it"
    elif isinstance(answer, bool) or not isinstance(answer, int | np.integer):
        problem = "a column is an int, on Kaggle too"
    elif not 0 <= answer < columns:
        problem = f"the columns of {game} are 0 to {columns - 1}"
    elif cells[answer] != ".":
        problem = "that column is full"
    else:
        return game.rules.landing(cells, int(answer))
    raise Fault("illegal", f"answered {describe_answer(answer)}: {problem}")
