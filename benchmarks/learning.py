"""What `arena learn` gains, and how `search` does against other players at equal time.

Name some of `minimax`, `search`, `gomoku` and `export` to run only those. Pascal Pons's positions
and gomoku_openings.txt are read from the folder that ARENA_REFERENCE_DATA names. On gomoku the
opponents are ARENA_GOMOCUP_ENGINES, and a spec at 10 ms a move in ARENA_SPARRING_PARTNER.
"""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import arena
from benchmarks.engines import engine_paths
from benchmarks.timing import figure, print_head, print_row, seconds

SEEDS, LEARNING_SECONDS, GOMOKU_SECONDS = range(5), 60, 300
PAIRS = 1000  # of games
RESULT_COLUMNS = ["Score", "Elo", "ms a move", "Forfeits"]
TUNED = {
    "connect4": "minimax(4, parity([19, 58, 6], [8, 50, 5], my_threats=208, their_threats=427))",
    "4x4x4": "minimax(4, lines(mine=[2, 11, 144], theirs=[3, 9, 37]))",
}
SHORT_OPENINGS = {"connect4": 4, "4x4x4": 2}  # as in configs/
CONNECT4 = arena.Game("connect4")
DATA = os.environ.get("ARENA_REFERENCE_DATA")


def _match(ours: str, theirs: str, board: str, pairs: int, **settings: Any) -> pd.DataFrame:
    players = {"ours": ours, "theirs": theirs}
    return arena.run(players, board, games=pairs, seed=1000, **settings)


