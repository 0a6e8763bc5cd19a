"""Run tasks on a Dask cluster. They carry their plug-ins' source, so no disk is shared."""

import logging
import pickle
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any

import arena
from arena.engine.watch import POLL_SECONDS, Watch
from arena.errors import ArenaError, Fault, RunFailed, shorten
from arena.game.board import Game
from arena.outside.bots import on_disk
from arena.outside.plugins.decorators import load
from arena.players.engines import Contestants
from arena.players.player import Player, Term
from arena.support.memory import default_memory
from arena.support.notices import notice
from arena.support.system import IS_WINDOWS
from arena.support.threads import in_background, settle
from arena.workers.limits import Limits
from arena.workers.worker import Killed, Worker

CONNECT_SECONDS = 5
NO_WORKERS_SECONDS = 60
IDLE_SECONDS = 10


class Cluster:
    """The client's end of one job."""

    def __init__(self, cluster: Any, limits: Limits, players: Sequence[Player]) -> None:
        try:
            import distributed
        except ImportError:
            advice = 'install arena with pip install ".[dask]"'
            raise ArenaError(f"a cluster needs Dask: {advice}") from None
        self._failures = distributed.KilledWorker, CancelledError, OSError
        self._job, self._limits = uuid.uuid4().hex, limits
        bots = (bot for player in players for bot in on_disk(player))
        self._bots = [(bot, bot.definition.sources(bot)) for bot in bots]
        self._running: set[Any] = set()
        self._is_stopped, self._owns_client = False, isinstance(cluster, str)
        self._client: Any = _connect(distributed, cluster)
        self._staffed_at = self._counted_at = time.monotonic()
        try:
            self.width = max(1, sum(self._client.nthreads().values()))
            for address, version in self._client.run(_version, on_error="return").items():
                _check_version(address, version, _version())
        except BaseException as error:
            self.close()
            if isinstance(error, Exception) and not isinstance(error, ArenaError):
                raise RunFailed(f"the cluster does not answer: {error}") from None
            raise

    def close(self) -> None:
        self._stop_job()
        for future in list(self._running):
            future.release()
        if self._owns_client:
            with suppress(Exception):
                self._client.close(timeout=1)

    def submit(self, function: Callable[[Worker, Any], Any], task: Any) -> Future[Any]:
        def result_of(remote: Any) -> Any:
            self._running.discard(remote)
            with self._errors():
                return remote.result()

        # As bytes, which Dask neither looks into nor unpickles before the versions are compared.
        call = self._job, _version(), pickle.dumps((function, task, self._bots, self._limits))
        future: Future[Any] = Future()
        with self._errors():
            self._running.add(remote := self._client.submit(_do, *call, pure=False))
            remote.add_done_callback(partial(settle, future, result_of))
        return future

    def poll(self, stopped: bool) -> None:
        """Pass a stop on, and once a second count the workers."""
        now = time.monotonic()
        if stopped and not self._is_stopped:
            self._stop_job()
        if now - self._counted_at < 1:
            return
        with self._errors():
            threads = sum(self._client.nthreads().values())
        if threads:
            self.width, self._staffed_at = threads, now
        elif self._staffed_at == self._counted_at:
            notice(f"The cluster has no workers. Waiting up to {NO_WORKERS_SECONDS} s for one.")
        elif now - self._staffed_at > NO_WORKERS_SECONDS:
            raise RunFailed("the cluster has no workers: start one with `dask worker ADDRESS`")
        self._counted_at = now

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise ConnectionError("the scheduler has gone")
            yield
        except self._failures as error:
            raise RunFailed(f"the cluster failed: {type(error).__name__}: {error}") from None

    def _stop_job(self) -> None:
        self._is_stopped = True
        if self._client.status == "running":
            with suppress(Exception):
                self._client.run(_stop, self._job, on_error="ignore", callback_timeout=1)


def _connect(distributed: Any, address: Any) -> Any:
    if isinstance(address, distributed.Client):
        return address
    if not isinstance(address, str) or not address.strip():
        raise ArenaError(f"cluster must be an address or a Dask Client, not {shorten(address)}")
    for name in ("distributed", "distributed.client"):  # their errors are reported as ours
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise ArenaError(f"{address} is no address such as tcp://HOST:8786: {error}") from None
    except (OSError, RuntimeError):
        raise RunFailed(f"no Dask scheduler answers at {address}: is it running?") from None


