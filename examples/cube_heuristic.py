"""A 4x4x4 evaluator as a hobbyist would write it, with one set of weights for X and one for O."""

from itertools import product

from arena import tunable

EMPTY, X, O = 0, 1, 2  # noqa: E741

# By the marks on an open line, from none to three.
ATTACK_AS_X = [0, *tunable([1.0, 4.0, 16.0], -20, 60)]
DEFENCE_AS_X = [0, *tunable([1.0, 4.0, 16.0], -20, 60)]
ATTACK_AS_O = [0, *tunable([1.0, 4.0, 16.0], -20, 60)]
DEFENCE_AS_O = [0, *tunable([1.0, 4.0, 16.0], -20, 60)]


def all_lines():
    lines = []
    for start in product(range(4), repeat=3):
        for step in product((-1, 0, 1), repeat=3):
            line = [[at + n * way for at, way in zip(start, step, strict=True)] for n in range(4)]
            if step > (0, 0, 0) and all(0 <= at < 4 for at in line[-1]):
                lines.append(line)
    return lines


LINES = all_lines()


def is_rich(x, y, z):
    """The corners and the eight inner cells lie on seven lines, and the others on four."""
    return (x in (0, 3)) == (y in (0, 3)) == (z in (0, 3))


def evaluate(cube, player, rich_as_x=tunable(2.0, -10, 20), rich_as_o=tunable(2.0, -10, 20)):
    attack = ATTACK_AS_X if player == X else ATTACK_AS_O
    defence = DEFENCE_AS_X if player == X else DEFENCE_AS_O
    rich = rich_as_x if player == X else rich_as_o
    score = 0
    for line in LINES:
        mine = theirs = 0
        for x, y, z in line:
            if cube[x][y][z] == player:
                mine += 1
            elif cube[x][y][z] == X + O - player:
                theirs += 1
        if theirs == 0:
            score += attack[mine]
        elif mine == 0:
            score -= defence[theirs]
    for x in range(4):
        for y in range(4):
            for z in range(4):
                if cube[x][y][z] != EMPTY and is_rich(x, y, z):
                    score += rich if cube[x][y][z] == player else -rich
    return score
