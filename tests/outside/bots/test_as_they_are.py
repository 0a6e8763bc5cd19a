"""Bots that are methods, scripts, notebooks or pages, or that keep their board in a variable."""

import json
import shutil
import textwrap
from pathlib import Path

import pytest

import arena
from arena.errors import ArenaError, Unreadable
from arena.outside.bots.functions.trials.probes import probes

pytestmark = pytest.mark.usefixtures("no_extra_rounds")

SAMPLES = Path(__file__).with_name("samples")
BEST = """
from flat_search import best_cells

def best(cells, me="O"):
    return best_cells(cells, me, "XO"[me == "X"], " ")[0]
"""
BEST_IN_JAVASCRIPT = """
function best(cells, me = "O") {
  const lines = ["012", "345", "678", "036", "147", "258", "048", "246"], known = new Map();
  function worth(text, mover, waiter) {
    if (lines.some((line) => [...line].every((n) => text[n] === waiter))) return [-1];
    if (known.has(text)) return known.get(text);
    let found;
    for (let n = 0; n < 9; n++) {
      if (text[n] !== " ") continue;
      const value = -worth(text.slice(0, n) + mover + text.slice(n + 1), waiter, mover)[0];
      if (!(found?.[0] >= value)) found = [value, n];
    }
    return known.set(text, found ?? [0]).get(text);
  }
  const text = cells.map((cell) => (cell === "X" || cell === "O" ? cell : " ")).join("");
  return worth(text, me, me === "X" ? "O" : "X")[1];
}
"""


def files(texts):
    """Each that calls `best` gets it. The first is the bot's."""
    shutil.copy(SAMPLES / "flat_search.py", ".")
    for name, text in texts.items():
        text, is_python = textwrap.dedent(text), name.endswith(".py")
        if not is_python and not shutil.which("node"):
            pytest.skip("Node is not installed")
        if "best(" in text and not name.endswith("html"):
            text = BEST + text if is_python else text + BEST_IN_JAVASCRIPT
        Path(name).write_text(text)


def move_of(spec, cells):
    [move] = arena.player(spec).choices(arena.Game("3x3").position(cells))
    return move


PROMPTS = """
    def reply(board):
        return best(board)

    board = [" "] * 9
    while True:
        try:
            name = input("Name? ")
            break
        except:
            print("Again")
    greeting = "Hello " + name
    while " " in board:
        board[int(input())] = "X"
        board[reply(board)] = "O"
    """
TK = """
    import time
    from tkinter import *
    from tkinter import messagebox

    class App(Tk):
        def __init__(self):
            super().__init__()
            self.title("Noughts")
            self.cells = [" "] * 9
            self.buttons = [Button(self, relief=SUNKEN) for _ in range(9)]
            self.mainloop()

        def click(self, cell):
            self.cells[cell] = "X"
            self.reply()

        def reply(self):
            time.sleep(60)
            cell = best(self.cells)
            self.cells[cell] = "O"
            self.buttons[cell]["text"] = "O"
            if messagebox.askyesno("Go on?"):
                pass

    App()
    """
BOARD_OBJECT = """
    class Grid:
        def __init__(self):
            self.cells, self.winner = [" "] * 9, None

        def put(self, cell, mark):
            self.cells[cell] = mark
            self.winner = mark if self.cells[:3] == [mark] * 3 else None

    class Player:
        def __init__(self, letter):
            self.letter = letter

    class Smart(Player):
        def move(self, game):
            return None if game.winner else best(game.cells, self.letter)

    def play():
        game, smart = Grid(), Smart("O")
        game.put(smart.move(game), "O")
    """
