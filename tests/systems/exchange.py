"""Store a run, a book and a study in this folder, or extend them to the size that is given."""

import sys

import arena

PLAYERS = ["random", "minimax(depth=2)", "strategies/bot.py", "strategies/saved.toml"]
SETTINGS = {"boards": ["3x3", "3x3x3"], "seed": 3, "openings": 1}
TUNING = {"player": "minimax(depth=1)", "boards": "3x3"}

if __name__ == "__main__":
    size = int(sys.argv[1])
    arena.run(PLAYERS, games=size, out="run", book="my.book", **SETTINGS)
    arena.tune(*TUNING.values(), trials=size, out="study")
