"""In a browser, no part of a report contradicts another, and every command in it works."""

import re
import shutil
from itertools import combinations, pairwise
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import arena
from arena.reports import tournament as tournaments
from arena.solving.losses import Blunder
from arena.solving.oracle import Cause, Loss
from arena.tuning.goals.proofs import Proof
from tests.analysis.made_up import forfeited, simulated, varied
from tests.reports.looking import SHAPES, card, copied, marks, overlap, pasted
from tests.reports.made_up_pages import searchers, tournament, tuning

pytestmark = pytest.mark.slow

ENDS = "lines => lines.map(l => [l.x1, l.y1, l.x2, l.y2].map(end => end.baseVal.value))"
HEIGHTS = "dots => dots.map(dot => [dot.cx.baseVal.value, dot.cy.baseVal.value])"


def test_a_cell_has_a_game_for_each_seat_and_a_command_that_replays_it(visit):
    games = arena.run(["random", "medium", "first"], games=3, out="it's a run").set_index("game")
    shutil.move("it's a run", "it's moved #1")
    page = visit(Path("it's moved #1/report.html"))
    for cell in page.locator(".heat button").all():
        cell.click()
        player, opponent = page.locator(".pairing > h4").inner_text().split(" against ")
        as_x, as_o = page.locator(".pairing .game").all()
        ids = [int(game.locator(".command pre").inner_text().split()[-1]) for game in (as_x, as_o)]
        assert games.loc[ids, ["x", "o"]].to_numpy().tolist() == [
            [player, opponent],
            [opponent, player],
        ]
        assert len(marks(as_o)) == games.plies[ids[1]]
    assert f"Game {ids[1]} on 3x3: {opponent} (X)" in pasted(copied(as_o)).stdout


def test_a_report_elsewhere_or_of_several_runs_names_the_run_of_each_game(visit):
    arena.run(["random", "first"], games=2, out="one")
    arena.run(["random", "medium"], "4x4", games=2, out="two")
    for runs in (["two"], ["one", "two"]):
        page = visit(arena.report(*runs, out="pages/all.html"))
        command = copied(page.locator("section[id='4x4'] > .games .game").first)
        assert re.match(r"Game \d on 4x4", pasted(command).stdout)
    page = visit(arena.report(arena.load("one"), out="table.html"))
    assert re.fullmatch(
        r"arena.replay\(games, \d\)", copied(page.locator("section > .games .game").first)
    )


def gauntlet(elo, player):
    games = varied(simulated(elo, 40))
    return games[(games["x"] == player) | (games["o"] == player)]


def test_a_gauntlet_says_so_and_its_depths_are_charted_by_rating(visit):
    two, three = (f"minimax(depth={depth}, utility=lines)" for depth in (2, 3))
    games = gauntlet({two: 500, three: 620, **dict.fromkeys("abcdef", 0)}, two)
    scores = arena.standings(games).set_index("player").score
    assert scores[two] > scores[three]
    page = visit(tournament(games))
    assert f"This is a gauntlet: every game has {two}" in page.inner_text("main")
    (_, at_two), (_, at_three) = sorted(
        card(page, "Rating against depth").locator("circle").evaluate_all(HEIGHTS)
    )
    assert at_three < at_two  # from the top


FORTY = {
    f"minimax(depth=2, utility=lines(mine=[1, 10], theirs=[{n}, 9]))": 20 * n for n in range(40)
}


@pytest.mark.parametrize("is_gauntlet", [True, False], ids=["gauntlet", "round-robin"])
def test_every_pairing_of_40_players_can_be_reached(visit, is_gauntlet):
    weak, weakest = list(FORTY)[5], next(iter(FORTY))
    games = gauntlet(FORTY, weak) if is_gauntlet else varied(simulated(FORTY, 2))
    page = visit(tournament(games))
    cells = page.locator(".heat button")
    assert cells.count() == (39 if is_gauntlet else 40 * 39)
    cells.last.click()
    player, opponent = page.locator(".pairing > h4").inner_text().split(" against ")
    as_x = games[(games["x"] == player) & (games["o"] == opponent)]["winner"].value_counts()
    record = page.locator(".records td").all_inner_texts()[:3]
    assert record == [str(as_x[winner]) for winner in ("X", "draw", "O")]
    assert weakest in page.locator(".heat").first.inner_text()


def crosses(one, other):
    def side(line, x, y):
        return (line[2] - line[0]) * (y - line[1]) - (line[3] - line[1]) * (x - line[0])

    return all(side(a, *b[:2]) * side(a, *b[2:]) < -1 for a, b in ((one, other), (other, one)))


