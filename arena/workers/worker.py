"""Do a call on this thread, or, if it runs users' code, in a child that this thread supervises."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from arena.engine.functions import load_functions
from arena.engine.watch import Activity, Watch
from arena.errors import Fault, RunFailed, Stopped, describe_exit
from arena.game.board import Game
from arena.players.book import Book
from arena.players.engines import Contestant, Engines, functions_for
from arena.workers.output import Output
from arena.workers.supervised import Child, new_child

T = TypeVar("T")

DEFAULT_MOVE_TIMEOUT = 10.0
MAX_MEMORY_BYTES = 2 * 2**30
MAX_OUTPUT_PER_MOVE = 8 * 2**20
STOP_SECONDS = 0.3
MAX_CHILDREN = 8  # for each worker


class Killed(Exception):
    """The child died, or had to be killed, during an activity."""

    def __init__(self, fault: Fault, during: Activity, in_doubt: bool = False) -> None:
        super().__init__(str(fault))
        self.fault, self.during = fault, during
        # With nobody thinking, a thread that some other player left behind may be to blame.
        self.in_doubt = in_doubt or not during.is_running


class Worker:
    """It has a child for each board, so that one board's games never feed another's state."""

    def __init__(self, move_timeout: float, output: Output | None = None) -> None:
        self.move_timeout, self.watch = move_timeout, Watch()
        self.book: Path | None = None
        self.memory = 0  # its share of the default, in bytes
        self.book_use = Counter[str]()
        self._children: dict[Game | None, Child] = {}
        self._in_use = threading.RLock()  # so that no other thread closes a child's files mid-call
        self._output = output or Output()

    def close(self) -> None:
        with self._in_use:
            while self._children:
                self._children.popitem()[1].end()

    def call(
        self,
        game: Game | None,
        players: Sequence[Contestant],
        function: Callable[..., T],
        *arguments: Any,
    ) -> T:
        """`function(engines, *arguments)`, in a child if one of the players has users' code."""
        task = self.book, function, arguments
        if any(player.has_users_code for player in players):
            load_functions(functions_for(players))  # so that each new child has them from the host
            result, use = self.call_in_child(_with_engines, *task, game=game)
        else:
            result, use = _with_engines(self.watch, *task)
        self.book_use += use
        return cast(T, result)

    def call_in_child(
        self, function: Callable[..., T], *arguments: Any, game: Game | None = None
    ) -> T:
        """`function(watch, *arguments)`. This may raise Killed or Stopped."""
        with self._in_use:
            try:
                return self._call_child(game, function, arguments)
            except Killed as killed:
                if not killed.in_doubt:
                    raise
            try:
                return self._call_child(game, function, arguments)
            except Killed as killed:
                if not killed.during.calls:
                    raise RunFailed(f"a worker's process {killed.fault}") from None
                raise

    def _call_child(self, game: Game | None, function: Callable[..., T], arguments: Any) -> T:
        if game not in self._children:
            if len(self._children) == MAX_CHILDREN:
                self._children.popitem()[1].end()  # the newest, as boards take turns in a circle
            self._children[game] = new_child()
        child = self._children[game]
        try:
            result, error = self._supervise(child, function, arguments)
        except BaseException:
            self._children.pop(game).end()
            raise
        child.is_fresh = False
        if error:
            raise error
        return cast(T, result)

    def _supervise(self, child: Child, *call: Any) -> Any:
        """Wait for the child's reply, and raise Killed or Stopped if there will be none."""
        child.watch.start_task()
        calls, since, grace, printed, stop_by = -1, 0.0, 0, 0, None
        with suppress(EOFError, OSError):
            child.calls.send(call)
            while True:
                has_replied = child.wait()
                # Judge from a copy: by the time that it is killed, the opponent may be thinking.
                now, seen = time.monotonic(), child.watch.activity()
                if seen.calls != calls or not seen.is_running:
                    calls, since, grace, printed = seen.calls, now, 0, 0
                grace = max(grace, seen.grace)
                printed += self._relay(child)
                if has_replied:
                    return child.calls.recv()
                self.watch.follow(child.watch)
                # A move that has been long already gets no more time to end.
                if self.watch.is_stopped and now > (stop_by := stop_by or since + STOP_SECONDS):
                    raise Stopped
                if now - since > self.move_timeout + grace:
                    detail = f"gave no answer in {self.move_timeout:g} s"
                    raise Killed(Fault("timeout", detail, stalled=True), seen)
                if printed > MAX_OUTPUT_PER_MOVE:
                    detail = f"printed over {MAX_OUTPUT_PER_MOVE >> 20} MB in one move"
                    raise Killed(Fault("error", detail, stalled=True), seen)
                if child.uses_over(MAX_MEMORY_BYTES, now):
                    detail = f"used over {MAX_MEMORY_BYTES / 2**30:g} GB of memory"
                    # The players of an earlier call may have filled it.
                    raise Killed(Fault("crash", detail, stalled=True), seen, not child.is_fresh)
        self._relay(child)
        raise Killed(Fault("crash", describe_exit(child.end())), child.watch.activity())

    def _relay(self, child: Child) -> int:
        """Pass on what the child printed, and give the number of bytes."""
        self._output.show(printed := child.printed())
        return len(printed)


def _with_engines(watch: Watch, path: Path | None, function: Any, arguments: Any) -> Any:
    with closing(Book(path)) if path else nullcontext() as book:
        return function(Engines(watch, book), *arguments), book.use if book else Counter()
