"""Whole commands: how soon they start, and how they grow with the number of games."""

import statistics
import tempfile
from pathlib import Path

import arena
from benchmarks.timing import command, figure, print_head, print_row, seconds

RUN = ["-m", "arena", "run", "-p", "random", "-p", "medium"]


def _median_seconds(*words: object) -> str:
    times = []
    for _ in range(7):
        with tempfile.TemporaryDirectory() as folder:
            times.append(command(*(folder if word == "OUT" else word for word in words))[0])
    return f"{figure(statistics.median(times))} s"


def _cost(*words: object) -> str:
    spent, memory = command(*words)
    return f"{figure(spent)} s, {figure(memory)} GB"


def _moves(board: str, values: bool = False) -> str:
    games = arena.run(["random", "medium"], board, games=500_000)
    spent = seconds(lambda: arena.moves(games, values))
    return f"{figure(spent)} s for {games['plies'].sum():,} moves"


if __name__ == "__main__":
    print_head(["Command", "Measured", "Target"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print_row(["`arena --help`", _median_seconds("-m", "arena", "--help"), "0.2 s"])
        print_row(["`arena run`, 200 games", _median_seconds(*RUN, "--out", "OUT"), "2.5 s"])
        print_row(["`arena demo`", _median_seconds("-m", "arena", "demo", "--out", "OUT"), "30 s"])
        for millions in (10, 100):
            out = folder / str(millions)
            cost = _cost(*RUN, "--games", millions * 500_000, "--out", out)
            size = sum(part.stat().st_size for part in (out / "games").iterdir()) / 10**6
            print_row(
                [
                    f"`arena run`, {millions} million games",
                    f"{cost}, {figure(size)} MB on disk",
                    "linear, 1 GB",
                ]
            )
        cost = _cost("-m", "arena", "report", folder / "10")
        page = figure((folder / "10" / "report.html").stat().st_size / 1000)
        print_row(
            ["`arena report`, 10 million games", f"{cost}, a page of {page} KB", "30 s, 1 GB, 2 MB"]
        )
    # These come last, as a command's peak memory counts that of the process that starts it.
    print_row(["`arena.moves`, a million games on 3x3", _moves("3x3"), "seconds"])
    print_row(["the same with their values", _moves("3x3", values=True), ""])
    print_row(["`arena.moves`, a million games on 4x4x4", _moves("4x4x4"), "seconds"])
