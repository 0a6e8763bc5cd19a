"""What each weight is worth, measured by playing without it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from arena.analysis.elo import elo_of
from arena.display import Block, Table
from arena.engine.functions import PLAY
from arena.errors import ArenaError, shorten, whole_number
from arena.game.board import Game
from arena.game.chosen_openings import read_openings
from arena.game.openings import Openings
from arena.players.player import Player
from arena.proofs.verify import MAX_SEED
from arena.specs.resolve import Spec
from arena.tournament.openings import distinct, in_turn
from arena.tournament.schedule import MAX_GAMES
from arena.tuning.matches import Matches, mean_and_margin, play_all, whole_rounds
from arena.tuning.worth import each_zeroed
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT
from arena.workers.loading import load_player
from arena.workers.pool import Workers

COLUMNS = "weight", "value", "elo_lost", "low", "high"
DEFAULT_GAMES = 2000
WHOLE = "the whole player"


def ablate(
    player: Spec,
    board: Game | str = "3x3",
    *,
    games: int = DEFAULT_GAMES,
    openings: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    memory_limit: float | None = None,
    cluster: Any = None,
) -> pd.DataFrame:
    """Play `games` games against itself with each weight, and each list of them, set to zero.

    A row has the Elo that this loses, with its 95% interval. The most valuable comes first.
    """
    game, games = Game(board), whole_number("games", games, 1, MAX_GAMES)
    like = Openings.plenty_for(game) if openings is None else read_openings([game], openings)[game]
    seed = whole_number("seed", seed, 0, MAX_SEED)
    workers = Workers(jobs, None, move_timeout, cluster, player_memory=memory_limit)
    whole = load_player(player, [game], workers.limits)
    if not each_zeroed(whole, game):
        raise ArenaError(f"{whole} has no weights: try a player such as minimax(depth=2)")
    with workers.started([whole], [PLAY]):
        return ablation_of(workers, whole, {game: like}, games, seed)


def ablation_of(
    workers: Workers, whole: Player, like: dict[Game, Openings], games: int, seed: int
) -> pd.DataFrame:
    """Both games of a pair have the same draws. So a weight that changes no move loses just 0."""
    boards, pairs = list(like), -(-games // (2 * len(like)))
    drawn = {game: distinct(game, like[game], pairs, seed) for game in boards}
    different = min(map(len, drawn.values()))
    openings = {(WHOLE, game): in_turn(moves[:different]) for game, moves in drawn.items()}
    played = {WHOLE: whole}, whole_rounds(pairs, different), openings, seed
    matches = Matches(boards, [0, 1], *played, faults_lose=True, is_self_play=True)
    zeroed, rows = each_zeroed(whole, boards[0]), []
    results = play_all(workers, matches, [each.player for each in zeroed], "Ablating")
    for each, (scores,) in zip(zeroed, results, strict=True):
        # With one opening, as from the empty board, the games differ by their draws alone.
        mean, margin = mean_and_margin(scores, different if different > 1 else matches.pairs)
        rows.append((each.name, each.value, *_elo_lost(mean, margin, scores.size)))
    table = pd.DataFrame(rows, columns=list(COLUMNS), dtype=object).astype(
        dict.fromkeys(COLUMNS[2:], float) | {"weight": str}
    )
    return table.sort_values("elo_lost", ascending=False, kind="stable", ignore_index=True)


def _elo_lost(mean: float, margin: float, pairs: int) -> list[float]:
    """With its interval. A score of 0 or 1 has no rating, so it counts as half a game from that."""
    least = 1 / (4 * pairs)
    scores = np.clip([mean, mean + margin, mean - margin], least, 1 - least)
    return [0.0 - elo_of(score) for score in scores]


def describe_ablation(table: pd.DataFrame) -> Iterator[Block]:
    rows = [_row(*row) for row in table.itertuples(index=False)]
    yield Table(("weight", "value", "Elo lost without it (95%)"), rows)


def _row(weight: str, value: Any, elo_lost: float, low: float, high: float) -> list[str]:
    worth = f"{round(elo_lost):+} ({round(low):+} to {round(high):+})"
    is_idle = low == high == 0
    return [weight, shorten(value, 24), "0: no result changed" if is_idle else worth]
