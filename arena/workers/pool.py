"""Spread tasks over joblib's threads or a Dask cluster, and stop them all promptly."""

import math
import queue
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

import joblib

from arena.engine.functions import SEARCH_WITH_BOOK, load_functions
from arena.engine.watch import POLL_SECONDS
from arena.errors import ArenaError, Stopped, positive, whole_number
from arena.outside.plugins.code import loading
from arena.players.book import prepare_book, report_use
from arena.players.engines import functions_for
from arena.players.player import Player
from arena.support.memory import default_memory
from arena.support.system import allow_open_files
from arena.workers.cluster import Cluster
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT, Limits
from arena.workers.output import Output
from arena.workers.threads import Threads
from arena.workers.worker import MAX_CHILDREN, STOP_SECONDS, Worker

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 1024
TASKS_PER_WORKER = 2  # handed out at once, so that workers cannot run far ahead of a slow disk
OVERTIME_SECONDS = 5.0
OWN_FILES, FILES_PER_CHILD, FILES_TO_START_A_CHILD = 64, 3, 3  # that are open


def _most_children(players: Sequence[Player], jobs: int) -> int:
    """For each worker, as far as there are open files for them. macOS allows only 256 at first."""
    if not any(player.has_users_code for player in players):
        return MAX_CHILDREN
    share = FILES_TO_START_A_CHILD + FILES_PER_CHILD * (MAX_CHILDREN + 2)  # two may be kept apart
    allowed = allow_open_files(OWN_FILES + jobs * share)
    children = ((allowed - OWN_FILES) // jobs - FILES_TO_START_A_CHILD) // FILES_PER_CHILD - 2
    return min(max(children, 1), MAX_CHILDREN)


class Workers:
    """A job's workers, its book, its time limit, and its answer to Ctrl-C."""

    def __init__(
        self,
        jobs: int | None = None,
        time_limit: float | None = None,
        move_timeout: float = DEFAULT_MOVE_TIMEOUT,
        cluster: Any = None,
        book: str | Path | None = None,
        player_memory: float | None = None,
    ) -> None:
        if loading.get():
            guard = 'put that under `if __name__ == "__main__":`'
            raise ArenaError(f"it starts a job of its own: {guard}")
        every_core = jobs is None or jobs == -1
        self.jobs = joblib.cpu_count() if every_core else whole_number("jobs", jobs, 1, MAX_JOBS)
        self.time_limit = None if time_limit is None else positive("time_limit", time_limit)
        self.limits = Limits.checked(move_timeout, player_memory)
        self._address, self.book, self._interrupted = cluster, book, False
        output = Output()
        self._local = [Worker(self.limits, output) for _ in range(self.jobs)]
        self._give_up_at = math.inf  # once stopped: when to wait no longer for tasks to end

    @contextmanager
    def started(self, players: Sequence[Player], functions: Iterable[str] = ()) -> Iterator[Self]:
        """Get ready for these players, and these other functions of the kernel. Start the clock."""
        self._players, self.book = players, prepare_book(self.book, self._address is not None)
        memory, children = default_memory() // self.jobs, _most_children(players, self.jobs)
        with ExitStack() as stack:
            self._backend: Threads | Cluster
            self._backend = self._threads = stack.enter_context(closing(Threads(self._local)))
            if self._address is not None:
                cluster = Cluster(self._address, self.limits, players)
                self._backend = stack.enter_context(closing(cluster))
            for worker in self._local:
                worker.book, worker.memory, worker.most_children = self.book, memory, children
                stack.enter_context(closing(worker))
            stack.callback(self.stop)  # first, because closing a worker waits for its call
            for_book = [SEARCH_WITH_BOOK] if self.book else []
            load_functions([*functions_for(players), *functions, *for_book])
            self._started = time.monotonic()
            yield self

    def overtime(self, use_book: bool, share: float = 0) -> AbstractContextManager["Workers"]:
        """New workers like these, with the time left, or a few seconds, or a share of the limit."""
        limit = self.time_limit
        if limit is not None:
            limit = max(self.seconds_left or 0, share * limit, OVERTIME_SECONDS)
        return self.others(limit, use_book)

    def others(self, time_limit: float | None, use_book: bool) -> AbstractContextManager["Workers"]:
        """New workers like these, started."""
        (move_timeout, memory), book = self.limits, self.book if use_book else None
        workers = Workers(self.jobs, time_limit, move_timeout, self._address, book, memory)
        return workers.started(self._players)

    def report_book(self) -> None:
        report_use(self.book, sum((worker.book_use for worker in self._local), Counter()))

    @property
    def files_read(self) -> set[Path]:
        """The data files that users' Python has opened on this machine."""
        return set[Path]().union(*(worker.files_read for worker in self._local))

    @property
    def width(self) -> int:
        """How many tasks run at once."""
        return self._backend.width

    @property
    def progress(self) -> int:
        return sum(worker.watch.progress for worker in self._local)

    @property
    def seconds_spent(self) -> float:
        return time.monotonic() - self._started

    @property
    def seconds_left(self) -> float | None:
        return self.time_limit and self.time_limit - self.seconds_spent

    @property
    def stopped(self) -> bool:
        if (self.seconds_left or 0) < 0:
            self.stop()
        return self._give_up_at < math.inf

    def stop(self) -> None:
        self._give_up_at = min(self._give_up_at, time.monotonic() + 2 * STOP_SECONDS)
        for worker in self._local:
            worker.watch.stop()

    def rest(self) -> None:
        """Stop, and end the children, whose memory and threads later work must not meet."""
        self.stop()
        for worker in self._local:
            worker.close()

    def map(
        self,
        function: Callable[[Worker, Task], Result],
        tasks: Iterable[Task],
        tick: Callable[[], None] = lambda: None,
        here: bool = False,
    ) -> Iterator[Result]:
        """`function(worker, task)` for each task, in the order that they finish.

        Tasks are drawn only a few ahead, so they can depend on earlier results. After a stop, the
        results are those of the tasks that could still end. Ctrl-C is such a stop, after which
        this raises KeyboardInterrupt. With `here`, a cluster is not used.
        """
        backend, waiting, running = self._threads if here else self._backend, iter(tasks), 0
        finished: queue.SimpleQueue[Future[Result]] = queue.SimpleQueue()
        with self._deferring_interrupts():
            try:
                while time.monotonic() < self._give_up_at:
                    room = 0 if self.stopped else TASKS_PER_WORKER * backend.width - running
                    for task in islice(waiting, max(room, 0)):
                        backend.submit(function, task).add_done_callback(finished.put)
                        running += 1
                    if not running:
                        break
                    for worker in self._local:
                        worker.watch.spare_cores = max(self.jobs // running - 1, 0)
                    with suppress(queue.Empty, Stopped):
                        future = finished.get(timeout=POLL_SECONDS)
                        running -= 1
                        yield future.result()
                    backend.poll(self.stopped)
                    tick()
            except BaseException:
                self.stop()
                raise
        if self._interrupted:
            raise KeyboardInterrupt

    @contextmanager
    def _deferring_interrupts(self) -> Iterator[None]:
        """Turn the first Ctrl-C into a stop, so that it cannot land in the middle of a write."""
        usual = signal.default_int_handler
        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or signal.getsignal(signal.SIGINT) is not usual:
            yield
            return

        def interrupt(*details: object) -> None:
            signal.signal(signal.SIGINT, usual)
            self._interrupted = True
            self.stop()

        signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)
