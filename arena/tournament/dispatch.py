"""Hand out the games that remain, and stop asking a player that keeps hanging."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from arena.notices import notice
from arena.players.engines import Forfeit
from arena.tournament.chunks import Chunk, Outcome, Pairing, play_chunk
from arena.workers.pool import Workers

MAX_CHUNK_GAMES = 2**17
MAX_CHUNK_CELLS = 2**23
# A player is benched, on one board and in one seat, at this many stalls for each game that it
# has finished there, and this many more.
STALLS = 4

Seat = tuple[str, str, int]  # a player's name, a board's name, and a side


def most_pairs(pairing: Pairing) -> int:
    """In one chunk, whose columns are laid out before it is played."""
    return min(MAX_CHUNK_GAMES, MAX_CHUNK_CELLS // pairing.game.size) // 2


class Dispatcher:
    def __init__(self, workers: Workers, pairings: Sequence[Pairing]) -> None:
        self._workers, self._pairings = workers, pairings
        self._waiting: deque[tuple[int, range]] = deque()
        self._stalls: Counter[Seat] = Counter()
        self._finished: Counter[Seat] = Counter()
        self._warned_of: set[str] = set()
        self._benched: dict[Seat, Forfeit] = {}

    def play(
        self, wanted: Iterable[tuple[int, range]], tick: Callable[[], None] = lambda: None
    ) -> Iterator[Outcome]:
        """Play these numbers of these pairings, until they are done or the workers stop."""
        self._waiting.extend(item for item in wanted if item[1])
        while self._waiting and not self._workers.stopped:
            for outcome in self._workers.map(play_chunk, self._chunks(), tick):
                self._count_stalls(outcome)
                if outcome.rest:
                    self._waiting.append((outcome.index, outcome.rest))
                if len(outcome.played):
                    yield outcome

    def _chunks(self) -> Iterator[Chunk]:
        """Take the pairings in turn, so that a run that is cut short has some of each."""
        while self._waiting:
            index, numbers = self._waiting.popleft()
            pairing, width = self._pairings[index], self._workers.width
            size = most_pairs(pairing)
            if len(self._waiting) < 2 * width - 2:  # leave something for the other workers
                size = min(size, -(-len(numbers) // width))
            if numbers[size:]:
                self._waiting.append((index, numbers[size:]))
            seats = _seats(pairing).items()
            benched = {role: self._benched[s] for role, s in seats if s in self._benched}
            yield Chunk(index, pairing, numbers[:size], benched)

    def _count_stalls(self, outcome: Outcome) -> None:
        played, seats = outcome.played, _seats(self._pairings[outcome.index])
        faulty = Counter(game % 2 for game in played.faults)
        for (player, side), seat in seats.items():
            self._finished[seat] += len(played) // 2 - faulty[player ^ side]
        for game, fault in played.faults.items():
            loser = 1 - int(played.winners[game - played.first])
            seat = seats[loser ^ game % 2, loser]
            if fault.stalled and seat[0] not in self._warned_of:
                self._warned_of.add(seat[0])
                advice = " A lower --move-timeout makes that quicker." * (fault.reason == "timeout")
                notice(f"{seat[0]} forfeits a game: {fault.detail}.{advice}")
            self._stalls[seat] += fault.stalled
            if self._stalls[seat] >= STALLS * (1 + self._finished[seat]):
                self._bench(seat, fault.reason, fault.detail)

    def _bench(self, seat: Seat, reason: str, detail: str) -> None:
        if seat not in self._benched:
            name, board, side = seat
            games = f"{self._stalls[seat]} games as {'XO'[side]} on {board}"
            self._benched[seat] = Forfeit(reason, f"not asked again after {games}: {detail}")
            notice(f"{name} is not asked again after {games}, and forfeits the rest: {detail}.")


def _seats(pairing: Pairing) -> dict[tuple[int, int], Seat]:
    """By the player's place in the pairing, and its side."""
    names, board = pairing.names, pairing.game.name
    return {(player, side): (names[player], board, side) for player in (0, 1) for side in (0, 1)}
