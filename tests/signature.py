"""Print, as JSON, figures that change if anything about play, proof or tuning does.

It uses only the public interface. Run it in an empty folder and in a process of its own, because
the solver's node counts depend on what it has solved before.
"""

import hashlib
import json
import sqlite3
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import arena

BOARDS = ["3x3", "3x4", "4x4", "3x3x3", "5x5k4", "4x4x4", "2x3x2x3k3"]
SOLVABLE = BOARDS[:4]
SPECS = [
    *("random", "win", "block", "fork", "block_fork", "centre", "corner", "opposite_corner"),
    *("first", "focus", "medium", "rules", "perfect", "corner + perfect", "mcts(simulations=40)"),
    "early(corner, plies=3) + win",
    "seats(x=focus, o=early(seats(x=first, o=centre), plies=2))",
    *(f"minimax(depth=3, utility={name})" for name in ("outcome", "open_lines", "lines", "forks")),
    *(f"minimax(depth=3, {switch}=False)" for switch in ("prune", "table", "hurry")),
    "block + minimax(depth=4) + first",
    *("bot", "careful", "minimax(depth=2, utility=pressure)", "minimax(depth=2, utility=middle)"),
    "program('perl last.pl')",
    *("threats", "block_threats", "prover(nodes=3000)", "minimax(nodes=2000)"),
]
FILES = {
    "strategies/_taste.py": "import random\n\ndef pick(cells):\n    return random.choice(cells)\n",
    "strategies/mine.py": """
from _taste import pick
from arena import board_utility, line_utility, strategy, tunable

@strategy
def bot(pos, skip=0):
    return pos.wins or pick(pos.moves)  # café

@line_utility
def pressure(mine, theirs, *, fear=tunable(0.5, 0, 3)):
    return 0 if mine and theirs else mine**3 - fear * theirs**3

@board_utility
def middle(cells, lines):
    return cells[len(cells) // 2]

careful = "medium" + bot
""",
    "last.pl": '$| = 1; while (<>) { print rindex((split)[1], "."), "\\n" }\n',
    "saved/player.toml": """format = 1
player = "medium + program('perl ../last.pl') + '../strategies/mine.py:bot'"
""",
}
NOTEBOOK = """
import arena

GAME, FALLBACK, WEIGHTS = arena.Game("3x3"), arena.player("medium"), {"centre": [4, 0.5]}

@arena.strategy
def inner(pos, skip=arena.tunable(0, 0, 3)):
    return pos.moves[skip:]

@arena.strategy
def outer(pos):
    return inner(pos) if pos.game == GAME and WEIGHTS else FALLBACK.choices(pos)
"""


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def boards_for(spec):
    return SOLVABLE if "perfect" in spec else BOARDS


def nodes():
    def on(board, player):
        moves = arena.run(["first", "random"], board, games=1, openings=4).moves[0].split()
        position, analyses = arena.Game(board).position(), []
        for cell in moves[:4]:
            analyses.append(player.analyse(position))
            position = position.play(int(cell))
        return f"{sum(a.nodes for a in analyses)} {digest([a.values for a in analyses])}"

    searches = [spec for spec in SPECS if any(s in spec for s in ("minimax", "perfect", "mcts"))]
    return {s: " ".join(on(board, arena.player(s)) for board in boards_for(s)) for s in searches}


def games():
    def of(spec):
        played = arena.run([spec, "other=medium"], boards_for(spec), games=6, seed=5, openings=1)
        assert set(played.detail) == {""}
        by_board = played.groupby("board")[["moves", "winner"]]
        return " ".join(digest(rows.to_numpy().tolist()) for _, rows in by_board)

    return {spec: of(spec) for spec in SPECS}


def verdicts():
    cases = [
        ("3x3", spec, goal)
        for spec in ("medium", "rules", "rules + first", "minimax(depth=3)", "perfect + mcts")
        for goal in ("never-lose", "keep-value", "fastest")
    ]
    cases += [("3x3", spec, "never-lose") for spec in ("bot", "minimax(6, pressure)")]
    cases += [(b, "minimax(depth=2)", "never-lose") for b in ("4x4", "4x5", "3x3x3", "4x4x4")]
    found = {}
    for board, spec, goal in cases:
        result = arena.verify(spec, board, seat="O", goal=goal)
        facts = result.verdict, result.positions, result.moves, result.blunder
        found[f"{board} {spec} {goal}"] = " ".join(map(str, facts))
    for x, o in (("random", "minimax(depth=3)"), ("rules + first", "minimax(2, middle)")):
        odds = arena.odds(x, o)
        found[f"odds of {x} and {o}"] = f"{odds.x:.12f} {odds.o:.12f} {odds.positions}"
    return found


def trials():
    score = {"goal": "score", "games": 56, "trials": 40}
    cases = {
        **{name: ("minimax(depth=1)", "3x3", {"sampler": name}) for name in ("tpe", "random")},
        "cma-es and repair": ("minimax(depth=1)", "3x3", {"trials": 130}),
        "proved": ("minimax(depth=1)", "4x4", {"seed": 3}),
        "both seats": ("seats(x=minimax(1, forks), o=minimax(3))", "3x3", {"seat": "both"}),
        "a plug-in": ("minimax(depth=1, utility=pressure)", "3x3", {"trials": 12}),
        "score": ("minimax(depth=1)", "3x3x3", score | {"seed": 1}),
    }
    found = {}
    for name, (spec, board, settings) in cases.items():
        result = arena.tune(spec, board, out=True, **{"trials": 30} | settings)
        tried = [
            [t.state.name, f"{t.value:.9f}", *(f"{k}={v:.9g}" for k, v in t.params.items())]
            for t in result.study.trials
        ]
        gains = [f"{gain['gain']:.9f}" for gain in result.gains]
        saved = tomllib.loads((result.out / "best.toml").read_text())
        found[name] = f"{result.verdict} {result.trials} {digest([tried, gains])} {saved['check']}"
    return found


def identities(players, out):
    arena.run(players, games=1, out=out)
    stored = json.loads(Path(out, "run.json").read_text())["identity"]["players"]
    return {entry["name"]: f"{entry['spec']} {entry['sources']}" for entry in stored}


def fingerprints():
    programs = ["program('perl last.pl', cwd='.')", "program(cwd='.', command='perl last.pl')"]
    players = ["bot(skip=1)", "careful", "minimax(1, pressure)", "saved/player.toml", *programs]
    arena.run(["corner + minimax(depth=2)", "perfect"], games=9, book="my.book", jobs=1)
    with closing(sqlite3.connect("my.book")) as book:
        rows = book.execute("SELECT * FROM choices ORDER BY 1, 2, 3").fetchall()
    return identities(players, "files") | {"a book": digest(rows)}


def notebook_fingerprints():
    """They hash bytecode, so each version of Python has its own."""
    names = {"__name__": "__main__"}
    exec(compile(NOTEBOOK, "<cell>", "exec"), names)
    return identities([names["inner"], names["outer"]], "notebook")


if __name__ == "__main__":
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    parts = nodes, games, verdicts, trials, fingerprints, notebook_fingerprints
    json.dump({part.__name__: part() for part in parts}, sys.stdout, indent=2)
    print()