def _elo(games: pd.DataFrame) -> str:
    """From the score, with its 95% interval by pairs of games."""
    of_x = games.winner.map({"X": 2, "draw": 1, "O": 0}).astype(int)  # in half points
    by_pair = of_x.where(games.x == "ours", 2 - of_x).groupby(games.game // 2).sum()
    lead = arena.sprt([int((by_pair == total).sum()) for total in range(5)])
    return f"{lead.elo:+.0f} ± {lead.margin:.0f}"


def _result(games: pd.DataFrame) -> list[str]:
    table = arena.standings(games).set_index("player").loc[["ours", "theirs"]]
    paces = [figure(1000 * pace) for pace in table.seconds_per_move]
    return [f"{table.score.iloc[0]:.1%}", _elo(games), " and ".join(paces), f"{table.faults.sum()}"]


@cache
def _keeps_the_value(moves: str, is_won: bool, move: int) -> bool:
    after = CONNECT4.position(moves=moves).play(move)
    value = arena.solve(after, detail="value", time_limit=None).value
    return value == ("loss" if is_won else "draw")


def _share_kept(spec: str) -> str:
    """Of Pons's positions that are not lost. A tie counts by the chance of a good move."""
    assert DATA
    rows = map(str.split, Path(DATA, "connect4", "Test_L1_R2").read_text().splitlines())
    player, shares = arena.player(spec), []
    for moves, score in rows:
        if int(score) >= 0:
            choices = player.choices(CONNECT4.position(moves=moves))
            shares.append(fmean(_keeps_the_value(moves, int(score) > 0, m) for m in choices))
    return f"{fmean(shares):.1%}"


def _minimax(folder: Path) -> None:
    print_head(["Board", "Measure", *(f"Seed {seed}" for seed in SEEDS)])
    for board, tuned in TUNED.items():
        learned = [
            arena.learn(
                None, board, seed=s, time_limit=LEARNING_SECONDS, out=folder / f"{board}{s}"
            )
            for s in SEEDS
        ]
        print_row([board, "games of self-play", *(figure(each.games) for each in learned)])
        held_out = [
            _match(each.player, tuned, board, PAIRS, opening_file=each.out / "openings.txt")
            for each in learned
        ]
        print_row(["", "Elo, from held-out openings", *map(_elo, held_out)])
        plies = SHORT_OPENINGS[board]
        short = [_match(each.player, tuned, board, PAIRS, openings=plies) for each in learned]
        print_row(["", f"Elo, from {plies} random plies", *map(_elo, short)])
        if board == "connect4" and DATA:
            kept = [_share_kept(each.player) for each in learned]
            print_row(["", f"value kept in L1_R2 (tuned: {_share_kept(tuned)})", *kept])


def _search(folder: Path) -> None:
    """It gets the nodes that it searches in the time that its opponent takes."""
    opponents = {
        "4x4x4": f"prover(nodes=3000) + {TUNED['4x4x4']}",
        "connect4": TUNED["connect4"].replace("(4,", "(8,"),
        "score4": "minimax(6, parity)",
    }
    print_head(["Board", "Against", "Weights", "Nodes", *RESULT_COLUMNS])
    for board, theirs in opponents.items():
        learned = arena.learn("search", board, time_limit=LEARNING_SECONDS, out=folder / board)
        file = str(learned.out / "weights.json")
        for name, utility in {"formula": "patterns", "learned": f"patterns({file!r})"}.items():
            plies, nodes = SHORT_OPENINGS.get(board, 4), 2000
            for pairs in (50, 50, PAIRS // 2):
                ours = f"search(nodes={nodes}, utility={utility})"
                games, used = _match(ours, theirs, board, pairs, openings=plies, jobs=1), nodes
                pace = arena.standings(games).set_index("player").seconds_per_move
                nodes = round(nodes * pace["theirs"] / pace["ours"])
            print_row([board, f"`{theirs}`", name, figure(used), *_result(games)])


def _gomoku(folder: Path) -> None:
    assert DATA
    learned = arena.learn(None, "gomoku", time_limit=GOMOKU_SECONDS, out=folder / "gomoku")
    with_file = f"patterns({str(learned.out / 'weights.json')!r})"
    matches = [(f"gomocup({p!r}, seconds={s})", s) for p in engine_paths() for s in (0.01, 0.1)]
    if partner := os.environ.get("ARENA_SPARRING_PARTNER"):
        matches.insert(0, (partner, 0.01))
    print_head(["Against", "Seconds", "Weights", *RESULT_COLUMNS])
    for theirs, pace in matches:
        for name, utility in {"formula": "patterns", "learned": with_file}.items():
            if name == "learned" or pace < 0.1:
                ours, file = f"search(seconds={pace}, utility={utility})", "gomoku_openings.txt"
                games = _match(ours, theirs, "gomoku", 200, opening_file=Path(DATA, file))
                print_row([f"`{theirs}`", f"{pace}", name, *_result(games)])


def _export(folder: Path) -> None:
    """The time of a move, over the quiet positions of a few games."""
    spec, game = "minimax(depth=6)", arena.Game("4x4x4")
    arena.export(spec, game, out=folder / "bot.js", time_limit=1)
    played = arena.run([spec, "minimax(depth=4)"], game, games=5, openings=2).moves
    positions = [game.position(moves=m.split()[:ply]) for m in played for ply in (2, 4, 6, 8)]
    asked, player = "".join(f"{game.name} {p.cells}\n" for p in positions), arena.player(spec)
    command = ["node", str(folder / "bot.js")]
    in_node = seconds(lambda: subprocess.run(command, input=asked.encode(), capture_output=True))
    in_arena = seconds(lambda: [player.choices(position) for position in positions])
    print_head(["Player", "ms a move in Node.js", "In arena"])
    paces = [figure(1000 * spent / len(positions)) for spent in (in_node, in_arena)]
    print_row([f"`{spec}` on {game}", *paces])


if __name__ == "__main__":
    parts = {"minimax": _minimax, "search": _search, "export": _export}
    parts |= {"gomoku": _gomoku} if DATA else {}
    with TemporaryDirectory() as temporary:
        for name in sys.argv[1:] or parts:
            parts[name](Path(temporary))
