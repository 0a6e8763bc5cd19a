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
    "mix(minimax(depth=2), random, p=0.7)",
    "seats(x=mix(mix(first, centre, p=0.4), win + focus), o=mix(bot, medium, p=0.5))",
    "plain.py:choose",
    "alphabeta(depth=3)",
    "exceptions('rows.csv') + medium",
    *("minimax(depth=2, utility=patterns, quiescence=True)", "search(nodes=300)"),
]
GRAVITY_BOARDS = ["4x4g", "5x4g", "connect4", "3x3x3g", "4x4x4g"]
SOLVABLE_WITH_GRAVITY = GRAVITY_BOARDS[:2]
GRAVITY_SPECS = [
    *("random", "rules", "first", "focus", "perfect", "mcts(simulations=40)", "bot"),
    *("threats", "block_threats", "prover(nodes=3000)", "minimax(nodes=2000, utility=parity)"),
    *(f"minimax(depth=3, utility={name})" for name in ("lines", "forks", "parity", "middle")),
    "minimax(depth=4, utility=parity(my_threats=7, their_threats=300), hurry=False)",
    "minimax(depth=2, utility=parity, prune=False)",
    "mix(minimax(depth=2, utility=parity), random)",
    "connectx('agent.py')",
    *("minimax(depth=3, utility=patterns, quiescence=True)", "search(nodes=300)"),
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
    "plain.py": """
import random

def choose(board, player):
    empty = [cell for cell in range(len(board)) if board[cell] == " "]
    return random.choice(empty[:2] if player == "X" else empty[-2:])
""",
    "agent.py": """
import random

moves_made = 0

def agent(observation, configuration):
    global moves_made
    moves_made += 1
    columns = [c for c in range(configuration.columns) if observation.board[c] == 0]
    return random.choice(columns) if moves_made % 3 else columns[observation.step % len(columns)]
""",
    "rows.csv": "position,move,mirrored\nX........,8,yes\n....X....,1,no\n",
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
    if "exceptions" in spec:
        return ["3x3"]
    return SOLVABLE if "perfect" in spec else BOARDS


def gravity_boards_for(spec):
    if "connectx" in spec:
        return [board for board in GRAVITY_BOARDS if len(arena.Game(board).shape) == 2]
    return SOLVABLE_WITH_GRAVITY if "perfect" in spec else GRAVITY_BOARDS


def cases():
    """By the name of its row, a spec and the boards on which it plays."""
    plain = {spec: (spec, boards_for(spec)) for spec in SPECS}
    return plain | {f"{s} with gravity": (s, gravity_boards_for(s)) for s in GRAVITY_SPECS}


def nodes():
    def on(board, player):
        moves = arena.run(["first", "random"], board, games=1, openings=4).moves[0].split()
        position, analyses = arena.Game(board).position(), []
        for cell in moves[:4]:
            analyses.append(player.analyse(position))
            position = position.play(int(cell))
        return f"{sum(a.nodes for a in analyses)} {digest([a.values for a in analyses])}"

    return {
        name: " ".join(on(board, arena.player(spec)) for board in boards)
        for name, (spec, boards) in cases().items()
        if any(search in spec for search in ("minimax", "alphabeta", "perfect", "mcts", "search"))
    }


def games():
    def of(spec, boards):
        played = arena.run([spec, "other=medium"], boards, games=6, seed=5, openings=1)
        assert set(played.detail) == {""}
        by_board = played.groupby("board")[["moves", "winner"]]
        return " ".join(digest(rows.to_numpy().tolist()) for _, rows in by_board)

    return {name: of(*case) for name, case in cases().items()}


def verdicts():
    cases = [
        ("3x3", spec, goal)
        for spec in ("medium", "rules", "rules + first", "minimax(depth=3)", "perfect + mcts")
        for goal in ("never-lose", "keep-value", "fastest")
    ]
    cases += [("3x3", spec, "never-lose") for spec in ("bot", "minimax(6, pressure)")]
    cases += [(b, "minimax(depth=2)", "never-lose") for b in ("4x4", "4x5", "3x3x3", "4x4x4")]
    cases += [("3x3", spec, "never-lose") for spec in ("mix(rules, perfect)", "plain.py:choose")]
    cases += [
        (board, f"minimax(depth=4, utility={utility})", goal)
        for board in SOLVABLE_WITH_GRAVITY
        for utility in ("lines", "parity")
        for goal in ("never-lose", "keep-value")
    ]
    found = {}
    for board, spec, goal in cases:
        result = arena.verify(spec, board, seat="O", goal=goal)
        facts = result.verdict, result.positions, result.moves, result.blunder
        found[f"{board} {spec} {goal}"] = " ".join(map(str, facts))
    for x, o, board in (
        ("random", "minimax(depth=3)", "3x3"),
        ("rules + first", "minimax(2, middle)", "3x3"),
        ("mix(medium, first, p=0.3)", "mix(mix(corner, centre), rules)", "3x3"),
        ("minimax(2, parity)", "medium", "4x4g"),
    ):
        odds = arena.odds(x, o, board)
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
        "gravity": ("minimax(depth=2, utility=parity)", "5x4g", {}),
        "spsa": ("minimax(1, lines + squares)", "5x5k4", score | {"trials": 20}),
        "a mix": ("mix(minimax(1, forks), win, p=tunable(0.5, 0, 1))", "3x3", score),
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


def book_rows(players, board):
    arena.run(players, board, games=9, book=f"{board}.book", jobs=1)
    with closing(sqlite3.connect(f"{board}.book")) as book:
        return digest(book.execute("SELECT * FROM choices ORDER BY 1, 2, 3").fetchall())


def identities(players, out, board="3x3"):
    arena.run(players, board, games=1, out=out)
    stored = json.loads(Path(out, "run.json").read_text())["identity"]["players"]
    return {entry["name"]: f"{entry['spec']} {entry['sources']}" for entry in stored}


def rosters():
    """The names under which a stored roster has each player's numbers."""
    players = [
        "seats(x=minimax(2, parity), o=minimax(depth=1) + minimax(3, forks(danger=4)))",
        "mix(minimax(2, pressure), bot(skip=2), p=0.25)",
        "early(mcts(simulations=9), plies=2) + minimax(nodes=99, hurry=False)",
    ]
    arena.run(players, "4x4g", games=1, out="numbers")
    stored = json.loads(Path("numbers", "run.json").read_text())["roster"]
    return {row.pop("player"): json.dumps(row, sort_keys=True) for row in stored}


def fingerprints():
    programs = ["program('perl last.pl', cwd='.')", "program(cwd='.', command='perl last.pl')"]
    players = ["bot(skip=1)", "careful", "minimax(1, pressure)", "saved/player.toml", *programs]
    searches = ["minimax(2, parity)", "minimax(2, forks)", "minimax(depth=3)", "prover(500)"]
    return {
        **identities(players, "files"),
        "a book": book_rows(["corner + minimax(depth=2)", "perfect"], "3x3"),
        "a book with gravity": book_rows(searches, "4x4g"),
        "a book of utilities": book_rows(["minimax(2, forks)", "minimax(2, pressure)"], "4x4"),
        **identities(["plain.py:choose", "agent.py", "mix(bot, medium)"], "bots", "4x4g"),
    }


def notebook_fingerprints():
    """They hash bytecode, so each version of Python has its own."""
    names = {"__name__": "__main__"}
    exec(compile(NOTEBOOK, "<cell>", "exec"), names)
    return identities([names["inner"], names["outer"]], "notebook")


if __name__ == "__main__":
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    parts = nodes, games, verdicts, trials, rosters, fingerprints, notebook_fingerprints
    json.dump({part.__name__: part() for part in parts}, sys.stdout, indent=2)
    print()