def test_the_labels_of_40_players_differ_and_can_be_read(visit):
    games = varied(simulated(FORTY, 4)).assign(x_seconds=1e-5, o_seconds=1e-5)
    page = visit(tournament(games))
    costs = card(page, "Strength against cost")
    key = dict(text.split("\n") for text in costs.locator(".name").all_inner_texts())
    assert sorted(costs.locator(".label").all_text_contents()) == sorted(key)
    assert set(key.values()) == set(FORTY)
    assert key == dict(text.split("\n") for text in page.locator(".heat .name").all_inner_texts())
    boxes = costs.locator("svg circle, svg .label").evaluate_all(SHAPES)
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    leaders = costs.locator(".leader").evaluate_all(ENDS)
    assert not any(crosses(*pair) for pair in combinations(leaders, 2))


def counts_in(locator):
    return [
        int(re.search(r"(\d+) (forfeit|game)", text)[1]) for text in locator.all_text_contents()
    ]


def test_one_bug_has_one_card_whatever_its_messages(visit, write):
    write(
        "lost.py",
        "@strategy\ndef lost(pos):\n    return {}[pos.cells] if pos.ply > 1 else pos.moves",
    )
    write(
        "taken.py", "@strategy\ndef taken(pos):\n    return pos.cells.index('X') if pos.ply else 4"
    )
    for name in ("broken", "worse"):
        write(f"class/{name}/bot.py", "def move(board):\n    pass\nraise OSError")
    players = ["lost.py", "taken.py", "random", "class/*/bot.py:move"]
    games = arena.run(players, games=10, out="run")
    assert games.loc[games["detail"].str.startswith("KeyError"), "detail"].nunique() > 5
    page = visit(Path("run/report.html"))
    faults = arena.standings(games).set_index("player").faults
    for forfeits in page.locator(".forfeits").all():
        player = forfeits.locator("summary").inner_text().partition(":")[0]
        cards = counts_in(forfeits.locator("h4"))
        assert counts_in(forfeits.locator("summary")) == [sum(cards)] == [faults[player]]
        assert len(cards) == (2 if player in ("broken", "worse") else 1)
    assert page.locator(".forfeits").count() == 4


def test_each_of_31_faulty_players_has_its_forfeits_behind_its_link(visit):
    games = simulated(dict.fromkeys((f"bot {n}" for n in range(32)), 0), 1)
    for n in range(31):
        games = forfeited(games, f"bot {n}", "error", "")
    games["detail"] = [f"KeyError: {n} (bot.py, line {n % 15})" for n in games["game"]]
    page = visit(tournament(games))
    assert page.evaluate("document.body.scrollHeight") < 14_000
    links = card(page, "Ratings").locator("a")
    assert links.count() == 31
    for link in links.all()[::6]:
        player = link.locator("..").inner_text().removesuffix(link.inner_text()).strip()
        link.click()
        opened = page.locator(":target")
        assert opened.locator("summary").inner_text().startswith(f"{player}: {link.inner_text()},")
        assert opened.locator(".game").first.is_visible()
        assert sum(counts_in(opened.locator("h4, p.aside"))) == counts_in(link)[0]


def lost_connect_four(visit, monkeypatch, explanation):
    """O leaves the last column open, where X has three marks."""
    moves = [41, 35, 34, 28, 27, 36, 20]
    row = {
        "board": "connect4",
        "x": "a",
        "o": "b",
        "winner": "X",
        "moves": " ".join(map(str, moves)),
    }
    monkeypatch.setattr(tournaments, "why_lost", lambda *_: explanation)
    page = visit(arena.report(pd.DataFrame([row]), out="report.html"))
    return page.locator("section > .games .game")


def test_a_move_that_is_not_proved_to_lose_looks_unsure_and_shows_the_block(visit, monkeypatch):
    game = lost_connect_four(visit, monkeypatch, (Loss(Cause.MISSED_BLOCK, 6), None))
    assert game.locator(".blunder").count() == 0
    game.locator(".moves .unsure").click()
    assert game.locator(".layer .block").get_attribute("title") == "g3"
    assert (
        game.locator(".layer .unsure").evaluate("n => getComputedStyle(n).borderStyle") == "dotted"
    )
    assert "a missed block at g3 (20)" in game.inner_text() and "replay" in copied(game)
    assert "perhaps earlier" in game.page.inner_text("section > .legend")


