"""The README's first commands, each with an empty compile cache, and then with a full one.

Name other checkouts of arena as arguments, to time them turn by turn with this one.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import command, figure, print_head, print_row

HERE = Path(__file__).parents[1]
PLAYERS = "-p", "random", "-p", "medium", "-p", "minimax(depth={2,4})"
REFUTED = 1
# Each with its exit status. The later ones use the files that the earlier ones write.
COMMANDS = [
    (["run", "-b", "3x3", "-b", "4x4x4", *PLAYERS, "--out", "results/first"], 0),
    (["verify", "minimax(depth=3)", "--seat", "O"], REFUTED),
    (["tune", "-p", "minimax(depth=3)", "--out", "results/safe"], 0),
    (["export", "results/safe/best.toml", "--out", "bot.js"], 0),
]


def _seconds(words: list[str], status: int, checkout: Path, folder: Path, cache: Path) -> str:
    folder.mkdir(exist_ok=True)
    shutil.copytree(HERE / "examples", folder / "examples", dirs_exist_ok=True)
    os.chdir(folder)
    settings = {"PYTHONPATH": str(checkout), "NUMBA_CACHE_DIR": str(cache)}
    spent, _ = command("-m", "arena", *words, env=settings, status=status)
    return f"{figure(spent)} s"


if __name__ == "__main__":
    others = [Path(name).resolve() for name in sys.argv[1:]]
    print_head(["Command", "Empty cache", "Full cache", *(f"Empty, in {each}" for each in others)])
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for number, (words, status) in enumerate(COMMANDS):
            cache = scratch / f"cache-{number}"
            turns = [(HERE, "cold"), (HERE, "warm"), *((each, each.name) for each in others)]
            times = [_seconds(words, status, code, scratch / to, cache) for code, to in turns]
            print_row([f"`arena {' '.join(words)}`", *times])
        os.chdir(HERE)
