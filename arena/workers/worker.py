"""Do a call on this thread, or, if it runs users' code, in a child that this thread supervises."""

import _thread
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from arena.engine.functions import load_functions
from arena.engine.watch import Activity, Watch
from arena.errors import Fault, RunFailed, Stopped, describe_exit
from arena.game.board import Game
from arena.outside.prelude import first_steps
from arena.outside.reads import files_read
from arena.players.book import Book
from arena.players.engines import Contestant, Engines, functions_for
from arena.players.player import Player
from arena.workers.limits import Limits
from arena.workers.output import Output
from arena.workers.supervised import Child, new_child

T = TypeVar("T")

MAX_OUTPUT_PER_MOVE = 8 * 2**20
STOP_SECONDS = 0.3
MAX_CHILDREN = 8  # for each worker


class Killed(Exception):
    """The child died, or had to be killed, during an activity."""

    def __init__(
        self, fault: Fault, during: Activity, in_doubt: bool = False, is_certain: bool = False
    ) -> None:
        super().__init__(str(fault))
        self.fault, self.during = fault, during
        # With nobody thinking, a thread that some other player left behind may be to blame.
        self.in_doubt = in_doubt or not during.is_running
        self.is_certain = is_certain  # that the opponent's threads or memory had no part in it


class _Done(NamedTuple):
    result: Any
    book_use: Counter[str]
    files_read: set[Path]
    has_threads: bool  # that users' code has left running


class Worker:
    """It has a child for each board, so that one board's games never feed another's state."""

    def __init__(self, limits: Limits, output: Output | None = None) -> None:
        self.limits, self.watch = limits, Watch()
        self.book: Path | None = None
        self.memory = 0  # its share of the default, in bytes
        self.most_children = MAX_CHILDREN
        self.book_use, self.files_read = Counter[str](), set[Path]()
        self.kept_apart = set[tuple[str, str]]()  # pairings whose players cannot share a process
        self._children: dict[Game | None, Child] = {}
        self._with_threads: dict[Game | None, set[str]] = {}  # the code that may have left them
        self._hosts: dict[tuple[Game, str], Worker] = {}  # of the players that are apart just now
        self._hash_seed = 0
        self._in_use = threading.RLock()  # so that no other thread closes a child's files mid-call
        self._output = output or Output()

    def close(self) -> None:
        with self._in_use:
            self.hosts_for([])
            for game in list(self._children):
                self._end(game)

    @contextmanager
    def afresh(self, hash_seed: int = 0) -> Iterator[None]:
        """Meanwhile calls go to new children, which no later call will meet."""
        self.close()
        self._hash_seed = hash_seed
        try:
            yield
        finally:
            self._hash_seed = 0
            self.close()

    def hosts_for(self, guests: Sequence[tuple[Game, str]]) -> list["Worker"]:
        """A worker each, for these players on their board. Those of any others are closed."""
        for guest in self._hosts.keys() - guests:
            self._hosts.pop(guest).close()
        for guest in set(guests) - self._hosts.keys():
            self._hosts[guest] = host = Worker(self.limits, self._output)
            host.watch = self.watch  # so that a stop reaches it
        if guests:
            self._end_threads_unless_of(set())
        return [self._hosts[guest] for guest in guests]

    def has_threads(self, game: Game) -> bool:
        """Did the last call on this board leave some running?"""
        return game in self._with_threads

    def call(
        self,
        game: Game | None,
        players: Sequence[Contestant],
        function: Callable[..., T],
        *arguments: Any,
    ) -> T:
        """`function(engines, *arguments)`, in a child if one of the players has users' code."""
        task, code = (self.book, function, arguments), _fingerprints(players)
        self.hosts_for([])
        self._end_threads_unless_of(code)
        if any(player.has_users_code for player in players):
            load_functions(functions_for(players))  # so that each new child has them from the host
            done = self.call_in_child(_with_engines, *task, game=game)
            if done.has_threads:
                self._with_threads[game] = code
        else:
            done = _with_engines(self.watch, *task)
        self.book_use += done.book_use
        self.files_read |= done.files_read
        return cast(T, done.result)

    def _end_threads_unless_of(self, code: set[str]) -> None:
        for game in [game for game, theirs in self._with_threads.items() if theirs != code]:
            self._end(game)

    def _end(self, game: Game | None) -> None:
        self._with_threads.pop(game, None)
        self._children.pop(game).end()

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
            if len(self._children) >= self.most_children:
                newest = next(reversed(self._children))  # as boards take turns in a circle
                self._end(newest)
            self._children[game] = new_child(self.limits, self._hash_seed)
        child = self._children[game]
        try:
            result, error = self._supervise(child, function, arguments)
        except BaseException:
            self._end(game)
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
                if now - since > self.limits.move_timeout + grace:
                    detail = f"gave no answer in {self.limits.move_timeout:g} s"
                    fault = Fault("timeout", detail, stalled=True)
                    raise Killed(fault, seen, is_certain=child.has_one_thread())
                if printed > MAX_OUTPUT_PER_MOVE:
                    detail = f"printed over {MAX_OUTPUT_PER_MOVE >> 20} MB in one move"
                    raise Killed(Fault("error", detail, stalled=True), seen)
                if child.uses_over(self.limits.bytes, now):
                    detail = f"used over {self.limits.gigabytes:g} GB of memory (--memory-limit)"
                    # The players of an earlier call may have filled it.
                    raise Killed(Fault("crash", detail, stalled=True), seen, not child.is_fresh)
        self._relay(child)
        raise Killed(Fault("crash", describe_exit(child.end())), child.watch.activity())

    def _relay(self, child: Child) -> int:
        """Pass on what the child printed, and give the number of bytes."""
        self._output.show(printed := child.printed())
        return len(printed)


def _fingerprints(players: Sequence[Contestant]) -> set[str]:
    """Of their plug-ins, functions and agents."""
    terms = (term for player in players if isinstance(player, Player) for term in player.walk())
    return {term.definition.code.fingerprint for term in terms if term.definition.code}


def _with_engines(watch: Watch, path: Path | None, function: Any, arguments: Any) -> _Done:
    with closing(Book(path)) if path else nullcontext() as book:
        result = function(Engines(watch, book, first_steps), *arguments)
        return _Done(result, book.use if book else Counter(), files_read(), _thread._count() > 0)