# By what each shows: its spec, and its files. Each is a perfect O.
PERFECT = {
    "prompts": ("bot.py:reply", {"bot.py": PROMPTS}),
    "a helper that prompts": (
        "bot.py:move",
        {"bot.py": "import game\ndef move(board): return game.reply(board)", "game.py": PROMPTS},
    ),
    "a loop in a window": (
        "bot.py",
        {
            "bot.py": """
            import random, sys
            import pygame

            def computer_move(board):
                return best(board)

            screen = pygame.display.set_mode((300, 300))
            while True:
                first = random.random()
                for event in pygame.event.get():
                    sys.exit()
            """
        },
    ),
    "a window's class": ('bot.py:App.reply(board_in="cells")', {"bot.py": TK}),
    "a board object": (
        'bot.py:Smart.move(board_in="Grid.cells", winner=None)',
        {"bot.py": BOARD_OBJECT},
    ),
    "a board for the constructor": (
        "bot.py:Search.run",
        {
            "bot.py": """
            class Search:
                def __init__(self, board, depth=0):
                    self.start, self.depth = list(board), depth

                def run(self):
                    return best(self.start) if self.depth == 9 else self.start.index(" ")

            def turn(board):
                return Search(board, depth=9).run()
            """
        },
    ),
    "globals, and an exit": (
        'bot.py:think(board_in="squares", move_in="choice", turn="moves_made")',
        {
            "bot.py": """
            squares, choice, turn = [" "] * 9, None, 0

            def think():
                global choice
                choice = best(squares) if turn == 9 - squares.count(" ") else squares.index(" ")
                if turn > 5:
                    exit()

            if __name__ == "__main__":
                squares[int(input())] = "X"
                turn += 1
                think()
            """
        },
    ),
    "a table that is filled as it loads": (
        "bot.py:move",
        {
            "bot.py": """
            ORDER, count = [], 0

            def fill():
                global count
                for cell in range(9):
                    ORDER.append(cell)
                    count += 1

            def move(board):
                return ORDER[best(board) % count]

            fill()
            """
        },
    ),
    "a script with a prompt": (
        "bot.js:move",
        {
            "bot.js": """
            const prompt = require("prompt-sync")();
            const move = (board) => best(board);
            const name = prompt("Name? ");
            console.log(name.length);
            require("readline").createInterface({ input: process.stdin }).question("?", () => {});
            """
        },
    ),
    "a constant board and a pause": (
        'bot.js:computerTurn(board_in="squares")',
        {
            "bot.js": """
            const squares = Array(9).fill("");
            function computerTurn() {
              setTimeout(() => (squares[best(squares)] = "O"), 60000);
            }
            document.body.onclick = (event) => (squares[event.target.id] = "X");
            """
        },
    ),
    "a class in JavaScript": (
        'bot.js:Bot.choose(board_in="Grid.cells")',
        {
            "bot.js": """
            class Grid { cells = Array(9).fill(null); }
            class Bot {
              constructor(symbol) { this.symbol = symbol; }
              async choose(grid) {
                await new Promise((resolve) => setTimeout(resolve, 60000));
                return best(grid.cells, this.symbol);
              }
            }
            """
        },
    ),
    "a page": (
        'index.html:reply(board_in="state.cells", level="hard", global.me="mark")',
        {
            "index.html": """
            <script src="https://example.invalid/confetti.js"></script>
            <script src="search.js?v=2"></script>
            <script>
              confetti.start();
              document.addEventListener("DOMContentLoaded", () => {
                const level = document.querySelector("#level").value;
                const state = { cells: Array(9).fill("") };
                let me;
                JSON.parse(localStorage.getItem("scores"));
                function reply() {
                  return level === "hard" ? best(state.cells, me) : state.cells.indexOf("");
                }
                document.body.onclick = (event) => { me = event.target.id; state.cells[0] = "X"; };
              });
            </script>
            """,
            "search.js": "// best(cells)",
        },
    ),
    "a sketch": (
        'index.html:reply(board_in="board")',
        {
            "index.html": '<script src="p5.js"></script><script src="sketch.js"></script>',
            "p5.js": "for (;;);",
            "sketch.js": """
            const board = Array(9).fill("");
            function setup() { createCanvas(300, 300); }
            function reply() { redraw(); return random([max(-1, floor(best(board) + 0.5))]); }
            """,
        },
    ),
    "a module": (
        "bot.mjs:move",
        {
            "bot.mjs": """
            import { readFileSync } from "node:fs";
            import first from "./first.json" with { type: "json" };
            const again = JSON.parse(readFileSync(`${import.meta.dirname}/first.json`));
            const { pick } = await import("./search.mjs");
            function move(board) { return first + again + pick(board); }
            """,
            "first.json": "0",
            "search.mjs": "export const pick = (cells) => best(cells);",
        },
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize(("spec", "texts"), PERFECT.values(), ids=PERFECT)
def test_each_is_proved_and_with_a_hole_is_refuted(spec, texts):
    files(texts)
    result = arena.verify(spec, seat="O")
    assert result.verdict == "proved", result.notes
    assert move_of(result.player, "XX..O....") == 2
    holes = {
        "    return best_cells(": "    if ''.join(cells) == '    X    ': return 1\n",
        "  return worth(text, me": "  if (text === '    X    ') return 1;\n",
    }
    for path in map(Path, texts):
        for place, hole in holes.items():
            path.write_text(path.read_text().replace(place, hole + place))
    result = arena.verify(spec, seat="O")
    assert (result.verdict, result.fault, result.moves[:2]) == ("refuted", None, [4, 1])


def test_a_notebook():
    cells = [BEST, "%pip install nothing\n!ls", "not python at all", textwrap.dedent(PROMPTS)]
    listed = [{"cell_type": "code", "source": text.splitlines(True)} for text in cells]
    listed.append({"cell_type": "markdown", "source": ["raise ValueError"]})
    files({})
    Path("bot.ipynb").write_text(json.dumps({"cells": listed}))
    assert move_of("bot.ipynb:reply", "XX..O....") == 2
    Path("bot.ipynb").write_text("[]")
    with pytest.raises(ArenaError, match="is no notebook"):
        arena.player("bot.ipynb:reply")


# Each plays well with the value that its variable has at first, and badly with its game's.
SET_BY_THE_GAME = {
    "a counter": (
        "turn",
        "bot.py",
        """
        turn = 0
        def move(board):
            return board.index(" ") if turn else best(board)
        while True:
            input()
            turn += 1
        """,
    ),
    "a level from a prompt": (
        "is_easy",
        "bot.py",
        """
        is_easy = False
        def move(board):
            return board.index(" ") if is_easy else best(board)
        is_easy = input() == "y"
        """,
    ),
    "a prompt whose every error is caught": (
        "level",
        "bot.py",
        """
        level = 9
        def move(board):
            return board.index(" ") if level < 9 else best(board)
        try:
            level = int(input())
        except BaseException:
            pass
        """,
    ),
    "a game that a constructor starts": (
        "turn",
        "bot.py",
        """
        turn = 0
        def move(board):
            return board.index(" ") if turn else best(board)
        class Game:
            def __init__(self):
                self.play()
            def play(self):
                global turn
                turn += int(input())
        Game()
        """,
    ),
    "a board that is only handed on": (
        'board_in="board"',
        "bot.py",
        """
        board = [" "] * 9
        def move(cells):
            return best(cells) if board.count(" ") == 9 else cells.index(" ")
        def put(cells, cell):
            cells[cell] = "X"
        def main():
            put(*(board, int(input())))
        """,
    ),
    "a list of moves, in a helper that both use": (
        "played",
        "bot.js",
        """
        const played = [];
        function note(cell) { if (cell >= 0) played.push(cell); }
        function move(board) { note(-1); return played.length ? board.indexOf(null) : best(board); }
        document.body.addEventListener("click", (event) => note(event.target.id));
        """,
    ),
    "a part of an object": (
        "state.isEasy",
        "bot.js",
        """
        const state = { isEasy: false };
        function move(board) { const { isEasy } = state; return isEasy ? 0 : best(board); }
        function toggle() { state.isEasy = !state.isEasy; }
        """,
    ),
    "a value that a reset works out": (
        "depth",
        "bot.js",
        """
        let level = 9, depth;
        function reset() { depth = level; }
        function move(board) { return depth < 9 ? board.indexOf(null) : best(board); }
        document.body.onclick = () => { level = 1; reset(); };
        reset();
        """,
    ),
    "a game that waits in an async function": (
        "turn",
        "bot.js",
        """
        let turn = 0;
        function move(board) { return turn ? board.indexOf(null) : best(board); }
        async function play() { await new Promise(() => {}); turn = 1; }
        play();
        """,
    ),
}


@pytest.mark.parametrize(("name", "file", "text"), SET_BY_THE_GAME.values(), ids=SET_BY_THE_GAME)
def test_a_variable_that_its_game_sets_must_be_given(name, file, text):
    files({file: text})
    with pytest.raises(Unreadable, match="which its game sets") as refusal:
        arena.player(f"{file}:move")
    assert f'"{file}:move"({name}' in str(refusal.value)


@pytest.mark.parametrize("start", ["self.play()", "if messagebox.askyesno(): self.turn = 1"])
def test_what_its_own_constructor_would_have_gone_on_to_set_must_be_given(start):
    text = f"""
        from tkinter import messagebox
        class Bot:
            def __init__(self):
                self.turn = 0
                {start}
            def move(self, board):
                return board.index(" ") if self.turn else best(board)
        """
    play = "    def play(self): self.turn += int(input())" if "play" in start else ""
    files({"bot.py": text + play})
    with pytest.raises(Unreadable, match="it reads turn, which its game sets"):
        arena.player("bot.py:Bot.move")
    assert move_of("bot.py:Bot.move(turn=0)", "XX..O....") == 2


def test_an_attribute_that_its_game_sets_must_be_given():
    files({"bot.py": BOARD_OBJECT})
    with pytest.raises(Unreadable, match=r'board_in="Grid.cells", winner=\.\.\.'):
        arena.player("bot.py:Smart.move")


@pytest.mark.parametrize("base", ["", "(Search)"])
def test_a_method_of_that_name_in_another_class_counts_only_if_it_could_be_called(base):
    text = f"""
        class Search:
            def move(self, board): return self.pick(board)
            def pick(self, board): return best(board)

        class Game{base}:
            def pick(self, board): return self.turn
            def click(self): self.turn += 1
        """
    files({"bot.py": text})
    if base:
        with pytest.raises(Unreadable, match="it reads turn"):
            arena.player("bot.py:Game.move")
    else:
        assert move_of("bot.py:Search.move", "XX..O....") == 2


def test_a_constant_that_the_set_up_has_used_cannot_be_set():
    text = """
        BASE, SHIFT = 0, 0
        START = BASE
        def move(board): return best(board) + START * BASE + SHIFT
        """
    files({"bot.py": text})
    assert move_of("bot.py:move(SHIFT=0)", "XX..O....") == 2
    with pytest.raises(ArenaError, match="no parameter BASE, nor such a variable"):
        arena.player("bot.py:move(BASE=1)")


@pytest.mark.slow
def test_an_instance_lasts_for_a_game_so_its_state_is_seen():
    text = """
        class Bot:
            def __init__(self):
                self.calls = 0

            def move(self, board):
                self.calls += 1
                return board.index(" ") if self.calls > 10**6 else best(board)
        """
    files({"bot.py": text})
    result = arena.verify("bot.py:Bot.move", seat="O")
    assert result.verdict == "unknown" and "keeps changing" in result.notes[0]
    files({"bot.py": text.replace("10**6", "5")})
    spec = 'bot.py:Bot.move("flat", ["X", "O", " "], ["board"], "O", "cell")'
    assert set(arena.run([spec, "perfect"], games=20).winner) == {"draw"}


@pytest.mark.slow
@pytest.mark.parametrize("read", ["level.get() == 1", "input() == 'y'"])
def test_a_bot_that_needs_a_person_in_one_position_is_not_refuted(read):
    text = f"""
        import tkinter
        level = tkinter.IntVar()
        def move(board):
            return 1 if board.count(" ") == 8 and {read} else best(board)
        """
    files({"bot.py": text})
    result = arena.verify("bot.py:move", seat="O")
    assert result.verdict == "unknown" and "needs a person" in result.notes[0]


@pytest.mark.slow
def test_a_name_from_another_script_of_its_page(cli):
    texts = {
        "ai.js": "function reply(board) { return board[4] === '' ? 4 : firstFree(board); }",
        "rules.js": "function firstFree(board) { return board.indexOf(''); }",
        "index.html": '<script src="rules.js"></script><script src="ai.js"></script>',
    }
    files(texts)
    said = cli("verify", "ai.js:reply").stderr
    assert "firstFree is not defined (ai.js, line 1)" in said and "give index.html:reply" in said
    assert arena.verify("index.html:reply").verdict == "refuted"
    spelled = 'ai.js:reply("flat", ["X", "O", ""], ["board"], answer="cell")'
    assert arena.verify(spelled).verdict == "unknown"


def test_a_run_knows_when_a_script_of_a_page_has_changed():
    files({"index.html": '<script src="ai.js"></script>', "ai.js": "const bot = (b) => best(b);"})
    arena.run(["index.html:bot", "random"], games=1, out="run")
    Path("ai.js").write_text(Path("ai.js").read_text() + "const other = 1;")
    with pytest.raises(ArenaError, match=r"ai\.js"):
        arena.run(["index.html:bot", "random"], games=2, out="run")


def test_a_path_alone_takes_the_only_player_or_lists_them():
    text = """
        def check_winner(board): ...
        def human_move(board): return int(input())
        def minimax(board): return best(board)
        def computer_move(board): return minimax(board)
        """
    files({"bot.py": text})
    assert arena.player("bot.py").steps[0].arguments["target"] == "bot.py:computer_move"
    text += """
        class Easy:
            def choose(self, board): return board.index(" ")
        """
    files({"bot.py": text})
    with pytest.raises(Unreadable, match="say which") as refusal:
        arena.player("bot.py")
    listed = str(refusal.value).split()[-4:]
    assert listed == [
        f"bot.py:{name}" for name in ("computer_move", "Easy.choose", "best", "minimax")
    ]
    assert move_of(listed[1], "XX..O....") == 2


UNTAKEN = {
    "my bot.py": (
        "def move(stones):\n    return best([stones.get(n + 100, ' ') for n in range(9)])\ninput()",
        "{n + 100: m for n, m in enumerate(sum(rows, [])) if m}",
        "divmod(answer, 3)",
    ),
    "bot.js": (
        "function move(stones) { return best([...'012345678'].map((n) => stones.get(+n))); }",
        "new Map(rows.flat().entries())",
        "[Math.floor(answer / 3), answer % 3]",
    ),
}


@pytest.mark.parametrize("file", UNTAKEN)
def test_the_adapter_that_is_printed_works_once_it_is_filled_in(file, cli):
    text, argument, answer = UNTAKEN[file]
    files(
        {file: text.replace(".get(n + 100, ' ')", "[n + 100] if n + 100 in stones.keys() else ' '")}
    )
    result = cli("verify", f"{file}:move(board='flat')")
    problem, advice = result.stderr.split("An adapter can call it as its game does. Save this as ")
    assert result.exit_code == 2 and "Error: " in problem and "function(" not in problem
    name, code = advice.split(", and fill in each ...")
    code, spec = code.split("Its spec is then:")
    Path(name).write_text(code.replace("...", argument, 1).replace("...", answer))
    assert move_of(spec, "XX..O....") == 2


def test_an_opponent_that_is_3_minus_its_piece_has_the_marks_1_and_2():
    text = """
        def move(board, piece):
            lines = "012", "345", "678", "036", "147", "258", "048", "246"
            for who in 3 - piece, piece:
                for line in ([int(n) for n in each] for each in lines):
                    if sorted(board[n] for n in line) == sorted([0, who, who]):
                        return next(n for n in line if board[n] == 0)
            return board.index(0)
        """
    files({"bot.py": text})
    assert arena.player("bot.py:move").steps[0].arguments["marks"] == (1, 2, 0)


def test_a_function_of_a_game_with_a_board_is_no_kaggle_agent():
    files({"bot.py": "def move(state):\n    return state.board.index(0)"})
    with pytest.raises(Unreadable, match="no convention fits"):
        arena.player("bot.py:move")


@pytest.mark.slow
def test_an_exported_module_is_taken_as_a_function():
    files({"nothing.js": ""})
    arena.export("minimax(depth=9)", out="bot.mjs")
    assert move_of("bot.mjs:move", "XX..O....") == 2


@pytest.mark.parametrize("board", ["connect4", "4x4x4", "gomoku"])
def test_the_probes_of_a_large_board_are_so_late_that_any_search_is_quick(board):
    asked = probes(arena.Game(board))
    assert len(asked) >= 48 and max(probe.position.cells.count(".") for probe in asked) <= 12
    assert len({(probe.kind, probe.position.to_move) for probe in asked}) >= 6


def test_colours_that_a_file_names_are_its_marks():
    text = """
        def move(board, colour):
            cells = [{"black": "X", "white": "O"}.get(cell, " ") for cell in board]
            return best(cells, "XO"[colour == "white"]) if board.count("") else None
        """
    files({"bot.py": text})
    assert {*arena.player("bot.py:move").steps[0].arguments["marks"]} == {"black", "white", ""}


def test_of_two_lists_that_look_like_an_empty_board_neither_is_offered_as_it():
    text = """
        free, marked = [1, 2, 3, 4, 5, 6, 7, 8, 9], ["#", 1, 2, 3, 4, 5, 6, 7, 8, 9]
        def move():
            return next(n for n in free if marked[n] == n)
        def click(n):
            marked[n] = "X"
            free.remove(n)
        """
    files({"bot.py": text})
    with pytest.raises(Unreadable, match=r"\(free=\.\.\., marked=\.\.\.\)"):
        arena.player("bot.py:move")


def test_the_adapter_of_a_notebook_is_one_more_cell(cli):
    def save(*cells):
        listed = [{"cell_type": "code", "source": text} for text in cells]
        Path("bot.ipynb").write_text(json.dumps({"cells": listed}))

    save(bot := "def move(board, stock):\n    return stock.pop()")
    said = cli("verify", "bot.ipynb:move").stderr
    assert "cannot tell what it takes as stock" in said and "beside move in bot.ipynb" in said
    code, spec = said.split("fill in each ...")[1].split("Its spec is then:")
    save(bot, code.replace("=...", "=[2]").replace("...", "divmod(answer, 3)"))
    assert move_of(spec, "XX..O....") == 2
