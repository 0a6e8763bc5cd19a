"""+1 and -1, with a depth that counts down and a player. It answers [row, column, score]."""

from flat_search import has_won

HUMAN, COMP = -1, +1


def minimax(state, depth, player):
    cells = [cell for row in state for cell in row]
    score = has_won(cells, COMP) - has_won(cells, HUMAN)
    if depth == 0 or score:
        return [-1, -1, score]
    best = [-1, -1, -2 * player]
    for x, y in (divmod(cell, 3) for cell in range(9) if cells[cell] == 0):
        state[x][y] = player
        score = minimax(state, depth - 1, -player)[2]
        state[x][y] = 0
        if score * player > best[2] * player:
            best = [x, y, score]
        if score == player or (depth == 9 and score == 0):
            break
    return best
