"""The `program` step: a program that reads `BOARD POSITION`, and writes a line of cell numbers."""

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from arena.engine.plan import Session
from arena.errors import ArenaError, Fault, shorten
from arena.game.board import Game
from arena.outside.bots import SOURCE_SUFFIXES, Bot, folder_of
from arena.outside.bots.process import Process
from arena.outside.mentions import is_interpreter, named_by_command, named_by_files
from arena.outside.plugins.answers import legal_cells
from arena.players.parameters import Setting, default_of, switch, text
from arena.players.player import Seat, Term
from arena.players.tables import entries
from arena.support.system import split_command


@dataclass(frozen=True)
class LineSession:
    """arena's own protocol, in which each question holds the whole position."""

    process: Process
    seat: Seat

    def new_game(self) -> None:
        """The program is told of none."""

    def play(self, cells: str, moves: list[int]) -> list[int]:
        game, watch = self.seat.game, self.seat.watch
        return self.process.ask(f"{game} {cells}", partial(_read_cells, game, cells), watch)


class Program(Bot):
    takes_any_keyword = True  # each fills a {placeholder} in the command

    def bind(self, values: tuple[Any, ...], arguments: Mapping[str, Any]) -> Term:
        term = super().bind(values, arguments)
        self.words(term.arguments)  # which refuses a bad command
        return term

    def session(self, term: Term, seat: Seat) -> Session:
        process = Process(self.command(term), str(folder_of(term).resolve()), seat.owner)
        return LineSession(process, seat)

    def check(self, term: Term, games: Sequence[Game]) -> None:
        self.command(term)

    def files(self, term: Term) -> Iterator[str]:
        for index, word in enumerate(self.words(term.arguments)):
            if Path(word).suffix.lower() in SOURCE_SUFFIXES or (index == 0 and word[0] == "."):
                yield word

    def own_files(self, term: Term) -> list[Path]:
        (executable, *rest), folder = self.command(term), folder_of(term)
        own = (
            [] if is_interpreter(Path(executable)) else named_by_files([Path(executable)], [folder])
        )
        return own + named_by_command(rest, folder)

    def inline_code(self, term: Term) -> str:
        words = self.words(term.arguments)
        return " ".join(code for flag, code in pairwise(words) if flag in ("-c", "-e", "-E"))

    def hides_its_draws(self, term: Term) -> bool:
        return not term.arguments.get("repeatable")

    def words(self, arguments: Mapping[str, Any]) -> list[str]:
        """Those of its command, with each {placeholder} filled in."""
        command = arguments["command"]
        values = {name: value for name, value in arguments.items() if name not in self.parameters}
        try:
            words = split_command(command)
        except ValueError as error:
            raise ArenaError(f"in the command {shorten(command)}: {str(error).lower()}") from None
        for name, value in values.items():
            if f"{{{name}}}" not in command:
                raise ArenaError(f"{self.name} was given {name}, but its command has no {{{name}}}")
            shown = ",".join(map(str, entries(default_of(value))))
            words = [word.replace(f"{{{name}}}", shown) for word in words]
        if "\0" in "".join(words) + arguments.get("cwd", "") or not any(words[:1]):
            raise ArenaError(f"{shorten(command)} is not a command")
        return words

    def command(self, term: Term) -> tuple[str, ...]:
        """With the executable's whole path, because Windows would not look in its folder."""
        (name, *rest), cwd = self.words(term.arguments), folder_of(term)
        if not cwd.is_dir():
            raise ArenaError(f"the program's folder {cwd} does not exist")
        if found := shutil.which(name if Path(name).name == name else str(cwd.resolve() / name)):
            return str(Path(found).absolute()), *rest
        raise ArenaError(f"cannot run {name}: it is not found, or not executable. No shell is used")


program = Program(
    "program",
    "What an outside program answers.",
    parameters={
        "command": Setting(text, required=True, positional=True),
        "cwd": Setting(text),
        "repeatable": Setting(switch),
    },
)


def _read_cells(game: Game, cells: str, line: str) -> list[int]:
    words = line.replace(",", " ").split()
    if not all(re.fullmatch("-?[0-9]{1,9}", word) for word in words):
        raise Fault("illegal", f"answered {shorten(line)}: write only cell numbers")
    return legal_cells(game, cells, [int(word) for word in words])
