"""Hand out the games that remain, and stop asking a player that keeps hanging."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from arena.players.engines import Forfeit
from arena.support.notices import notice
from arena.tournament.chunks import Chunk, Outcome, Pairing, play_chunk
from arena.tournament.schedule import Schedule
from arena.workers.pool import Workers

MAX_CHUNK_GAMES = 2**17
MAX_CHUNK_CELLS = 2**23
# A player is benched, on one board and in one seat, at this many stalls for each game that it
# has finished there, and this many more.
STALLS = 4

Seating = tuple[str, str, int]  # a player's name, a board's name, and a side


def most_pairs(pairing: Pairing) -> int:
    """In one chunk, whose columns are laid out before it is played."""
    return min(MAX_CHUNK_GAMES, MAX_CHUNK_CELLS // pairing.game.size) // 2


class Dispatcher:
    def __init__(self, workers: Workers, schedule: Schedule) -> None:
        self._workers, self._schedule = workers, schedule
        self._next: deque[tuple[int, range]] = deque()  # the first few that have had no turn yet
        self._waiting: deque[tuple[int, range]] = deque()  # those that have
        self._stalls: Counter[Seating] = Counter()
        self._finished: Counter[Seating] = Counter()
        self._warned_of: set[str] = set()
        self._benched: dict[Seating, Forfeit] = {}

    def play(
        self, wanted: Iterable[tuple[int, range]], tick: Callable[[], None] = lambda: None
    ) -> Iterator[Outcome]:
        """Play these numbers of these pairings, until they are done or the workers stop."""
        later = iter(wanted)
        while self._look_ahead(later) and not self._workers.stopped:
            for outcome in self._workers.map(play_chunk, self._chunks(later), tick):
                self._count_stalls(outcome)
                if outcome.rest:
                    self._waiting.append((outcome.index, outcome.rest))
                if len(outcome.played):
                    yield outcome

    def _look_ahead(self, later: Iterator[tuple[int, range]]) -> int:
        """How many are queued, counting only enough of the `later` ones to fill the workers."""
        self._next.extend(islice(later, max(0, 2 * self._workers.width - len(self._next))))
        return len(self._next) + len(self._waiting)

    def _chunks(self, later: Iterator[tuple[int, range]]) -> Iterator[Chunk]:
        """Take the pairings in turn, so that a run that is cut short has some of each."""
        while queued := self._look_ahead(later):
            index, numbers = (self._next or self._waiting).popleft()
            pairing, width = self._schedule.pairing(index), self._workers.width
            size = most_pairs(pairing)
            if queued < 2 * width - 1:  # leave something for the other workers
                size = min(size, -(-len(numbers) // width))
            if numbers[size:]:
                self._waiting.append((index, numbers[size:]))
            seats = _seats(pairing).items()
            benched = {role: self._benched[s] for role, s in seats if s in self._benched}
            yield Chunk(index, pairing, numbers[:size], benched)

    def _count_stalls(self, outcome: Outcome) -> None:
        played, seats = outcome.played, _seats(self._schedule.pairing(outcome.index))
        faulty = Counter(game % 2 for game in played.faults)
        for (player, side), seat in seats.items():
            self._finished[seat] += len(played) // 2 - faulty[player ^ side]
        for game, fault in played.faults.items():
            loser = 1 - int(played.winners[game - played.first])
            seat = seats[loser ^ game % 2, loser]
            if fault.stalled and seat[0] not in self._warned_of:
                self._warned_of.add(seat[0])
                warning = f"{seat[0]} forfeits a game: {fault.detail}."
                if fault.reason == "timeout":
                    warning += " A lower --move-timeout makes that quicker."
                notice(warning)
            self._stalls[seat] += fault.stalled
            if self._stalls[seat] >= STALLS * (1 + self._finished[seat]):
                self._bench(seat, fault.reason, fault.detail)

    def _bench(self, seat: Seating, reason: str, detail: str) -> None:
        if seat not in self._benched:
            name, board, side = seat
            games = f"{self._stalls[seat]} games as {'XO'[side]} on {board}"
            self._benched[seat] = Forfeit(reason, f"not asked again after {games}: {detail}")
            notice(f"{name} is not asked again after {games}, and forfeits the rest: {detail}.")


def _seats(pairing: Pairing) -> dict[tuple[int, int], Seating]:
    """By the player's place in the pairing, and its side."""
    names, board = pairing.names, pairing.game.name
    return {(player, side): (names[player], board, side) for player in (0, 1) for side in (0, 1)}
