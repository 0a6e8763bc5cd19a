"""The reports in Chromium, on a desktop and on a phone."""

import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

import arena
from tests.analysis.made_up import HOSTILE, LONG, forfeited, results, simulated, stored, varied
from tests.reports.looking import BOXES, SHAPES, card, marks, overlap
from tests.reports.made_up_pages import REFUTATION, searchers, tournament, tuning

pytestmark = pytest.mark.slow

MARKED = ".moves :is(.blunder, .unsure)"


def test_a_cell_of_the_crosstable_opens_its_pairing(visit):
    as_x = ("a", "b", "X", 5), ("a", "b", "draw", 2), ("a", "b", "O", 1)
    page = visit(tournament(stored(results(*as_x, ("b", "a", "O", 4), ("b", "a", "draw", 3)))))
    pairing, cells = page.locator(".pairing"), page.locator(".heat button")
    assert pairing.is_hidden()
    cells.first.click()
    titles = ["a against b", "Its first loss as X (game 7)", "Its first draw as O (game 12)"]
    assert pairing.locator("h4").all_inner_texts() == titles
    assert pairing.locator("td").all_inner_texts() == list("521430")
    assert "O wins" in pairing.locator(".commentary").first.inner_text()
    assert pairing.locator(".moves .blunder").count() == 1
    cells.last.click()
    assert pairing.locator("td").all_inner_texts() == list("034125")
    assert pairing.locator(".player").all_inner_texts() == ["b", "a", "a", "b"]
    page.keyboard.press("ArrowLeft")
    assert marks(pairing.locator(".game").first) == "XXOOX"


@pytest.mark.parametrize("board", ["4x4x4", "9x9k5"])
def test_a_lost_game_has_its_mark_or_the_reason_for_none(visit, board):
    arena.run(["random", "medium", "minimax(depth=2)"], board, games=2, out="run")
    games = visit(Path("run/report.html")).locator("section > .games .game").all()
    for game in games:
        why, marked = game.locator(".why").inner_text(), game.locator(MARKED)
        number = re.search(r"game (\d+)", game.locator("h4").inner_text())[1]
        assert why or arena.replay("run", int(number)).row["winner"] == "draw"
        assert not marked.count() or marked.inner_text() in why
    assert any(game.locator(MARKED).count() for game in games)


def depths():
    """Sixteen players, of which several are nearly alike. Each depth costs four times as much."""
    utilities = "outcome", "lines", "forks", "odd"
    players = {f"minimax(depth={n}, utility={u})": n for u in utilities for n in (1, 2, 3, 4)}
    games = simulated({name: 150 * depth for name, depth in players.items()} | {"hangs": 0}, 10)
    for seat in "xo":
        games[f"{seat}_seconds"] = 1e-6 * 4.0 ** games[seat].map(players).astype(float).fillna(-3)
    games.loc[0, "x_seconds"] = 0.015  # a pause, in a game of depth 1
    return forfeited(games, "hangs", "timeout", "no answer within 1 s")


def test_costs_survive_a_pause_and_players_are_told_apart(visit):
    costs = card(visit(tournament(depths())), "Strength against cost")
    boxes = costs.locator("svg circle, svg .label").evaluate_all(SHAPES)
    assert len(set(costs.locator(".label").all_text_contents())) == 16 == len(boxes) / 2
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    best = [re.search(r"depth=(\d)", name)[1] for name in costs.locator(".best").all_inner_texts()]
    assert best == sorted(best) and set(best) == set("1234")
    tips = [tip for tip in costs.locator("circle").all_text_contents() if "depth=1" in tip]
    assert len(tips) == 4 and all(re.search(r": 1\.\d+.µs a move", tip) for tip in tips)
    assert "Left out for forfeiting games: hangs" in costs.inner_text()


def test_a_utility_keeps_its_colour_on_every_board(visit):
    ranked = {f"minimax(depth={n}, utility={u})": n for u in ("lines", "odd") for n in (1, 2)}
    lines_lead = simulated({name: 400 * ("lines" in name) for name in ranked}, 9)
    odd_leads = varied(simulated({name: 400 * ("odd" in name) for name in ranked}, 9, board="3x4"))
    keys = card(visit(tournament(lines_lead, odd_leads)), "Rating against depth").locator("li")
    pairs = keys.evaluate_all(
        "l => l.map(n => [n.innerText, getComputedStyle(n.firstChild).color])"
    )
    assert len(pairs) == 4 and len(set(map(tuple, pairs))) == len(set(dict(pairs).values())) == 2