def _version() -> str:
    python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
    system = " for Windows" if IS_WINDOWS else ""  # whose paths differ
    return f"arena {arena.__version__} on {python}{system}"


def _check_version(worker: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        raise RunFailed(f"worker {worker} has {theirs}, not {ours}: install the same on both")


# The rest runs on the cluster. A job's workers wait between its tasks, to keep their children.
_lock = threading.Lock()
_busy: dict[Worker, str] = {}
_idle: dict[Worker, tuple[str, threading.Timer]] = {}


class _Remote(Worker):
    """A file that loaded on the client and fails here lacks something, and forfeits nothing."""

    def __init__(self, limits: Limits) -> None:
        from distributed import get_worker

        super().__init__(limits)
        dask = get_worker()
        self.memory = default_memory(dask.memory_manager.memory_limit) // dask.state.nthreads
        self._loaded: set[str] = set()

    def call(self, game: Game | None, players: Contestants, *call: Any) -> Any:
        for term in (term for p in players if isinstance(p, Player) for term in p.walk()):
            code = term.definition.code
            if code and term.definition.is_users_code and code.fingerprint not in self._loaded:
                try:
                    with closing(Worker(self.limits)) as worker:
                        worker.watch = self.watch  # so that a stop reaches it
                        worker.call_in_child(_load, term)
                except (Fault, Killed) as error:
                    raise RunFailed(
                        f"a worker cannot play {term.label}, which loads on the client ({error}). "
                        "Give each worker the files and libraries that it uses"
                    ) from None
                self._loaded.add(code.fingerprint)
        return super().call(game, players, *call)


def _load(watch: Watch, term: Term) -> None:
    with watch.loading():
        load(term)


def _do(job: str, version: str, call: bytes) -> Any:
    _check_version("on the cluster", _version(), version)  # it may have joined late
    function, task, bots, limits = pickle.loads(call)
    with _lock:
        worker = next((w for w, (its, _) in _idle.items() if its == job), None)
        worker = worker or _Remote(limits)
        if worker in _idle:
            _idle.pop(worker)[1].cancel()
        _busy[worker] = job
    try:
        _check_bots(bots)
        with _stopping_if_cancelled(worker):
            return function(worker, task)
    finally:
        with _lock:
            wait = 0 if worker.watch.is_stopped else IDLE_SECONDS
            timer = threading.Timer(wait, _retire, [worker])
            timer.daemon = True
            _idle[worker] = _busy.pop(worker), timer
            timer.start()


def _check_bots(bots: list[tuple[Term, dict[str, str]]]) -> None:
    """A missing script would forfeit every game, and those would be stored as its results."""
    for bot, hashes in bots:
        try:
            bot.definition.check(bot, [])
            if differing := hashes.items() - bot.definition.sources(bot).items():
                raise ArenaError(f"its {min(differing)[0]} is missing, or is another version")
        except ArenaError as error:
            raise RunFailed(f"a worker cannot play {bot}: {error}") from None


@contextmanager
def _stopping_if_cancelled(worker: Worker) -> Iterator[None]:
    """When a client dies, Dask marks its tasks as cancelled, but lets them run on."""
    from distributed import get_worker

    task = get_worker().state.tasks.get(get_worker().get_current_task())
    done = threading.Event()

    def keep_watch() -> None:
        while not done.wait(POLL_SECONDS):
            if task.state == "cancelled":
                worker.watch.stop()

    in_background(keep_watch)
    try:
        yield
    finally:
        done.set()


def _retire(worker: Worker) -> None:
    with _lock:
        if _idle.pop(worker, None):
            worker.close()


def _stop(job: str) -> None:
    with _lock:
        for worker in (worker for worker, its in _busy.items() if its == job):
            worker.watch.stop()
        idle = [worker for worker, (its, _) in _idle.items() if its == job]
    for worker in idle:
        _retire(worker)
