"""Stop compiled work from outside, and see what it is doing."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, TypeVar

import numpy as np

from arena.errors import Stopped
from arena.kernel.records.state import Watched
from arena.support.threads import in_background

T = TypeVar("T")
POLL_SECONDS = 0.05
LOAD_SECONDS = 5  # on top of the move timeout, for a plug-in file and its imports
LONG_LOAD_SECONDS = 60  # for a Kaggle agent, as on Kaggle


class Activity(NamedTuple):
    """A worker's latest call into users' code."""

    calls: int  # how many it has made
    is_running: bool
    grace: int  # seconds that this call gets on top of the move timeout
    player: int
    side: int
    game: int
    moves: list[int]
    own_memory: int  # the bytes that arena itself holds, which are no player's

    @property
    def is_loading(self) -> bool:
        return self.grace in (LOAD_SECONDS, LONG_LOAD_SECONDS)


class Watch:
    """What a worker shares with whoever waits for it. Another process needs shared `memory`."""

    BYTES = Watched.dtype.itemsize

    def __init__(self, memory: Any = None) -> None:
        self.record: Any = np.ndarray((), Watched, memory or bytearray(self.BYTES))
        # What its supervisor, if it has one, allows a player: seconds for a move, and bytes.
        self.move_timeout: float | None = None
        self.memory_limit: int | None = None

    def stop(self) -> None:
        self.record["stop"] = 1

    @property
    def is_stopped(self) -> bool:
        return bool(self.record["stop"])

    def raise_if_stopped(self) -> None:
        if self.is_stopped:
            raise Stopped

    @property
    def progress(self) -> int:
        return int(self.record["progress"])

    @progress.setter
    def progress(self, done: int) -> None:
        self.record["progress"] = done

    @property
    def spare_cores(self) -> int:
        return int(self.record["spare_cores"])

    @spare_cores.setter
    def spare_cores(self, cores: int) -> None:
        self.record["spare_cores"] = cores

    @property
    def game_key(self) -> Any:
        """A live view of one number, the random key of the game. It is quick to read."""
        return self.record["key"].reshape(1).data

    def activity(self) -> Activity:
        seen = self.record.copy()
        calls = int(seen["calls"]), bool(seen["is_busy"]), int(seen["grace"])
        where = *divmod(int(seen["role"]), 2), int(seen["game"])
        moves = seen["history"][: seen["ply"]].tolist()
        return Activity(*calls, *where, moves, int(seen["memory"]))

    def start_task(self) -> None:
        self.record["progress"] = self.record["memory"] = self.record["key"] = 0

    def start_game(self, game: int) -> None:
        """Name the game that is lost if a player does not survive loading."""
        self.record["game"] = game

    def follow(self, child: "Watch") -> None:
        """Show a child's progress here, and pass on to it a stop and the spare cores."""
        self.progress, child.record["stop"] = child.progress, self.is_stopped
        child.spare_cores = self.spare_cores

    @contextmanager
    def extra_time(self, seconds: int) -> Iterator[None]:
        before = int(self.record["grace"])
        self.record["grace"] = max(before, seconds)
        try:
            yield
        finally:
            self.record["grace"] = before

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For arena's own work in the middle of a call, whose time is not the player's."""
        was_busy, self.record["is_busy"] = bool(self.record["is_busy"]), False
        try:
            yield
        finally:
            self.record["calls"] += 1
            self.record["is_busy"] = was_busy

    def loading(
        self, player: int = 0, side: int = 0, seconds: int = LOAD_SECONDS
    ) -> AbstractContextManager[None]:
        return self.calling(seconds, player, side)

    @contextmanager
    def calling(self, grace: int, player: int = 0, side: int = 0) -> Iterator[None]:
        """Mark a call into users' code that is made before any move."""
        with self.extra_time(grace):
            self.record["role"], self.record["ply"] = 2 * player + side, 0
            self.record["calls"] += 1
            self.record["is_busy"] = True
            try:
                yield
            finally:
                self.record["is_busy"] = False

    def run(
        self,
        work: Callable[[], T],
        time_limit: float | None = None,
        report: Callable[[], None] = lambda: None,
    ) -> T:
        """Do `work` on another thread, so that this one can answer Ctrl-C and keep the time."""
        started = time.monotonic()
        try:
            future = in_background(work)
            while wait([future], POLL_SECONDS).not_done:
                report()
                if time_limit is not None and time.monotonic() - started > time_limit:
                    self.stop()
        except BaseException:
            self.stop()
            raise
        return future.result()
