"""Real Gomocup engines: do they finish 100 games of gomoku with no forfeit?

ARENA_GOMOCUP_ENGINES lists their paths, separated as in PATH. Without it, this is skipped.
"""

import os
from pathlib import Path

import arena
from benchmarks.timing import figure, print_head, print_row

OPENINGS, SECONDS, OPPONENT = 50, 0.1, "minimax(depth=2)"


def engine_paths() -> list[str]:
    return list(filter(None, os.environ.get("ARENA_GOMOCUP_ENGINES", "").split(os.pathsep)))


def main() -> None:
    if not (paths := engine_paths()):
        print("Skipped, as ARENA_GOMOCUP_ENGINES names no engine.")
        return
    openings = arena.openings("gomoku", OPENINGS)
    print_head(["Engine", "Games", "Forfeits", f"Score against `{OPPONENT}`", "ms a move"])
    for path in paths:
        players = {"engine": f"gomocup({path!r}, seconds={SECONDS})", "opponent": OPPONENT}
        games = arena.run(players, "gomoku", games=len(openings), moves=openings)
        (row,) = arena.standings(games).query("player == 'engine'").to_dict("records")
        cost = figure(1000 * row["seconds_per_move"])
        print_row(
            [Path(path).name, f"{row['games']}", f"{row['faults']}", f"{row['score']:.0%}", cost]
        )
        for detail in sorted(set(games["detail"]) - {""}):
            print(f"    {detail}")


if __name__ == "__main__":
    main()
