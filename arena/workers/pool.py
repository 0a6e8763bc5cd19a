"""Spread tasks over joblib's threads or a Dask cluster, and stop them all promptly."""

import math
import queue
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Self, TypeVar

import joblib

from arena.engine.parts import FOR_GAMES, FOR_WALKS, load_parts
from arena.engine.watch import POLL_SECONDS
from arena.errors import ArenaError, Stopped, positive, whole_number
from arena.players.player import Player
from arena.plugins.code import loading
from arena.workers.output import Output
from arena.workers.worker import DEFAULT_MOVE_TIMEOUT, NOTHING, STOP_SECONDS, Worker

if TYPE_CHECKING:
    from arena.workers.cluster import Cluster

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 1024
WIND_UP_SHARE, WIND_UP_SECONDS = 0.25, 5.0


class Workers:
    """A job's workers, its time limit, and its answer to Ctrl-C.

    Threads are enough: compiled players release the GIL, and users' code runs in children.
    """

    def __init__(
        self,
        jobs: int | None = None,
        time_limit: float | None = None,
        move_timeout: float = DEFAULT_MOVE_TIMEOUT,
        cluster: Any = None,
    ) -> None:
        if loading.get():
            raise ArenaError(
                'it starts a job of its own: put that under `if __name__ == "__main__":`'
            )
        every_core = jobs is None or jobs == -1
        self.jobs = joblib.cpu_count() if every_core else whole_number("jobs", jobs, 1, MAX_JOBS)
        self.time_limit = None if time_limit is None else positive("time_limit", time_limit)
        self.move_timeout = positive("move_timeout", move_timeout)
        self.interrupted = False
        self._address = cluster
        self._cluster: Cluster | None = None
        self._players: Sequence[Player] = ()
        output = Output()
        self._local = [Worker(self.move_timeout, output) for _ in range(self.jobs)]
        self._give_up_at = math.inf  # once stopped: when to wait no longer for tasks to wind up

    def expect(self, players: Sequence[Player]) -> None:
        """Name the job's players, so that a cluster can check that it has their programs."""
        self._players = players

    def __enter__(self) -> Self:
        if self._address is not None:
            from arena.workers.cluster import Cluster

            self._cluster = Cluster(self._address, self.move_timeout, self._players)
        try:
            load_parts([*FOR_GAMES, "steps", "search", "mcts", *FOR_WALKS])
        except BaseException:
            self.__exit__()
            raise
        self._started = time.monotonic()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()  # for closing a worker waits until its call is over
        for worker in self._local:
            worker.close()
        if self._cluster:
            self._cluster.close()

    def afresh(self) -> "Workers":
        """Workers like these, but not stopped, and with a little more time to wind a job up."""
        limit = self.time_limit
        if limit is not None:
            left = limit - (time.monotonic() - self._started)
            limit = max(left, WIND_UP_SHARE * limit, WIND_UP_SECONDS)
        fresh = Workers(self.jobs, limit, self.move_timeout, self._address)
        fresh.expect(self._players)
        return fresh

    @property
    def is_remote(self) -> bool:
        return self._address is not None

    @property
    def width(self) -> int:
        """How many tasks run at once."""
        return self._cluster.threads if self._cluster else self.jobs

    @property
    def progress(self) -> int:
        return sum(worker.watch.progress for worker in self._local)

    @property
    def stopped(self) -> bool:
        if self.time_limit is not None and time.monotonic() - self._started > self.time_limit:
            self.stop()
        return self._give_up_at < math.inf

    def stop(self) -> None:
        self._give_up_at = min(self._give_up_at, time.monotonic() + 2 * STOP_SECONDS)
        for worker in self._local:
            worker.watch.stop()

    def map(
        self,
        function: Callable[[Worker, Task], Result],
        tasks: Iterable[Task],
        tick: Callable[[], None] = lambda: None,
        here: bool = False,
    ) -> Generator[Result]:
        """`function(worker, task)` for each task, in the order that they finish.

        A task is drawn only when a worker is free for it, so it can depend on earlier results.
        After a stop, the results are those of the tasks that could wind up. Ctrl-C is such a
        stop, after which this raises KeyboardInterrupt. With `here`, a cluster is not used.
        """
        if self._cluster and not here:
            results = self._cluster.map(function, iter(tasks), lambda: self.stopped)
        else:
            results = self._map_on_threads(function, iter(tasks))
        with self._deferring_interrupts():
            try:
                for result in results:
                    if result is not NOTHING:
                        yield result
                    tick()
                    if self.stopped and time.monotonic() > self._give_up_at:
                        break
            except BaseException:
                self.stop()
                raise
            finally:
                results.close()
        if self.interrupted:
            raise KeyboardInterrupt

    def _map_on_threads(
        self, function: Callable[[Worker, Any], Any], tasks: Iterator[Any]
    ) -> Generator[Any]:
        # Bounded, so that workers cannot run ahead of a slow disk.
        finished: queue.Queue[tuple[Any, BaseException | None]] = queue.Queue(2 * self.jobs)
        drawing, abandoned, no_more = threading.Lock(), threading.Event(), StopIteration()

        def hand_in(result: Any, error: BaseException | None) -> None:
            while not abandoned.is_set():
                with suppress(queue.Full):
                    return finished.put((result, error), timeout=POLL_SECONDS)
            return None

        def work(worker: Worker) -> None:
            try:
                while not self.stopped:
                    with drawing:
                        task = next(tasks)
                    hand_in(function(worker, task), None)
            except (StopIteration, Stopped):
                pass
            except BaseException as error:
                hand_in(NOTHING, error)
            hand_in(NOTHING, no_more)

        parallel = joblib.Parallel(self.jobs, backend="threading", batch_size=1)
        calls = [joblib.delayed(work)(worker) for worker in self._local]
        threading.Thread(target=parallel, args=[calls], daemon=True).start()
        working = self.jobs
        try:
            while working:
                try:
                    result, error = finished.get(timeout=POLL_SECONDS)
                except queue.Empty:
                    result, error = NOTHING, None
                if error is no_more:
                    working -= 1
                elif error:
                    raise error
                else:
                    yield result
        finally:
            abandoned.set()

    @contextmanager
    def _deferring_interrupts(self) -> Iterator[None]:
        """Let the first Ctrl-C wind the work up, so that it cannot land in mid-write."""
        usual = signal.default_int_handler
        is_main = threading.current_thread() is threading.main_thread()
        if not is_main or signal.getsignal(signal.SIGINT) is not usual:
            yield
            return

        def interrupt(*details: object) -> None:
            signal.signal(signal.SIGINT, usual)
            self.interrupted = True
            self.stop()

        signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, usual)
