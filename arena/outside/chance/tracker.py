"""What a plug-in does with chance, and a way to meet every outcome of a move's finite draws."""

import mmap
import random
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident

from arena.support.system import after_fork

MAX_OUTCOMES = 1_000  # in one position
TRIES = 4  # for each position, once the outcomes cannot all be followed
_USE_BYTES = 256

Draw = tuple[int, int]  # the option that was picked, and how many there were


class Tracker:
    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        # Shared, so that a process that the plug-in forks can tell of its draws too.
        self._use = mmap.mmap(-1, _USE_BYTES)
        self._rng = random.Random(0)
        self._asker: int | None = None  # the thread whose draws are steered
        self._script: list[Draw] = []
        self._made: list[Draw] = []
        self._outcomes = 0  # of this position, as far as they are known
        self._is_lucky = False  # whether this position's answer has used chance
        self.is_followed = True
        self.has_drawn = False
        self.answers = 0
        self.missing_input = ""  # such as "reads a value from its page"
        self.seeds: dict[int, str] | None = None  # if wanted: by its hash, where each was given

    @property
    def use(self) -> str:
        """The first use of chance that was not followed, loading included."""
        return self._use[:].rstrip(b"\0").decode(errors="ignore")

    def note(self, use: str) -> None:
        """Record a use of chance that cannot be followed. No draw is steered after it."""
        self._is_lucky, self.is_followed, self._asker = True, False, None
        if not self._use[0]:
            self._use[:] = use.encode(errors="replace")[:_USE_BYTES].ljust(_USE_BYTES, b"\0")

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Meanwhile no draw is steered, or counts as part of the answer that is being made."""
        before, self._asker = (self._asker, self._is_lucky), None
        try:
            with self.ignored():
                yield
        finally:
            self._asker, self._is_lucky = before

    @contextmanager
    def ignored(self) -> Iterator[None]:
        """What happens meanwhile does not count against the player."""
        before = self._use[:], self.is_followed
        try:
            yield
        finally:
            self._use[:], self.is_followed = before

    @contextmanager
    def undone_by(self, error: type[BaseException]) -> Iterator[None]:
        """Forget the chance that a block has used, if it ends with this error."""
        before = self._use[:], self.is_followed
        try:
            yield
        except error:
            self._use[:], self.is_followed = before
            raise

    @property
    def is_steering(self) -> bool:
        """Should this thread's finite draws come from `pick`?"""
        return self._asker is not None and self._asker == get_ident()

    def let_go(self) -> None:
        """Leave the rest of this answer's draws to the plug-in's own generators."""
        self._asker = None

    def pick(self, count: int) -> int:
        """One of `count` options: as in the script, or beyond its end, any."""
        place, self._is_lucky, self.has_drawn = len(self._made), True, True
        if place < len(self._script) and self._script[place][1] == count:
            picked = self._script[place][0]
        else:
            picked = self._rng.randrange(count)
            self._outcomes += count - 1
        self._made.append((picked, count))
        if self._outcomes > MAX_OUTCOMES:
            self.note(f"its draws for one move have over {MAX_OUTCOMES:,} outcomes")
        return picked

    def each_outcome(self) -> Iterator[None]:
        """Yield once for each way that the draws can fall in the loop's body, which asks a player.

        Each answer's new draws give the scripts of later ones: the same so far, and then another
        option. If they cannot all be followed, `use` says why, and a few are tried.
        """
        scripts: list[list[Draw]] = [[]]
        self._outcomes, self._is_lucky, first = 1, False, self.answers
        while scripts:
            self._script, self._made = scripts.pop(), []
            self._asker = get_ident() if self.is_followed else None
            try:
                yield
            finally:
                self._asker = None
            self.answers += 1
            if self._made[: len(self._script)] != self._script:
                self.note("it remembers what it drew")
            if self.is_followed:
                scripts += self._other_ways()
            elif self._is_lucky and self.answers - first < TRIES:
                scripts = [[]]  # one more try, with no script
            else:
                scripts = []

    def _other_ways(self) -> Iterator[list[Draw]]:
        """For each draw past the last script's end, a script for every other option there."""
        for place in range(len(self._script), len(self._made)):
            picked, count = self._made[place]
            yield from ([*self._made[:place], (n, count)] for n in range(count) if n != picked)


TRACKER = Tracker()
after_fork(TRACKER.let_go)