def test_each_message_of_a_forfeit_has_its_count_and_its_game(visit, write):
    bot = """
        @strategy
        def buggy(pos):
            if pos.ply > 3:
                return missing if pos.cells[4] == "." else 1 / 0
            return pos.moves
        """
    write("strategies/buggy.py", bot)
    games = arena.run(["buggy", "random", "other=buggy"], games=20, out="run")
    page = visit(Path("run/report.html"))
    lost = games[games["reason"] == "error"]
    loser = lost["o"].astype(str).where(lost["winner"] == "X", lost["x"].astype(str))
    counts = lost.groupby([loser, "detail"], observed=True).size()
    shown = {}
    for game in page.locator(".forfeits .game").all():
        player = game.locator("xpath=ancestor::details/summary").inner_text().partition(":")[0]
        count, number = re.match(r"(\d+) .*game (\d+)", game.inner_text()).groups()
        shown[player, game.locator(".message").inner_text()] = int(count)
        assert len(marks(game)) == games.set_index("game").loc[int(number), "plies"]
    assert shown == counts.to_dict() and len(shown) == 4
    assert f"{(loser == 'buggy').sum()} forfeits" in card(page, "Ratings").inner_text()
    assert "X failed first" in page.inner_text("main")


def test_x_is_not_said_to_fail_first_if_it_sometimes_wins():
    games = stored(results(("a", "b", "X", 9), ("a", "b", "O", 9), ("b", "a", "O", 9)))
    html = tournament(games.assign(reason="error", detail="ZeroDivisionError"))
    assert "forfeited 27 of the 27 games" in html and "failed first" not in html


@arena.line_utility
def partly_read(mine, theirs, *, attack=arena.tunable(1, 1, 99), unread=arena.tunable(1, 1, 99)):
    return 0 if mine and theirs else attack * mine**3 - 30 * theirs**3 + mine - theirs


def test_a_tuning_says_what_each_weight_is_worth(visit):
    player = "minimax(depth=1, utility=partly_read)"
    arena.tune(player, "5x5k4", goal="score", against="medium", games=200, trials=9, out="study")
    page = visit(arena.report("study"))
    worth = card(page, "What each weight is worth")
    rows = worth.locator(".rows > div:not(.head)").all_inner_texts()
    assert re.fullmatch(r"attack\s+[1-9]\d+\s*", rows[0])
    assert re.match(r"unread\s+no result changed\s+0", rows[1])
    assert "attack=" in card(page, "For your own code").inner_text()


def test_a_proof_says_which_weights_it_needs(visit):
    tuned = arena.tune("minimax(depth=1, utility=forks)", out="study", jobs=1)
    page = visit(arena.report("study"))
    rows = card(page, "Weights").locator(".rows > div:not(.head)").all_inner_texts()
    assert ["needed" in row for row in rows] == list(tuned.needed.values())
    assert ["may be 0" not in row for row in rows] == list(tuned.needed.values())
    assert "never" in card(page, "Progress").inner_text() and "−" not in page.inner_text("main")
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == str(tuned.player)


def test_a_proof_is_in_the_trial_that_the_summary_counts(visit):
    tuned = arena.tune("minimax(depth=1)", "4x4", out="study")
    text = visit(Path("study/report.html")).inner_text("main")
    assert {*re.findall(r"(\d+) trials|in trial (\d+)", text)} == {
        (str(tuned.trials), ""),
        ("", str(tuned.trials)),
    }
    assert "mine_1 the worth of a line with 1 of my marks" in text


def test_a_refutation_and_its_advice_are_drawn(visit):
    advice = [HOSTILE[0], "None of the 9 sets of weights plays safely in X...O...X (safe: b1, a2)."]
    page = visit(tuning([-41, -62, -45], refutation=REFUTATION, advice=advice))
    assert marks(page.locator(".position")) == "XOX" and "X...O" not in page.inner_text("main")
    assert page.locator(".position .safe").count() == 2
    assert page.locator(".game .safe").count() == 0
    page.locator(".moves .blunder").click()
    assert page.locator(".game .safe").count() == 4
    assert "Safe instead: b1 (1), a2 (3), c2 (5), b3 (7)" in page.inner_text(".why")


def test_a_long_game_shows_every_move_and_follows_the_board(visit):
    games = arena.run(["random", "other=random"], "8x8k8", games=1)
    game = visit(tournament(games)).locator("section > .games .game").first
    frame, boxes = game.bounding_box(), game.locator(".moves button").evaluate_all(BOXES)
    assert len(boxes) == 64 and all(box["right"] < frame["x"] + frame["width"] for box in boxes)
    game.press("ArrowLeft")
    assert game.locator(".moves button").nth(62).get_attribute("class") == "X latest"


