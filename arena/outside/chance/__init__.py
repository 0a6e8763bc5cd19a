"""What users' code does with chance.

In a process that runs such code, stand-ins take the place of `random` and its like. They seed each
game, and report to the process's one Tracker, which can also steer their draws.
"""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

from arena.engine.watch import Watch
from arena.outside.chance.generators import watch_generators
from arena.outside.chance.seeding import SEEDING
from arena.outside.chance.tracker import TRACKER, Tracker
from arena.players.player import Player


def install() -> None:
    """Put the stand-ins in place, for the rest of this process's life."""
    SEEDING.install()
    watch_generators()


def start_task(watch: Watch) -> None:
    """Forget all use of chance so far, and seed by the games that this watch is told of."""
    SEEDING.follow(watch)
    TRACKER.restart()


def observe(players: Iterable[Player]) -> Tracker:
    """The tracker of what these players do with chance. From now on it notes their seeds too."""
    if not any(player.has_users_code for player in players):
        return Tracker()  # whatever else this process has run is nothing to do with them
    TRACKER.seeds = {}
    return TRACKER


def note_use(how: str) -> None:
    """Report a use of chance that no stand-in sees."""
    TRACKER.note(how)


def note_missing_input(what: str) -> None:
    """Report that a player has asked for something of its surroundings, and been given a blank."""
    TRACKER.missing_input = what


@contextmanager
def aside() -> Iterator[None]:
    """For a call that is no part of the game, whose draws are then as if it had not been made."""
    states = SEEDING.states()
    try:
        with TRACKER.aside():
            yield
    finally:
        SEEDING.restore(states)


def ignored() -> AbstractContextManager[None]:
    """What happens meanwhile does not count against the player."""
    return TRACKER.ignored()