def test_a_safe_list_says_when_it_is_partial(visit, monkeypatch):
    blunder = Blunder.among(2, 35, {35: False, 36: None, 37: None, 38: True})
    game = lost_connect_four(visit, monkeypatch, (Loss(Cause.BLUNDER, 2), blunder))
    assert "Safe instead: d6 (38). That list is partial: 2 other moves" in game.inner_text()
    assert game.locator(".unsure").count() == 0


def test_connect_four_has_its_name_and_says_that_marks_fall(visit, monkeypatch):
    page = lost_connect_four(visit, monkeypatch, (Loss(Cause.START), None)).page
    assert page.inner_text("section h2").startswith("Connect Four")
    assert "on 6 rows of 7 columns, where marks fall to the bottom" in page.inner_text("section")
    assert page.inner_text(".verdict").startswith("On connect4,")


def test_an_interrupted_tuning_shows_its_game_and_goes_on_by_its_command(visit, cli, monkeypatch):
    def interrupt(goal):
        goal.run_batch([goal.first_task()])
        raise KeyboardInterrupt

    monkeypatch.setattr(Proof, "sample_and_repair", interrupt)
    cli("tune", "-p", "minimax(depth=3)", "--jobs", 1, "--time-limit", 1000, "--out", "a study")
    page = visit(Path("a study/report.html"))
    assert page.inner_text(".badge") == "unknown" and "It was interrupted" in page.inner_text(
        ".stop"
    )
    assert page.locator(".game .moves .blunder").count() == 1
    command = copied(page.locator(".stop"))
    assert "--time-limit" not in command and pasted(command).stdout.startswith("proved")
    assert visit(Path("a study/report.html")).locator(".stop").count() == 0


def test_a_tuning_that_failed_says_why(visit, write):
    write("bad.py", "@strategy\ndef bad(pos, *, n=tunable(1, 0, 9)):\n    raise KeyError(n)")
    with pytest.raises(arena.ArenaError, match="every trial failed"):
        arena.tune("bad.py", goal="score", trials=2, games=20, jobs=1, out="study")
    stop = visit(arena.report("study")).locator(".stop")
    assert "It failed: every trial failed" in stop.inner_text()
    assert copied(stop).endswith(
        "arena tune -p bad.py --goal score --games 20 --trials 2 --jobs 1 --out study"
    )


def test_a_stopped_run_names_its_boards_with_no_games_and_goes_on_by_its_command(visit, write):
    bot = """
        import os, time

        @strategy
        def slow(pos):
            time.sleep(0.2 * os.path.exists("slowly"))
            return pos.moves
        """
    write("slow.py", bot)
    write("slowly", "")
    players = {"the bot": "slow.py", "random": "random"}
    arena.run(players, ["3x3", "connect4"], games=20, jobs=1, time_limit=3, out="run")
    stop = visit(Path("run/report.html")).locator(".stop")
    assert re.search(r"time limit ran out.*None has been played on .*connect4", stop.inner_text())
    Path("slowly").unlink()
    assert pasted(copied(stop)).returncode == 0 and len(arena.load("run")) == 80


def test_the_best_so_far_never_falls_and_no_trial_lies_above_it(visit):
    page = visit(tuning([-41, -48, -44, -61, -49, -66, -62, -81, -45, -10_000], verdict="proved"))
    progress = card(page, "Progress")
    steps = progress.locator("g.plain line").evaluate_all(ENDS)
    assert all(later[3] <= step[3] for step, later in pairwise(steps))  # from the top
    dots = progress.locator("circle").evaluate_all(HEIGHTS)
    for across, down in dots:
        assert down >= min(step[3] for step in steps if step[0] <= across)
    assert len(dots) == 10 and steps[-1][3] == dots[-1][1] < min(down for _, down in dots[:-1])
    assert progress.locator(".left").all_text_contents() == [
        "2 moves",
        "3 moves",
        "4 moves",
        "never",
    ]


def test_a_saved_chart_stands_alone_on_white_paper_in_dark_mode_too(visit):
    page, saved = visit(tournament(searchers("4x4g"))), {}
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        with page.expect_download() as download:
            card(page, "Ratings").get_by_role("button", name="Save as SVG").click()
        saved[scheme] = Path(download.value.path()).read_text("utf-8")
    root = ElementTree.fromstring(saved["dark"])
    assert saved["dark"] == saved["light"] and root[1].get("fill") == "rgb(255, 255, 255)"
    assert root.get("viewBox") == f"0 0 {root.get('width')} {root.get('height')}"
    text = " ".join(" ".join(root.itertext()).split())
    assert "4x4g: 4 in a row" in text and "From 1,680 games between 8 players" in text
