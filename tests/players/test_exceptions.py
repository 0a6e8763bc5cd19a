from pathlib import Path

import pytest

import arena
from arena.engine.shortcuts import Shortcut
from arena.game.symmetry import rigid_symmetries
from arena.players.engines import Engines
from arena.proofs.goals import NEVER_LOSE
from tests import naive

SPEC = 'exceptions("rows.csv")'
CLEAN = "position,move,mirrored\nX........,4,no\n.X.XO....,2,yes\n"


def listing(text, encoding="utf-8"):
    Path("rows.csv").write_bytes(text.encode(encoding))
    return SPEC


def narrowed(spec):
    twin, choose = naive.board("3x3"), naive.chooser(spec, "3x3")
    chosen = {cells: choose(cells) for cells in twin.open_positions()}
    return {cells: moves for cells, moves in chosen.items() if moves != twin.moves(cells)}


def shortcuts(spec, board="3x3"):
    game = arena.Game(board)
    with Engines().open(game, [arena.player(spec)]) as engine:
        return engine.walk(game.position(), 1, NEVER_LOSE.criterion).shortcuts


@pytest.mark.parametrize("board", ["3x3", "4x5g", "3x3x3", "3x3x3g", "9x9k5"])
def test_it_plays_the_listed_moves_and_their_images_and_else_anything(board):
    twin, meant, rows = naive.board(board), {}, ["position,move,mirrored"]
    positions = list(dict.fromkeys(twin.random_position(seed, seed % 8) for seed in range(80)))
    for index, cells in enumerate(positions[:40]):
        images = rigid_symmetries(twin.game)[: None if index % 2 else 1].tolist()
        images = [("".join(cells[cell] for cell in each), each) for each in images]
        if not any(image in meant for image, _ in images):
            move = twin.moves(cells)[-1]
            rows.append(f"{cells},{move},{index % 2}")
            for image, origins in images:
                meant.setdefault(image, [origins.index(move)])
    choose = naive.chooser(listing("\n".join(rows)), board)
    for cells in [*positions, *meant]:
        assert choose(cells) == meant.get(cells, twin.moves(cells))


def test_a_row_that_names_a_position_wins_over_an_image():
    chosen = narrowed(listing("position,move,mirrored\nX........,4,yes\n..X......,8,no"))
    assert chosen == {"X........": [4], "..X......": [8], "......X..": [4], "........X": [4]}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";").replace("4", "4,0") + ";;\n\n", "cp1252"),
        ("My patches,,\n\n" + CLEAN.replace(",", ", ").title(), "utf-8"),
        ('Mirrored,Why,Move,Position\nFALSE,"é, à",b2,x../.../...\nTRUE,,2.0,.X.XO….', "cp1252"),
        (CLEAN + "X........,b2,\n", "utf-8"),
    ],
)
def test_a_file_as_people_save_it(text, encoding):
    clean = narrowed(listing(CLEAN))
    assert narrowed(listing(text, encoding)) == clean and len(clean) == 5


@pytest.mark.parametrize(
    ("row", "board", "message"),
    [
        ("X.......,4", "3x3", "has 8 cells"),
        ("XX.......,4", "3x3", "no game reaches"),
        ("XXXOO....,8", "3x3", "is over"),
        ("X........,0", "3x3", "is taken"),
        ("X........,9", "3x3", "at most 8"),
        ("X........,", "3x3", "has no move"),
        (",4", "3x3", "has no position"),
        ("......X..,1", "3x3g", "would float"),
        ("X........,4", "3x3g", "floats"),
        ("X........,4,maybe", "3x3", "yes or no"),
        ("X........,4,no,3x3g", "3x3", "for the board 3x3g"),
        (".........,7", "3x3", "line 2 says otherwise"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(row, board, message):
    spec = listing(f"position,move,mirrored,board\n.........,6\n\n{row}\n")
    with pytest.raises(arena.ArenaError, match=f"rows.csv, line 4: .*{message}"):
        arena.verify(spec, board)


@pytest.mark.parametrize("text", ["", "X........,4\n", "position,move,move\n"])
def test_a_bad_header_is_refused(text):
    with pytest.raises(arena.ArenaError, match=r"rows.csv.* header"):
        arena.verify(listing(text))


def test_only_the_shortcuts_that_its_rows_keep_sound_are_used():
    cut_offs = Shortcut.FORCED_MOVES | Shortcut.LAST_LINE | Shortcut.PAIRS | Shortcut.TRIPLES
    for rows, sound in [
        ("", ~Shortcut(0)),
        ("X...O....,8,no", ~Shortcut(0)),  # a row for the other seat
        ("X........,4,yes", cut_offs | Shortcut.SYMMETRY),
        ("X........,4,no", cut_offs),
        ("X........,4,yes\n..X......,8,yes", cut_offs),
        ("XX..O....,8,yes", Shortcut.LAST_LINE | Shortcut.SYMMETRY),  # it misses a block
        ("X...O...X,2,yes", Shortcut.LAST_LINE | Shortcut.SYMMETRY),  # it allows a fork
    ]:
        spec = listing(f"position,move,mirrored\n{rows}")
        assert shortcuts(f"{spec} + minimax(depth=4)") == sound, rows


@pytest.mark.parametrize("depth", [2, 4])
def test_no_bad_row_hides_behind_a_shortcut(depth):
    """Each row is the one flaw of a safe player, wherever in its games it is planted."""
    twin, search, planted = naive.board("3x3"), f"minimax({depth=})", 0
    choose, level = naive.chooser(search, "3x3"), {twin.start}
    while level:
        level = {naive.put(c, cell) for c in level if not twin.winner(c) for cell in twin.moves(c)}
        level = {cells for cells in level if not twin.winner(cells)}
        for cells in sorted(level)[:: 1 + len(level) // 12]:
            for cell in [c for c, value in twin.move_values(cells).items() if value < 0][:1]:
                spec = listing(f"position,move\n{cells},{cell}")
                assert arena.verify(f"{spec} + {search}", seat="O").verdict == "refuted", cells
                planted += 1
        level = {naive.put(cells, cell) for cells in level for cell in choose(cells)}
    assert planted > 20


def test_its_file_is_part_of_a_run_and_of_a_saved_player(capsys):
    arena.patch("minimax(depth=3)", out="a")
    games = arena.run({"patched": "a/best.toml", "random": "random"}, games=200, out="run")
    assert arena.standings(games).set_index("player").losses["patched"] == 0
    Path("a").rename("b")
    arena.run({"patched": "b/best.toml", "random": "random"}, games=201, out="run")
    Path("b/holes.csv").write_text("position,move\n")
    with pytest.raises(arena.ArenaError, match="has changed since"):
        arena.run({"patched": "b/best.toml", "random": "random"}, games=202, out="run")
    assert "holes.csv may have changed" in capsys.readouterr().err