def test_stepping_through_a_game(visit):
    page = visit(tournament(stored(results(("a", "b", "X", 3)))))
    game = page.locator("section > .games .game").first
    commentary = game.locator(".commentary")
    assert (marks(game), commentary.inner_text()) == ("XXXOO", "5. X plays c1. X wins.")
    assert game.locator(".winning").count() == 3

    for part in (".layer", "h4", "[data-step='1']"):
        game.locator(part).click()
        page.keyboard.press("End")
        for _ in range(3):
            page.keyboard.press("ArrowLeft")
        assert (marks(game), commentary.inner_text()) == ("XO", "2. O plays a2, the losing move.")
    assert game.locator(".layer .blunder.latest").inner_text() == "O"
    page.keyboard.press("Home")
    assert marks(game) == ""
    game.get_by_label("Next move").click()
    assert marks(game) == "X"
    game.get_by_role("button", name="b2").click()
    assert marks(game) == "XXOO"
    stops = "g => [...g.querySelectorAll('*')].filter(n => n.tabIndex >= 0).map(n => n.innerText)"
    assert game.evaluate(stops) == ["Copy"]


@pytest.mark.parametrize(("board", "rows"), [("3x3x3", None), ("3x3x3x3", 3)])
def test_layers_keep_their_grid(visit, board, rows):
    game = visit(tournament(arena.run(["random", "first"], board, games=1))).locator(
        "section > .games .game"
    )
    boxes = game.first.locator(".layer").evaluate_all(BOXES)
    assert len(boxes) == arena.Game(board).size / 9
    if rows:
        assert len({box["top"] for box in boxes}) == len({box["left"] for box in boxes}) == rows


def test_players_that_tie_share_a_rank(visit):
    draws = [(x, o, "draw", 5) for x, o in ("ab", "ba")]
    wins = [row for p in "ab" for row in ((p, "c", "X", 5), ("c", p, "O", 5))]
    ratings = card(visit(tournament(stored(results(*draws, *wins)))), "Ratings")
    assert ratings.locator(".rank").all_inner_texts() == ["1", "1", "3"]


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_marks_meet_wcag_contrast(visit, scheme):
    page = visit(tournament(stored(results(("a", "b", "X", 1), ("b", "a", "O", 1)))))
    page.emulate_media(color_scheme=scheme)
    styles = page.locator("section > .games :is(.layer, .moves) > :is(.X, .O)").evaluate_all(
        "nodes => nodes.map(n => getComputedStyle(n)).map(s => [s.color, s.backgroundColor])"
    )
    assert len(set(map(tuple, styles))) >= 4  # each mark, on a line that wins and off it
    for ink, paper in (map(luminance, pair) for pair in styles):
        assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 4.5
        assert (ink > paper) == (scheme == "dark")


def test_each_chart_is_saved_as_svg(visit):
    page, saved = visit(tournament(searchers())), {}
    for button in page.get_by_role("button", name="Save as SVG").all():
        with page.expect_download() as download:
            button.click()
        root = ElementTree.parse(download.value.path()).getroot()
        saved[download.value.suggested_filename] = " ".join(root.itertext())
    titles = "ratings crosstable results-by-seat rating-against-depth strength-against-cost"
    assert list(saved) == [f"{title}-3x3.svg" for title in titles.split()]
    assert all("lines" in text and "Save" not in text for text in saved.values())


def test_a_run_and_one_inside_it_link_to_each_other(visit):
    arena.run(["random", "first"], games=1, out="outer")
    arena.tune("minimax(depth=2)", out="outer/in #1")
    page = visit(arena.report("outer"))
    for name in ("in #1", "outer"):
        page.get_by_role("link", name=name).click()
        assert page.title() == name


def test_names_stay_text_in_the_page(visit):
    names = [*HOSTILE, '"><img src=x>', "{{ 7 * 7 }}", "' onclick='alert(3)", LONG]
    games = forfeited(simulated(dict.fromkeys(names, 0), 3), HOSTILE[0], "error", "</pre><script>")
    page = visit(tournament(games, title="</title><script>alert(2)</script>"))
    page.locator(".heat button").first.click()
    text = page.locator("main").inner_text()
    assert all(name in text for name in [*names, "</pre><script>", "</title>"])
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
