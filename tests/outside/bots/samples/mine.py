"""1 is always its own mark. It answers with a dict, and counts cells from 1."""

from flat_search import best_cells


def act(observation):
    return {"confidence": 1, "move": 1 + best_cells(observation, 1, -1, 0)[0]}
