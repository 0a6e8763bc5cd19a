"""Run tasks on joblib's threads. Compiled code releases the GIL, and users' code is in children."""

import queue
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

import joblib

from arena.errors import RunFailed, Stopped
from arena.support.threads import NO_THREADS, in_background, settle
from arena.workers.worker import Worker


class Threads:
    def __init__(self, workers: Sequence[Worker]) -> None:
        self.width = len(workers)
        self._waiting: queue.SimpleQueue[Any] = queue.SimpleQueue()
        parallel = joblib.Parallel(self.width, backend="threading", batch_size=1)
        calls = [joblib.delayed(self._serve)(worker) for worker in workers]
        self._serving = in_background(lambda: parallel(calls))

    def submit(self, function: Callable[[Worker, Any], Any], task: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._waiting.put((function, task, future))
        return future

    def poll(self, stopped: bool) -> None:
        """These workers see a stop by themselves. They end early only if they never began."""
        if self._serving.done():
            raise RunFailed(NO_THREADS) from self._serving.exception()

    def close(self) -> None:
        for _ in range(self.width):
            self._waiting.put(None)

    def _serve(self, worker: Worker) -> None:
        for function, task, future in iter(self._waiting.get, None):
            if worker.watch.is_stopped:
                future.set_exception(Stopped())
            else:
                settle(future, function, worker, task)
