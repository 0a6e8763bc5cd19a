"""Read specs without running a plug-in file in this process, because it may hang or crash."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from arena.engine.watch import Watch
from arena.errors import ArenaError, positive
from arena.game.board import Game
from arena.players.exports import Exports, exports
from arena.players.player import Player
from arena.plugins.code import Source
from arena.specs.resolve import Resolver, Spec
from arena.workers.worker import DEFAULT_MOVE_TIMEOUT, Killed, Worker


@contextmanager
def isolated_resolver(move_timeout: float = DEFAULT_MOVE_TIMEOUT) -> Iterator[Resolver]:
    with closing(Worker(positive("move_timeout", move_timeout))) as worker:

        def load(source: Source) -> Exports:
            try:
                return worker.call_in_child(_exports, source)
            except Killed as killed:
                raise KilledLoading(source, killed) from None
            except ArenaError:
                worker.close()  # it may have left anything behind
                raise

        yield Resolver(load)


def load_player(spec: Spec, games: Sequence[Game], move_timeout: float) -> Player:
    """The player of a spec, if it can play on these boards."""
    with isolated_resolver(move_timeout) as resolver:
        player = resolver.player(spec)
    player.check(games)
    return player


class KilledLoading(ArenaError):
    def __init__(self, source: Source, killed: Killed) -> None:
        self.reason = killed.fault.reason
        problem = "hung" if self.reason == "timeout" else killed.fault
        advice = (
            '. Put its own work under `if __name__ == "__main__":`, or raise --move-timeout'
        ) * (self.reason == "timeout")
        super().__init__(
            f"{source.path.name} fails to load: it {problem} while it was imported{advice}"
        )


def _exports(watch: Watch, source: Source) -> Exports:
    with watch.loading():
        try:
            return exports(source)
        except KeyboardInterrupt:  # Ctrl-C never reaches a child, so the file raised it
            raise ArenaError(f"{source.path.name} fails to load: KeyboardInterrupt") from None
