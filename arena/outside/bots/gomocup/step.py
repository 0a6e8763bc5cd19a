"""The `gomocup` step."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.engine.plan import Session
from arena.errors import ArenaError, Fault
from arena.game.board import Game
from arena.outside.bots import Bot, folder_of
from arena.outside.bots.gomocup.pipe import EXIT_SECONDS
from arena.outside.bots.gomocup.protocol import Allowance, Conversation
from arena.outside.bots.process import START_SECONDS, Process
from arena.outside.bots.program import Program
from arena.players.parameters import Setting, text
from arena.players.player import Seat, Term
from arena.players.steps import MAX_SECONDS, takes_nodes, takes_seconds
from arena.support.paths import is_file

DEFAULT_SECONDS = 0.1
UNSUPERVISED_TIMEOUT = 10.0  # as when Player.choices asks it
MEMORY = 128 * 2**20  # that it is told it may use. Each game's start takes longer with more.

_conversations: dict[Process, Conversation] = {}  # a game may go on in another session


class GomocupSession:
    def __init__(
        self, process: Process, seat: Seat, seconds: float | None, nodes: int | None
    ) -> None:
        self._process, self._game, self._watch = process, seat.game, seat.watch
        timeout = min(seat.watch.move_timeout or UNSUPERVISED_TIMEOUT, MAX_SECONDS)
        memory = min(MEMORY, (seat.watch.memory_limit or 2 * MEMORY) // 2)
        if nodes and not seconds:
            self._allowance = Allowance(timeout, nodes, 2 * timeout, memory)
        else:
            seconds = seconds or DEFAULT_SECONDS
            self._allowance = Allowance(seconds, nodes, seconds + timeout, memory)
        # The conversation keeps the time, so as to quote the engine. The supervisor must wait.
        self._grace = math.ceil(2 * (self._allowance.timeout + START_SECONDS + EXIT_SECONDS))

    def new_game(self) -> None:
        with self._watch.extra_time(self._grace):
            self._end()

    def play(self, cells: str, moves: list[int]) -> list[int]:
        going = _conversations.get(self._process)
        with self._watch.extra_time(self._grace):
            try:
                if going and going.can_go_on(self._game, moves):
                    return [going.next_move(moves)]
                self._end()
                new = Conversation(self._process, self._game, self._allowance)
                _conversations[self._process] = new
                return [new.first_move(moves)]
            except Fault:
                self._end(is_polite=False)
                raise

    def _end(self, is_polite: bool = True) -> None:
        if conversation := _conversations.pop(self._process, None):
            conversation.end(is_polite)


class Gomocup(Program):
    def bind(self, values: tuple[Any, ...], arguments: Mapping[str, Any]) -> Term:
        """Its command is checked later, since only its folder tells a path from a command."""
        return Bot.bind(self, values, arguments)

    def session(self, term: Term, seat: Seat) -> Session:
        self.check(term, [seat.game])
        command, budget = self.command(term), [term.arguments.get(n) for n in ("seconds", "nodes")]
        # An engine looks for its own files in the folder in which it is started.
        folder = Path(command[0]).parent if len(command) == 1 else folder_of(term).resolve()
        process = Process(command, str(folder), f"{seat.owner} {budget}")
        return GomocupSession(process, seat, *budget)

    def check(self, term: Term, games: Sequence[Game]) -> None:
        for game in games:
            if len(game.shape) != 2 or game.k != 5 or game.gravity:
                raise ArenaError(
                    f"{self.title(term)} is a Gomocup engine, which needs a flat board with five "
                    f"in a row and no gravity, such as -b gomoku or -b 20x20k5: not {game}"
                )
        super().check(term, games)

    def words(self, arguments: Mapping[str, Any]) -> list[str]:
        """An engine's path alone needs no quotes, and no ./ before it."""
        path, has_placeholders = arguments["command"], arguments.keys() - self.parameters.keys()
        if is_file(Path(arguments.get("cwd", ""), path)) and not has_placeholders:
            return [path if Path(path).is_absolute() else f"./{path}"]
        return super().words(arguments)

    def goes_by_the_clock(self, term: Term) -> bool:
        """Even one that counts nodes is told a time, and may remember its earlier searches."""
        return True


gomocup = Gomocup(
    "gomocup",
    "What an engine that speaks the Gomocup protocol plays.",
    parameters={
        "command": Setting(text, required=True, positional=True),
        "seconds": Setting(takes_seconds),
        "nodes": Setting(takes_nodes),
        "cwd": Setting(text),
    },
)
