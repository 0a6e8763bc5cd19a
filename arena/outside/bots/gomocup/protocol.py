"""One game of an engine. Cells are `x,y`, from 0 at the top left.

Each game has a process of its own, and so has any position that does not follow from the engine's
last move. That needs no optional command, and nothing carries over from one game to the next.
"""

import re
import time
from dataclasses import dataclass

from arena.errors import Fault, shorten
from arena.game.board import Game
from arena.outside.bots.gomocup.pipe import MOST_QUOTED, Pipe
from arena.outside.bots.process import START_SECONDS, Process

NO_TIME_LIMIT = 2**31 - 1  # in milliseconds. The protocol's 0 leaves some engines no time at all.
# An engine may drop a command that comes just after its answer. So arena pauses, and for longer
# each time that one has been dropped.
FIRST_PAUSE, PAUSE_GROWTH, LONGEST_PAUSE = 0.001, 5, 0.25

_MOVE = re.compile(r"(SUGGEST\s+)?(-?\d{1,9})\s*,\s*(-?\d{1,9})(?![\d.])", re.IGNORECASE)
_CHATTER = "MESSAGE", "DEBUG", "UNKNOWN", "OK"
_pauses: dict[Process, float] = {}


@dataclass(frozen=True)
class Allowance:
    """For each move."""

    seconds: float  # that the engine is told of
    nodes: int | None
    timeout: float  # after which it forfeits
    memory: int  # in bytes

    def commands(self) -> list[str]:
        values = {
            "timeout_turn": min(max(1, round(1000 * self.seconds)), NO_TIME_LIMIT),
            "timeout_match": NO_TIME_LIMIT,
            "time_left": NO_TIME_LIMIT,
            "max_memory": self.memory,
            "rule": 0,  # five or more in a row win
        }
        values |= {"max_node": self.nodes} if self.nodes else {}
        return [f"INFO {key} {value}" for key, value in values.items()]


class Conversation:
    def __init__(self, process: Process, game: Game, allowance: Allowance) -> None:
        self._process, self._game, self._allowance = process, game, allowance
        self._pipe = Pipe(process)
        self._known: list[int] | None = None  # the moves on its board, while that is certain
        self._answered_at = 0.0

    def can_go_on(self, game: Game, moves: list[int]) -> bool:
        return self._process.is_running and game == self._game and moves[:-1] == self._known

    def first_move(self, moves: list[int]) -> int:
        self._start()
        self._pipe.send(*self._allowance.commands(), *self._board(moves))
        return self._await_move(moves, self._allowance.timeout + START_SECONDS, turn=None)

    def next_move(self, moves: list[int]) -> int:
        pause = _pauses.get(self._process, FIRST_PAUSE)
        time.sleep(max(0, self._answered_at + pause - time.monotonic()))
        self._pipe.send(turn := f"TURN {self._point(moves[-1])}")
        return self._await_move(moves, self._allowance.timeout, turn)

    def end(self, is_polite: bool) -> None:
        self._pipe.close("END" if is_polite else "")

    def _start(self) -> None:
        rows, columns = self._game.shape
        command = f"START {rows}" if rows == columns else f"RECTSTART {columns},{rows}"
        self._pipe.send(command)
        unknown = ""
        for line in self._pipe.lines(self._allowance.timeout + START_SECONDS):
            word = (line or "").upper()
            if word.startswith("OK"):
                return
            if word.startswith("UNKNOWN"):  # which may be its whole answer, or only chatter
                unknown = line or ""
            if word.startswith("ERROR") or (line is None and unknown):
                raise Fault("error", f"answered {command} with {_quoted(line or unknown)}")

    def _board(self, moves: list[int]) -> list[str]:
        """In the order played, which some engines need. Its own marks are 1, and the others 2."""
        if not moves:
            return ["BEGIN"]
        owners = (1 + (len(moves) - ply) % 2 for ply in range(len(moves)))
        marks = [f"{self._point(cell)},{owner}" for cell, owner in zip(moves, owners, strict=True)]
        return ["BOARD", *marks, "DONE"]

    def _await_move(self, moves: list[int], timeout: float, turn: str | None) -> int:
        """`turn` is the command that asked for it, unless this is its first."""
        self._known, remark, was_sent_twice = None, "", False
        due = time.monotonic() + (0 if self._allowance.nodes else self._allowance.seconds)
        for line in self._pipe.lines(timeout):
            if line and (answer := _MOVE.match(line)):
                cell = self._take(answer, moves)
                # If it had the first of the two after all, its board is now wrong.
                self._known = None if was_sent_twice else [*moves, cell]
                return cell
            if line and not line.upper().startswith(_CHATTER):
                # Before its first move, an ERROR may be only about an INFO.
                if turn and _is_error(line) and not _is_about_a_command(line):
                    raise _fault_for(line)
                remark = line
            if line is None and time.monotonic() > due:  # it is waiting, and not thinking
                if turn and not was_sent_twice and (not remark or _is_about_a_command(remark)):
                    self._send_again(turn)
                    remark, was_sent_twice = "", True
                elif remark:
                    raise _fault_for(remark)
        raise AssertionError("the lines end only with a Fault")

    def _send_again(self, turn: str) -> None:
        pause = _pauses.get(self._process, FIRST_PAUSE)
        _pauses[self._process] = min(PAUSE_GROWTH * pause, LONGEST_PAUSE)
        self._pipe.send(turn)

    def _take(self, answer: re.Match[str], moves: list[int]) -> int:
        (rows, columns), x, y = self._game.shape, int(answer[2]), int(answer[3])
        cell, said = y * columns + x, f"answered {_quoted(answer.string)}"
        if not (0 <= x < columns and 0 <= y < rows):
            raise Fault("illegal", f"{said}, which is off the board")
        if cell in moves:
            raise Fault("illegal", f"{said}, which is {self._game.cell_name(cell)} and is taken")
        if answer[1]:  # it only suggests the move, and waits to be told that it is made
            self._pipe.send(f"PLAY {x},{y}")
            next(line for line in self._pipe.lines(self._allowance.timeout) if _ends_play(line))
        self._answered_at = time.monotonic()
        return cell

    def _point(self, cell: int) -> str:
        y, x = divmod(cell, self._game.shape[1])
        return f"{x},{y}"


def _is_error(line: str) -> bool:
    return line.upper().startswith("ERROR")


def _is_about_a_command(line: str) -> bool:
    """An engine that has dropped the first word of a command does not know the rest."""
    return "unknown command" in line.lower()


def _ends_play(line: str | None) -> bool:
    """PLAY is answered with the same move, or by some engines not at all."""
    return line is None or bool(_MOVE.match(line))


def _fault_for(line: str) -> Fault:
    if _is_error(line):
        return Fault("error", f"answered {_quoted(line)}")
    return Fault("illegal", f"answered {_quoted(line)}, which is no move such as 7,7")


def _quoted(line: str) -> str:
    return shorten(line, MOST_QUOTED)
