"""The kernel's slow twin: each definition written as plainly as it can be, on strings."""

import itertools
import math
import random
from fractions import Fraction
from functools import cache

import arena
from arena.players.engines import Engines

WIN = 10**17


def other(mark):
    return "O" if mark == "X" else "X"


def to_move(cells):
    return "X" if cells.count("X") == cells.count("O") else "O"


def put(cells, cell, mark=None):
    return cells[:cell] + (mark or to_move(cells)) + cells[cell + 1 :]


def empty(cells):
    return [cell for cell, mark in enumerate(cells) if mark == "."]


def best_of(values):
    return sorted(cell for cell, value in values.items() if value == max(values.values()))


def mix(*branches):
    """The chance of each cell, given a chance and a tie set for each branch."""
    return {
        cell: sum(Fraction(p) / len(ties) for p, ties in branches if cell in ties)
        for cell in sorted({cell for _, ties in branches for cell in ties})
    }


class Board:
    def __init__(self, name):
        self.game = arena.Game(name)
        self.shape, self.k = self.game.shape, self.game.k
        self.points = list(itertools.product(*map(range, self.shape)))
        self.gravity = self.game.name.endswith("g")
        index = self.index = {point: cell for cell, point in enumerate(self.points)}
        runs = (
            [tuple(p + i * d for p, d in zip(point, way, strict=True)) for i in range(self.k)]
            for point in self.points
            for way in itertools.product((-1, 0, 1), repeat=len(self.shape))
            if any(way)
        )
        self.lines = {tuple(sorted(index[p] for p in run)) for run in runs if run[-1] in index}
        self.start = "." * len(self.points)
        for method in ("winner", "value", "_minimax", "has_threat_win"):
            setattr(self, method, cache(getattr(self, method)))

    def moves(self, cells):
        def is_supported(cell):
            level, *rest = self.points[cell]
            below = self.index.get((level + 1, *rest))
            return below is None or cells[below] != "."

        return [cell for cell in empty(cells) if not self.gravity or is_supported(cell)]

    def winner(self, cells):
        for line in self.lines:
            if cells[line[0]] != "." and all(cells[cell] == cells[line[0]] for cell in line):
                return cells[line[0]]
        return None if "." in cells else "draw"

    def positions(self):
        found, layer = set(), {self.start}
        while layer:
            found |= layer
            layer = {put(c, cell) for c in layer if not self.winner(c) for cell in self.moves(c)}
        return sorted(found)

    def open_positions(self):
        return [cells for cells in self.positions() if not self.winner(cells)]

    def random_position(self, seed, plies):
        """An unfinished position with at most that many marks."""
        rng, cells = random.Random(seed), self.start
        for _ in range(plies):
            following = [put(cells, cell) for cell in self.moves(cells)]
            following = [after for after in following if not self.winner(after)]
            cells = rng.choice(following or [cells])
        return cells

    def open_lines(self, cells, mark):
        """(line, marks) for each line that the opponent of `mark` is not on."""
        marks = ((line, [cells[cell] for cell in line]) for line in self.lines)
        return [(line, on.count(mark)) for line, on in marks if other(mark) not in on]

    def winning_cells(self, cells, mark):
        found = self.threats(cells, mark)
        return found & set(self.moves(cells)) if self.gravity else found

    def threats(self, cells, mark):
        almost = [line for line, marks in self.open_lines(cells, mark) if marks == self.k - 1]
        return {cell for line in almost for cell in line if cells[cell] == "."}

    def live_forks(self, cells, me):
        near = [line for line, marks in self.open_lines(cells, other(me)) if marks == self.k - 2]
        forks = {cell for cell in self.moves(cells) if sum(cell in line for line in near) >= 2}
        threats = self.winning_cells(cells, me)
        return 0 if len(threats) > 1 else len(forks & threats if threats else forks)

    def dead_cells(self, cells):
        live = {cell for mark in "XO" for line, _ in self.open_lines(cells, mark) for cell in line}
        return [cell for cell in range(len(cells)) if cell not in live]

    def cannot_lose(self, cells, seat, lines_to_lose):
        """The cut-offs: one line, the pair rule and the triple rule."""
        is_to_move = to_move(cells) != seat
        moves = (cells.count(".") + is_to_move) // 2
        lines = [set(line) & set(empty(cells)) for line, _ in self.open_lines(cells, other(seat))]
        lines = [line for line in lines if len(line) <= moves]
        if lines_to_lose == 1 or any(len(line) == 1 for line in lines):
            return not lines
        forks = [
            ({i, j}, p | q)
            for (i, p), (j, q) in itertools.combinations(enumerate(lines), 2)
            if p & q and p - q and q - p and len(p | q) - 1 <= moves
        ]
        if lines_to_lose == 2:
            return not forks
        return not (
            (is_to_move and any(len(fork) == 3 for _, fork in forks))
            or any(r - fork and len(r | fork) - 2 <= moves for _, fork in forks for r in lines)
            or any(not i & j and len(a | b) - 4 <= moves for i, a in forks for j, b in forks)
        )

    def quiet_position(self, seed, left):
        """One with `left` empty cells, if it can be reached, from play that avoids threats."""
        rng, cells = random.Random(seed), self.start
        while cells.count(".") > left:
            moves = self.moves(cells)
            following = (put(cells, cell) for cell in rng.sample(moves, len(moves)))
            quiet = next((c for c in following if self._is_quiet(c)), None)
            if quiet is None:
                break
            cells = quiet
        return cells

    def _is_quiet(self, cells):
        return not any(self.winning_cells(cells, mark) for mark in "XO")

    def well_placed(self, cells, mark):
        heights = (self.shape[0] - self.points[cell][0] for cell in self.threats(cells, mark))
        return sum(height % 2 == (mark == "X") for height in heights)

    def utility(self, cells, me, mine, theirs, danger, my_threats=0, their_threats=0):
        def total(mark, weights):
            return sum(weights[marks - 1] for _, marks in self.open_lines(cells, mark) if marks)

        forks = danger and danger * self.live_forks(cells, me)
        parity = my_threats and my_threats * self.well_placed(cells, me)
        parity -= their_threats and their_threats * self.well_placed(cells, other(me))
        return total(me, mine) - total(other(me), theirs) - forks + parity

    def squares(self, cells, me, weights=None):
        weights = weights or [sum(c in line for line in self.lines) for c in range(len(cells))]
        signs = {me: 1, other(me): -1, ".": 0}
        return sum(signs[mark] * weight for mark, weight in zip(cells, weights, strict=True))

    def weights(self, name="lines"):
        """The built-in utilities, as (mine, theirs, danger)."""
        tens, n = tuple(10**j for j in range(self.k - 1)), self.k - 1
        return {
            "outcome": ((0,) * n, (0,) * n, 0),
            "open_lines": ((1,) * n, (1,) * n, 0),
            "lines": (tens, tens, 0),
            "forks": (tens, tens, 10**n),
            "parity": (tens, tens, 0, 10**n, 10**n),
        }[name]

    def minimax(self, cells, depth, weights, hurry=True):
        """The value of every move, from a search that prunes nothing."""
        depth, me = min(depth or 999, cells.count(".")), to_move(cells)
        return {
            c: self._minimax(put(cells, c), depth - 1, me, weights, hurry)
            for c in self.moves(cells)
        }

    def _minimax(self, cells, depth, me, weights, hurry):
        winner = self.winner(cells)
        if winner == "draw":
            return 0
        if winner:
            return (1 if winner == me else -1) * (WIN + hurry * cells.count("."))
        if depth == 0:
            return weights(cells, me) if callable(weights) else self.utility(cells, me, *weights)
        pick = max if to_move(cells) == me else min
        return pick(
            self._minimax(put(cells, c), depth - 1, me, weights, hurry) for c in self.moves(cells)
        )

    def value(self, cells):
        """For the side to move: 0, or ±(1 + the cells left empty at the end)."""
        if winner := self.winner(cells):
            return 0 if winner == "draw" else -1 - cells.count(".")
        return max(self.move_values(cells).values())

    def move_values(self, cells):
        return {cell: -self.value(put(cells, cell)) for cell in self.moves(cells)}

    def threat_wins(self, cells):
        """The moves that win now, or else those that start a threat sequence, one by one."""
        me = to_move(cells)
        if wins := self.winning_cells(cells, me):
            yield from wins
            return
        if self.gravity:
            yield from (cell for cell in self.moves(cells) if self._forces_win(put(cells, cell)))
            return
        near = [line for line, marks in self.open_lines(cells, me) if marks == self.k - 2]
        blocks, longer = self.winning_cells(cells, other(me)), []
        for cell in self.moves(cells):
            threats = {c for line in near if cell in line for c in line if cells[c] == "."} - {cell}
            if len(threats) > 1 and blocks <= {cell}:
                yield cell
            elif threats and blocks <= {cell}:
                longer.append((cell, put(put(cells, cell), *threats)))
        yield from (cell for cell, after in longer if self.has_threat_win(after))

    def _forces_win(self, cells):
        """Is the side to move threatened, and beaten by threats whatever it plays?"""
        me = to_move(cells)
        if self.winning_cells(cells, me) or not self.winning_cells(cells, other(me)):
            return False
        return all(self.has_threat_win(put(cells, cell)) for cell in self.moves(cells))

    def has_threat_win(self, cells):
        return next(self.threat_wins(cells), None) is not None

    def likes(self, step, cells, handed):
        me = to_move(cells)
        ends = [(0, side - 1) for side in self.shape]
        corners = [c for c, p in enumerate(self.points) if all(map(tuple.__contains__, ends, p))]
        if step == "win":
            return self.winning_cells(cells, me)
        if step == "block":
            return self.winning_cells(cells, other(me))
        if step == "fork":
            return [c for c in handed if len(self.winning_cells(put(cells, c), me)) >= 2]
        if step == "block_fork":
            return [c for c in handed if self.live_forks(put(cells, c), me) == 0]
        if step == "threats":
            return set(self.threat_wins(cells))
        if step == "block_threats":
            after = {cell: put(cells, cell) for cell in handed}
            return [c for c in handed if self.winner(after[c]) or not self.has_threat_win(after[c])]
        if step == "centre":
            axes = slice(self.gravity, None)
            middle = [(side - 1) / 2 for side in self.shape[axes]]
            far = {c: -math.dist(point[axes], middle) for c, point in enumerate(self.points)}
            return best_of(far)
        if step == "corner":
            return corners
        if step == "opposite_corner":
            return [c for c in corners if cells[self._opposite(c)] == other(me)]
        if step == "first":
            return handed[:1]
        if step == "perfect":
            return best_of({c: v for c, v in self.move_values(cells).items() if c in handed})
        assert step == "focus"
        mine, theirs = (
            {c for line, marks in self.open_lines(cells, mark) if marks for c in line} & {*handed}
            for mark in (me, other(me))
        )
        return mine & theirs if len(mine & theirs) > 3 else mine or theirs

    def _opposite(self, cell):
        point = tuple(n - 1 - p for n, p in zip(self.shape, self.points[cell], strict=True))
        return self.points.index(point)

    def chain(self, steps, cells):
        handed = self.moves(cells)
        for step in steps:
            liked = self.likes(step, cells, handed)
            handed = [cell for cell in handed if cell in liked] or handed
        return handed

    def shortest_failure(self, choose, seat, goal, start=None):
        """The length of the shortest game in which the player fails the goal, or None."""

        def sign(value):
            return (value > 0) - (value < 0)

        layer = {start or self.start}
        for plies in range(1, len(self.start) + 1):
            following = set()
            for cells in layer:
                own = to_move(cells) == seat
                for cell in choose(cells) if own else self.moves(cells):
                    after = put(cells, cell)
                    if goal == "never-lose" and self.winner(after) == other(seat):
                        return plies
                    if goal == "win" and self.winner(after) in (other(seat), "draw"):
                        return plies
                    measure = {"keep-value": sign, "fastest": int}.get(goal)
                    if own and measure and measure(-self.value(after)) < measure(self.value(cells)):
                        return plies
                    following |= set() if self.winner(after) else {after}
            layer = following
        return None

    def odds(self, x, o):
        @cache
        def chances(cells):
            if winner := self.winner(cells):
                return [Fraction(winner == result) for result in ("X", "O", "draw")]
            choices = (x if to_move(cells) == "X" else o)(cells)
            shares = choices if isinstance(choices, dict) else mix((1, choices))
            after = [[p * each for each in chances(put(cells, c))] for c, p in shares.items()]
            return [sum(column) for column in zip(*after, strict=True)]

        return chances(self.start)


board = cache(Board)


def chooser(spec, name):
    """A player's choices as a function of a string. One engine serves, which is quick."""
    game = arena.Game(name)
    engine = Engines().open(game, [arena.player(spec)])
    return lambda cells: engine.choose(position(game, cells))


@cache
def position(game, cells):
    return game.position(cells)
