"""Read specs without running a plug-in file in this process, for it may hang or crash."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.engine.watch import Watch
from arena.errors import ArenaError, positive
from arena.players.exports import Exports, exports
from arena.plugins.code import Source
from arena.specs.resolve import Resolver
from arena.workers.worker import DEFAULT_MOVE_TIMEOUT, Killed, Worker


@contextmanager
def careful_resolver(move_timeout: float = DEFAULT_MOVE_TIMEOUT) -> Iterator[Resolver]:
    with Worker(positive("move_timeout", move_timeout)) as worker:

        def load(source: Source) -> Exports:
            try:
                return worker.call(_exports, source, isolated=True)
            except Killed as killed:
                raise KilledLoading(source, killed) from None
            except ArenaError:
                worker.close()  # it may have left anything behind
                raise

        yield Resolver(load)


class KilledLoading(ArenaError):
    def __init__(self, source: Source, killed: Killed) -> None:
        self.reason = killed.fault.reason
        problem = "hung" if self.reason == "timeout" else killed.fault
        super().__init__(f"{source.path.name} fails to load: it {problem} while it was imported")


def _exports(watch: Watch, source: Source) -> Exports:
    with watch.loading():
        try:
            return exports(source)
        except KeyboardInterrupt:  # Ctrl-C never reaches a child, so the file raised it
            raise ArenaError(f"{source.path.name} fails to load: KeyboardInterrupt") from None
