"""Find openings that leave both sides a fair chance: of many, those that a search rates level."""

import math
from itertools import islice
from pathlib import Path
from statistics import fmean

from arena.engine.evaluation import MAX_SCORE
from arena.engine.features import SMALL_BOARD
from arena.engine.functions import CHOOSE
from arena.errors import ArenaError, counted, whole_number
from arena.game.board import Game
from arena.game.openings import Moves, Openings, as_line, central_cells
from arena.game.position import replay
from arena.players.engines import Engines
from arena.players.player import Player
from arena.proofs.verify import MAX_SEED
from arena.solving.oracle import Oracle
from arena.specs.resolve import BuiltIn, player
from arena.support.notices import notice
from arena.support.paths import as_path
from arena.support.progress import Progress
from arena.support.writing import disk_errors, write_file
from arena.tournament.openings import distinct
from arena.workers.pool import Workers
from arena.workers.worker import Worker

MAX_COUNT = 5_000
SOLVED_CELLS = 20  # up to which an opening is even only if it is a draw with perfect play
CANDIDATES_EACH, FEWEST_CANDIDATES = 10, 200
MOST_KEPT = 1 / 4  # of the candidates, where a board has few
MOST_MOVE_ORDERS = 2e7  # within a search's depth
MOST_DEPTH = 8
SEARCH_NODES = 10_000
BATCH = 20  # openings in one task


def openings(
    board: Game | str = "3x3",
    count: int = 100,
    *,
    plies: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    out: str | Path | None = None,
) -> list[str]:
    """Up to `count` roughly even openings, of which no two are mirror images, such as "h8 h9".

    With `out` they are written there too, one a line.
    """
    game, count = Game(board), whole_number("count", count, 1, MAX_COUNT)
    plies = Openings.plenty_for(game).plies if plies is None else plies
    like = Openings(whole_number(f"plies on {game}", plies, 1, game.size - 1), is_central=True)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    path = None if out is None else as_path("out", out)
    workers = Workers(jobs)
    if like.plies > central_cells(game).sum():
        raise ArenaError(f"the middle of {game} has no room for {like.plies} plies: use fewer")
    candidates = distinct(game, like, max(FEWEST_CANDIDATES, CANDIDATES_EACH * count), seed)
    if game.size <= SOLVED_CELLS:
        even = _draws(game, candidates, count)
    else:
        even = _most_level(workers, game, candidates, count)
    lines = [as_line(game, moves) for moves in even]
    if len(lines) < count:
        found = f"{counted(len(lines), 'even opening')} of {like.plies} plies on {game}"
        if not lines:
            raise ArenaError(f"found {found}: try other --plies")
        notice(f"Found only {found}. For more, try other --plies.")
    if path:
        _write(path, "".join(f"{line}\n" for line in lines))
    return lines


def _draws(game: Game, candidates: list[Moves], count: int) -> list[Moves]:
    def find(oracle: Oracle) -> list[Moves]:
        ends = ((moves, replay(game.position(), moves)[-1]) for moves in candidates)
        return list(islice((moves for moves, end in ends if oracle.value(end) == 0), count))

    with Progress("Solving", "openings"):
        return Oracle(game).consult(find)


def _judges(game: Game) -> list[str]:
    """A minimax favours whoever moves last in it, so there is one of each parity."""
    if game.size > SMALL_BOARD:
        return [f"search(nodes={SEARCH_NODES})"]
    deepest = int(math.log(MOST_MOVE_ORDERS, max(2, len(game.position().moves))))
    depth = min(max(2, deepest), MOST_DEPTH)
    return [f"minimax(depth={each})" for each in (depth - 1, depth)]


def _most_level(workers: Workers, game: Game, candidates: list[Moves], count: int) -> list[Moves]:
    searches = [player(BuiltIn(spec)) for spec in _judges(game)]
    starts = range(0, len(candidates), BATCH)
    tasks = ((game, searches, candidates[start : start + BATCH]) for start in starts)
    leads: dict[Moves, float] = {}
    with (
        workers.started(searches, [CHOOSE]),
        Progress("Rating", "openings", len(candidates)) as bar,
    ):
        for some in workers.map(_rate_batch, tasks, lambda: bar.show(len(leads))):
            leads.update(some)
    undecided = [moves for moves in candidates if leads[moves] < math.inf]
    best = set(sorted(undecided, key=leads.__getitem__)[: min(count, int(MOST_KEPT * len(leads)))])
    return [moves for moves in candidates if moves in best]


def _rate_batch(worker: Worker, task: tuple[Game, list[Player], list[Moves]]) -> dict[Moves, float]:
    game, searches, _ = task
    return worker.call(game, searches, _leads, *task)


def _leads(
    engines: Engines, game: Game, searches: list[Player], batch: list[Moves]
) -> dict[Moves, float]:
    """By how much either side leads. It is infinite if a search finds a forced win."""
    values: dict[Moves, list[int]] = {moves: [] for moves in batch}
    for search in searches:
        with engines.open(game, [search]) as engine:
            for moves in batch:
                position = replay(game.position(), moves)[-1]
                by_cell = engine.values(position)
                values[moves].append(max(by_cell[cell] for cell in position.moves))
    return {
        moves: math.inf if max(map(abs, rated)) > MAX_SCORE else abs(fmean(rated))
        for moves, rated in values.items()
    }


def _write(path: Path, text: str) -> None:
    """A run that started from a file can go on only with that same file."""
    with disk_errors(path):
        if path.exists() and (path.is_dir() or path.read_bytes() != text.encode()):
            raise ArenaError(f"{path} exists, and is not these openings: name another --out")
        path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, text)
