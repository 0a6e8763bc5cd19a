"""Read specs without running a plug-in file in this process, because it may hang or crash."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from arena.engine.watch import LOAD_SECONDS, LONG_LOAD_SECONDS, Watch
from arena.errors import ArenaError, Unreadable
from arena.game.board import Game
from arena.outside.bots import Settle
from arena.outside.bots.connectx import is_agent
from arena.outside.plugins.answers import PYTHON_GUARD, STARTS_A_GAME
from arena.outside.plugins.code import Source
from arena.outside.plugins.definitions import Definitions, definitions_in
from arena.players.engines import Forfeit
from arena.players.player import Player, Term, as_typed
from arena.specs.resolve import Resolver, Spec
from arena.support.escaping import printable
from arena.support.reading import PYTHON_SUFFIXES
from arena.workers.limits import Limits
from arena.workers.worker import Killed, Worker

JAVASCRIPT_GUARD = "`if (require.main === module)`"


@contextmanager
def isolated_resolver(limits: Limits, games: Sequence[Game] = ()) -> Iterator[Resolver]:
    """Ordinary functions are tried out on the smallest of the `games`."""
    game = min(games, key=lambda each: each.size, default=None)
    with closing(Worker(limits)) as worker:

        def load(source: Source) -> Definitions:
            try:
                return worker.call_in_child(_definitions_in, source)
            except Killed as killed:
                raise KilledLoading(source.path.name, killed) from None
            except ArenaError:
                worker.close()  # it may have left anything behind
                raise

        def try_out(settle: Settle, term: Term) -> Any:
            try:
                return worker.call_in_child(settle, term, game)
            except Killed as killed:
                file = term.arguments.get("target", term.label).rpartition(":")[0]
                if killed.during.is_loading:
                    raise KilledLoading(file, killed) from None
                why = f"while its convention was being found, it {killed.fault}"
                raise Unreadable(f"{term.write(as_typed)} cannot be played: {why}") from None
            finally:
                worker.close()  # wrong guesses may have left anything behind

        yield Resolver.of(load, try_out)


def load_player(spec: Spec, games: Sequence[Game], limits: Limits) -> Player:
    """The player of a spec, if it can play on these boards."""
    with isolated_resolver(limits, games) as resolver:
        player = resolver.player(spec)
    player.check(games)
    return player


class KilledLoading(ArenaError):
    def __init__(self, file: str, killed: Killed) -> None:
        self.reason = killed.fault.reason
        problem = "hung" if self.reason == "timeout" else killed.fault
        guard = PYTHON_GUARD if file.lower().endswith(PYTHON_SUFFIXES) else JAVASCRIPT_GUARD
        message = f"{file} fails to load: it {problem} while it was imported"
        if killed.fault.stalled:
            message += f". Perhaps {STARTS_A_GAME}: {guard}"
            message += ". If it is only slow, raise --move-timeout"
        super().__init__(message)


def forfeit_for(error: ArenaError) -> Forfeit:
    """What stands in for a file that failed to load."""
    reason = error.reason if isinstance(error, KilledLoading) else "error"
    return Forfeit(reason, printable(str(error)))


def _definitions_in(watch: Watch, source: Source) -> Definitions:
    with watch.loading(seconds=LONG_LOAD_SECONDS if is_agent(source) else LOAD_SECONDS):
        try:
            return definitions_in(source)
        except KeyboardInterrupt:  # Ctrl-C never reaches a child, so the file raised it
            raise ArenaError(f"{source.path.name} fails to load: KeyboardInterrupt") from None
