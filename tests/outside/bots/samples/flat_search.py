"""What several of these bots share: the value of a flat board, with any marks."""

from functools import cache

LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)


def has_won(cells, mark):
    return any(cells[a] == cells[b] == cells[c] == mark for a, b, c in LINES)


@cache
def worths(cells, me, you, empty):
    found = {}
    for cell in (cell for cell in range(9) if cells[cell] == empty):
        after = (*cells[:cell], me, *cells[cell + 1 :])
        replies = {0: -1} if has_won(after, me) else worths(after, you, me, empty)
        found[cell] = -max(replies.values(), default=0)
    return found


def best_cells(cells, me, you, empty):
    found = worths(tuple(cells), me, you, empty)
    return [cell for cell in found if found[cell] == max(found.values())]
