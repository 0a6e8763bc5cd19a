"""The `program` step: a program that reads `BOARD POSITION`, and writes a line of cell numbers."""

import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from arena.engine.plan import Session
from arena.errors import ArenaError, Fault, shorten
from arena.game.board import Game
from arena.outside.bots import SOURCE_SUFFIXES, Bot, folder_of
from arena.outside.bots.process import Process
from arena.outside.plugins.answers import legal_cells
from arena.players.parameters import Setting, Tunable, text
from arena.players.player import Seat, Term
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
        _command_line(term.arguments)  # which refuses a bad one
        return term

    def session(self, term: Term, seat: Seat) -> Session:
        command = _executable(term), *_command_line(term.arguments)[1:]
        return LineSession(Process(command, str(folder_of(term)), seat.owner), seat)

    def check(self, term: Term, games: Sequence[Game]) -> None:
        _executable(term)

    def files(self, term: Term) -> Iterator[str]:
        for index, word in enumerate(_command_line(term.arguments)):
            if Path(word).suffix.lower() in SOURCE_SUFFIXES or (index == 0 and word[0] == "."):
                yield word

    def modules(self, term: Term) -> list[str]:
        return [word for word in _command_line(term.arguments) if re.fullmatch(r"\w[\w.]*", word)]


program = Program(
    "program",
    "What an outside program answers.",
    parameters={"command": Setting(text, required=True, positional=True), "cwd": Setting(text)},
)


def _executable(term: Term) -> str:
    """Its whole path, because Windows would not look for it from the program's folder."""
    name, cwd = _command_line(term.arguments)[0], folder_of(term)
    if not cwd.is_dir():
        raise ArenaError(f"the program's folder {cwd} does not exist")
    if found := shutil.which(name if Path(name).name == name else str(cwd.resolve() / name)):
        return str(Path(found).absolute())
    raise ArenaError(f"cannot run {name}: it is not found, or not executable. No shell is used")


def _read_cells(game: Game, cells: str, line: str) -> list[int]:
    words = line.replace(",", " ").split()
    if not all(re.fullmatch("-?[0-9]{1,9}", word) for word in words):
        raise Fault("illegal", f"answered {shorten(line)}: write only cell numbers")
    return legal_cells(game, cells, [int(word) for word in words])


def _command_line(arguments: Mapping[str, Any]) -> list[str]:
    """The command's words, with each {placeholder} filled in."""
    command = arguments["command"]
    values = {name: value for name, value in arguments.items() if name not in ("command", "cwd")}
    try:
        words = split_command(command)
    except ValueError as error:
        raise ArenaError(f"in the command {shorten(command)}: {str(error).lower()}") from None
    for name, value in values.items():
        if f"{{{name}}}" not in command:
            raise ArenaError(f"program was given {name}, but its command has no {{{name}}}")
        shown = str(value.default if isinstance(value, Tunable) else value)
        words = [word.replace(f"{{{name}}}", shown) for word in words]
    if "\0" in "".join(words) + arguments.get("cwd", "") or not any(words[:1]):
        raise ArenaError(f"{shorten(command)} is not a command")
    return words
