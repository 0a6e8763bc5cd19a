"""Do work on another thread."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any, TypeVar

from arena.errors import RunFailed

T = TypeVar("T")
NO_THREADS = "the system refuses to start a thread: raise its limit on processes, or lower --jobs"


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start the work on a thread that does not hold up the end of the program."""
    future: Future[T] = Future()
    try:
        Thread(target=settle, args=[future, work], daemon=True).start()
    except RuntimeError:
        raise RunFailed(NO_THREADS) from None
    return future


def settle(future: Future[T], work: Callable[..., T], *arguments: Any) -> None:
    """Do the work, and put its result or its error in the future."""
    try:
        future.set_result(work(*arguments))
    except BaseException as error:
        future.set_exception(error)
