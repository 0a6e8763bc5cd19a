"""A string in, and the next string out."""

from flat_search import best_cells


def respond(b):
    me, you = "XO" if b.count("X") == b.count("O") else "OX"
    cell = best_cells(b, me, you, "-")[0]
    return b[:cell] + me + b[cell + 1 :]
