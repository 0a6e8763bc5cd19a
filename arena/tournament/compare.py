"""Is one player stronger than another? A sequential test, which stops as soon as it knows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from arena.analysis.sprt import Sprt, weighted_sprt
from arena.display import Block, Displayed, Table
from arena.engine.functions import PLAY
from arena.engine.played import pair_points
from arena.errors import ArenaError, counted, whole_number
from arena.game.board import Game
from arena.game.chosen_openings import ChosenMoves
from arena.game.openings import Openings
from arena.specs.resolve import Spec
from arena.support.paths import as_path
from arena.support.progress import Progress
from arena.tournament.dispatch import Dispatcher
from arena.tournament.schedule import MAX_GAMES, Schedule, make_schedule
from arena.tournament.store.games import check_parts, read_games, read_parts
from arena.tournament.store.manifest import FORMER_OPENINGS, holds, read_manifest, write_manifest
from arena.tournament.storing import functions_to_store, storing, write_results
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT
from arena.workers.pool import Workers

BLOCK = 50  # pairs between one look at the evidence and the next
MOST_REMEMBERED = 100_000  # different pairs
TIMES_EACH = 10  # that they have been played, on average, when no new one is to be expected


class Pair(NamedTuple):
    points: int  # A's, in halves
    moves: list[str]
    forfeits: list[str]


@dataclass
class _Evidence:
    """The pairs so far. One that repeats another move for move tells nothing new."""

    counts: list[int] = field(default_factory=lambda: [0] * 5)
    forfeits: Counter[str] = field(default_factory=Counter)
    repeats: int = 0
    _known: set[tuple[str, ...]] = field(default_factory=set)

    def add(self, pairs: list[Pair]) -> None:
        for pair in pairs:
            self.counts[pair.points] += 1
            self.forfeits.update(pair.forfeits)
            if not pair.forfeits:
                self.repeats += tuple(pair.moves) in self._known
                if len(self._known) < MOST_REMEMBERED:
                    self._known.add(tuple(pair.moves))

    @property
    def different(self) -> int:
        return sum(self.counts) - self.repeats

    @property
    def is_exhausted(self) -> bool:
        return sum(self.counts) >= TIMES_EACH * self.different

    def test(self, *hypotheses: float) -> Sprt:
        share = self.different / sum(self.counts) if self.repeats else 1
        return weighted_sprt(self.counts, share, *hypotheses)

    def notes(self, schedule: Schedule) -> Iterator[str]:
        ((game, openings),) = schedule.openings.items()
        if openings.listed and (shortage := openings.advice(game, sum(self.counts))):
            yield shortage
        if self.repeats > self.different:
            plenty = Openings.plenty_for(game).plies
            is_short = openings.plies < plenty and not openings.listed
            advice = f" For more, use --openings {plenty}." if is_short else ""
            different = counted(self.different, "different one")
            yield f"The pairs have only {different}, and a repeat is no new evidence.{advice}"
        if self.forfeits:
            games, commonest = self.forfeits.total(), self.forfeits.most_common(1)[0][0]
            yield f"{counted(games, 'game')} ended in a forfeit, as by {commonest}."


@dataclass(frozen=True)
class Comparison(Sprt, Displayed):
    a: str
    b: str
    elo0: float
    elo1: float
    counts: list[int]  # of pairs, by A's points in them: 0, ½, 1, 1½, 2
    faults: int
    notes: list[str]

    @property
    def summary(self) -> list[str]:
        return [
            self._headline(),
            f"After {counted(self.pairs, 'pair')} of games, the lead of {self.a} is "
            f"{self.elo:+.1f} ± {self.margin:.1f} Elo. LLR {self.llr:+.2f}, between "
            f"{self.lower:+.2f} (no) and {self.upper:+.2f} (yes).",
            *self.notes,
        ]

    def blocks(self) -> list[Block]:
        points = [f"Points of {self.a}", "0", "0.5", "1", "1.5", "2"]
        return [*self.summary, Table(points, [["Pairs", *(f"{n:,}" for n in self.counts)]])]

    def _headline(self) -> str:
        """Each verdict rules one hypothesis out, which need not be a lead of 0."""
        a, b = self.a, self.b
        if self.verdict == "unknown":
            question = (
                f"weaker than {b} by {-self.elo0:g} Elo" if self.elo0 < 0 else f"stronger than {b}"
            )
            return f"unknown: these games do not show whether {a} is {question}."
        if self.verdict == "stronger" and self.elo0 < 0:
            return f"no regression: {self._bound('weaker', -self.elo0)}"
        if self.verdict == "stronger":
            return f"stronger: {_lead(a, b, self.elo0)}"
        if self.elo1 > 0:
            return f"not-stronger: {self._bound('stronger', self.elo1)}"
        return f"not-stronger: {_lead(b, a, -self.elo1)}"

    def _bound(self, quality: str, elo: float) -> str:
        claim = f"{self.a} is not {quality} than {self.b} by as much as {elo:g} Elo."
        if abs(self.elo) > self.margin:
            claim += f" Of the two, {self.a if self.elo > 0 else self.b} is the stronger."
        return claim


def _lead(first: str, second: str, least: float) -> str:
    return f"{first} is stronger than {second}{f' by over {least:g} Elo' if least else ''}."


def compare(
    a: Spec,
    b: Spec,
    board: Game | str = "3x3",
    *,
    elo0: float = 0,
    elo1: float = 10,
    alpha: float = 0.05,
    beta: float = 0.05,
    openings: int | None = None,
    moves: ChosenMoves | None = None,
    opening_file: str | Path | None = None,
    max_pairs: int = 20_000,
    seed: int = 0,
    jobs: int | None = None,
    out: str | Path | None = None,
    time_limit: float | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    memory_limit: float | None = None,
    cluster: Any = None,
    book: str | Path | None = None,
) -> Comparison:
    """Test "A is `elo1` stronger than B" against "A is only `elo0` stronger", on paired games.

    Unless some are chosen, the `openings` are plenty, and near the centre of a large board.
    """
    seen, hypotheses = _Evidence(), (elo0, elo1, alpha, beta)
    test = seen.test(*hypotheses)
    max_pairs = whole_number("max_pairs", max_pairs, 1, MAX_GAMES)
    workers = Workers(jobs, time_limit, move_timeout, cluster, book, memory_limit)
    starts = openings or 0, moves, opening_file
    schedule = make_schedule(workers, [a, b], Game(board), max_pairs, seed, *starts)
    if len(schedule.entries) != 2 or len(schedule.players) != 2:
        raise ArenaError("compare takes two players, not a grid or a folder: use arena run")
    folder = None if out is None else as_path("out", out)
    if openings is None and moves is None and opening_file is None:
        schedule = _with_default_openings(schedule, folder)
    functions = functions_to_store(schedule) if folder else [PLAY]
    with workers.started(schedule.players, functions), ExitStack() as stack:
        parts = stack.enter_context(storing(folder, schedule, workers)) if folder else None
        known = _stored_pairs(folder, schedule) if folder else {}
        dispatcher = Dispatcher(workers, schedule)
        progress = stack.enter_context(Progress("Comparing", "pairs"))
        for start in range(0, max_pairs, BLOCK):
            block = range(start, min(start + BLOCK, max_pairs))
            lacking = [range(n, n + 1) for n in block if n not in known]
            wanted = [block] if len(lacking) == len(block) else lacking
            for outcome in dispatcher.play((0, numbers) for numbers in wanted):
                played = outcome.played
                ids = range(played.first, played.first + len(played))
                faults = {n: f"{f.reason}: {f.detail}" for n, f in played.faults.items()}
                known |= _pairs(schedule, ids, played.winners, played.moves(), faults)
                progress.show(start + len(known), f"LLR {test.llr:+.2f}")
                if parts:
                    parts.add(outcome)
                    parts.write_if_due()
            if not all(number in known for number in block):
                break  # the time ran out, and a part of a block would favour quick games
            seen.add([known.pop(number) for number in block])
            if (test := seen.test(*hypotheses)).verdict != "unknown" or seen.is_exhausted:
                break
        workers.report_book()
        if parts and folder:
            parts.write()
            _close_run(folder)
    name_a, name_b = schedule.pairing(0).names
    facts = {**vars(test), "a": name_a, "b": name_b, "elo0": elo0, "elo1": elo1}
    notes = list(seen.notes(schedule))
    return Comparison(**facts, counts=seen.counts, faults=seen.forfeits.total(), notes=notes)


def _with_default_openings(schedule: Schedule, folder: Path | None) -> Schedule:
    (game,) = schedule.boards
    stored = replace(schedule, openings={game: Openings(FORMER_OPENINGS)})
    if folder and holds(folder, stored.identity):
        return stored
    return replace(schedule, openings={game: Openings.plenty_for(game)})


def _stored_pairs(folder: Path, schedule: Schedule) -> dict[int, Pair]:
    check_parts(folder)
    games = read_games(folder)
    ids, winners = games["game"].tolist(), games["winner"].cat.codes.to_numpy()
    faulty = games.loc[games["detail"] != "", ["game", "reason", "detail"]].to_numpy()
    faults = {game: f"{reason}: {detail}" for game, reason, detail in faulty}
    return _pairs(schedule, ids, winners, games["moves"].tolist(), faults)


def _pairs(
    schedule: Schedule, ids: Sequence[int], winners: Any, moves: list[str], faults: dict[int, str]
) -> dict[int, Pair]:
    def forfeit(row: int) -> str:
        name_a, name_b = schedule.pairing(0).names
        side_of_a = ids[row] % 2
        return f"{name_b if winners[row] == side_of_a else name_a} ({faults[ids[row]]})"

    return {
        ids[row] // 2: Pair(
            points, moves[row : row + 2], [forfeit(r) for r in (row, row + 1) if ids[r] in faults]
        )
        for row, points in zip(range(0, len(ids), 2), pair_points(winners), strict=True)
    }


def _close_run(folder: Path) -> None:
    """The test needed no more games than these, so as a run the folder is finished."""
    last = max((max(part["game"].to_numpy()) for part in read_parts(folder)), default=0)
    write_manifest(folder, read_manifest(folder) | {"games": int(last) // 2 + 1})
    write_results(folder)
