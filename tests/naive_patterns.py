"""The slow twin of `patterns` and of quiescence. It counts everything afresh, on strings."""

import itertools
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from arena.engine.features import features_of
from arena.engine.patterns import PatternWeights
from arena.players.evaluation.weights_file import weights_text
from tests import naive

KINDS = {1: [9], 2: [7, 8], 3: [4, 5, 6], 4: [1, 2, 3]}
PATTERNS = [
    each for each in itertools.product(range(10), repeat=3) if each[0] >= each[1] >= each[2]
]


@cache
def rays(twin):
    """By cell, its lines in each direction."""
    found = defaultdict(lambda: defaultdict(list))
    for line in twin.lines:
        way = tuple(b - a for a, b in zip(twin.points[line[0]], twin.points[line[1]], strict=True))
        for cell in line:
            found[cell][way].append(line)
    return found


def pattern(twin, cells, cell, mark):
    kinds = [0, 0, 0]
    for lines in rays(twin)[cell].values():
        fillings = ("".join(cells[each] for each in line) for line in lines)
        lacking = [filling.count(".") for filling in fillings if naive.other(mark) not in filling]
        if lacking and min(lacking) in KINDS:
            kinds.append(KINDS[min(lacking)][: lacking.count(min(lacking))][-1])
    return PATTERNS.index(tuple(sorted(kinds, reverse=True)[:3]))


def features(twin, cells):
    """How often the position has each, by its number."""
    layout, playable = features_of(twin.game), twin.moves(cells)
    numbers, found = layout.numbers, Counter(layout.numbers["tempo"].tolist())
    for cell in naive.empty(cells):
        for side, mark in enumerate("XO"):
            table = numbers["cells"][layout.cell_classes[cell], int(cell not in playable), side]
            found[table[pattern(twin, cells, cell, mark)]] += 1
    for line_class, line in layout.filled_lines:
        digits = ["3" if cell in playable else str(".XO".index(cells[cell])) for cell in line]
        found[numbers["fillings"][line_class, int("".join(digits[::-1]), 4)]] += 1
    if twin.game.gravity:
        sorts = Counter(column_sorts(twin, cells))
        found[numbers["columns"][sum(3**sort * min(n, 2) for sort, n in sorts.items())]] += 1
    return found


def column_sorts(twin, cells):
    owners = defaultdict(set)
    for line, mark in itertools.product(twin.lines, "XO"):
        if sorted(cells[cell] for cell in line) == [".", *mark * (len(line) - 1)]:
            owners[next(cell for cell in line if cells[cell] == ".")].add(mark)
    for column in np.arange(len(cells)).reshape(twin.game.shape[0], -1)[::-1].T.tolist():
        upwards = ["".join(sorted(owners[cell])) for cell in column]
        if any(upwards):
            height = next(n for n, whose in enumerate(upwards) if whose)
            whose, above = upwards[height], [*upwards, ""][height + 1]
            if whose != "OX" and whose in above:
                yield {"X": 6, "O": 7}[whose]
            else:
                yield {"X": 0, "O": 2, "OX": 4}[whose] + height % 2


def score(twin, weights, cells, me):
    by_feature = weights.values["XO".index(naive.to_move(cells))]
    for_x = sum(int(by_feature[number]) * count for number, count in features(twin, cells).items())
    return for_x if me == "X" else -for_x


def settled(twin, utility, hurry=True):
    """The utility, but with wins and forced blocks played out first."""

    def value(cells, me):
        winner, mover = twin.winner(cells), naive.to_move(cells)
        if winner == "draw":
            return 0
        if winner:
            return (1 if winner == me else -1) * (naive.WIN + hurry * cells.count("."))
        forced = twin.winning_cells(cells, mover) or twin.winning_cells(cells, naive.other(mover))
        return value(naive.put(cells, min(forced)), me) if forced else utility(cells, me)

    return value


def random_weights(game, seed=0, most=1000, is_symmetric=True):
    layout = features_of(game)
    values = np.random.default_rng(seed).integers(-most, most + 1, (2, layout.count))
    if is_symmetric:
        values = values[:, np.minimum(layout.mirrors, np.arange(layout.count))]
    return PatternWeights(game, values)


def written(weights, name="weights.json"):
    """The spec of a utility with these weights."""
    Path(name).write_text(weights_text(weights))
    return f"patterns('{name}')"
