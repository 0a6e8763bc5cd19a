"""A walk asks about each position once. Check that a player would always have said the same."""

import time
from contextlib import suppress

from arena.engine.plan import Trait
from arena.errors import Stopped
from arena.outside.bots import on_disk
from arena.outside.dependencies import chance_named_by
from arena.outside.determinism.recheck import Doubt, Round, recheck
from arena.outside.determinism.transcript import Transcript
from arena.outside.plugins.inventory import inventory_of
from arena.players.player import Player
from arena.players.steps import goes_by_the_clock
from arena.support.system import CAN_FORK
from arena.workers.worker import Killed, Worker

# Each round is a new process. A program, or a plug-in that reads the clock, may make a choice at
# its start that arena cannot see. So it gets more rounds, as long as they fit in the seconds.
ROUNDS, MOST_ROUNDS = 5, 24
SECONDS = 10.0 if CAN_FORK else 120.0  # without a fork, each start takes a second or more
# For Python that has sets. Each seed but the first needs a new interpreter, and each has an even
# chance to swap two strings.
HASH_SEEDS = 9

ADVICE = (
    "A proof needs answers that depend on the position alone, or on a few draws such as "
    "random.choice(best_moves). Best of all, return the whole set of moves to choose from. Put the "
    "seat and the depth in a cache's key, sort a set before you pick from it, and take a fixed "
    "table from random.Random(1)"
)
VOUCH = "If its answers depend on the position alone, say so with program(..., repeatable=True)"


def is_random(player: Player) -> bool:
    """Is one of its built-in steps not declared repeatable? Users' code is tested instead."""
    if goes_by_the_clock(player):
        return True
    terms = (t for t in player.walk() if not (t.definition.body or t.definition.is_users_code))
    return not all(Trait.REPEATABLE in term.definition.traits_of(term) for term in terms)


def why_random(player: Player) -> str:
    return "goes by the clock" if goes_by_the_clock(player) else "is random"


def check_determinism(worker: Worker, transcript: Transcript) -> int:
    """The number of new processes in which the players answered as they did in the walk.

    Raises a Doubt if they did not; or a Fault or Killed, if they failed when simply asked again.
    """
    is_opaque = any(map(on_disk, transcript.players))
    rounds, deadline = _Rounds(worker, transcript), time.monotonic() + SECONDS
    done = max(ROUNDS, HASH_SEEDS) if rounds.varies_hashes else ROUNDS
    for number in range(done):
        is_opaque |= rounds.run(number)
    with suppress(Stopped):
        while is_opaque and done < MOST_ROUNDS and time.monotonic() < deadline:
            rounds.run(done)
            done += 1
    for named in filter(None, map(chance_named_by, transcript.players)):
        raise Doubt(f"the program may use chance or the clock, as {named}", VOUCH)
    return done


class _Rounds:
    def __init__(self, worker: Worker, transcript: Transcript) -> None:
        self._worker, self._transcript, self._hangs_in_other_seat = worker, transcript, False
        self.varies_hashes = inventory_of(transcript.players).may_use_hash_order

    def run(self, number: int, has_other_seat: bool = True) -> bool:
        """Say whether the clock was read."""
        worker, transcript = self._worker, self._transcript
        has_other_seat = has_other_seat and number > 0 and not self._hangs_in_other_seat
        hash_seed = number if self.varies_hashes and number < HASH_SEEDS else 0
        round_ = Round(number, worker.limits.move_timeout, has_other_seat, hash_seed)
        try:
            with worker.afresh(hash_seed):
                game, players = transcript.start.game, transcript.players
                return worker.call(game, players, recheck, transcript, round_)
        except Killed as killed:
            if not number:
                raise
            if not has_other_seat or killed.during.side == transcript.sides[killed.during.player]:
                raise Doubt(f"when it was asked again, the player {killed}") from None
            self._hangs_in_other_seat = killed.fault.stalled
        return self.run(number, has_other_seat=False)  # nothing is claimed of it in that seat
