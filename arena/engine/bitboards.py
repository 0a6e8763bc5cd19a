"""Describe a board with gravity to the bitboard solver."""

import math
from collections import defaultdict
from functools import lru_cache
from typing import Any

import numpy as np

from arena.game.board import Game
from arena.game.symmetry import all_symmetries
from arena.kernel.records.solvers import LANES, WORD_BITS, Bitboards


def suits_bitboards(game: Game) -> bool:
    """Without gravity they gain nothing on the line bytes."""
    return game.gravity and game.size <= WORD_BITS


@lru_cache(maxsize=16)
def bitboard_tables(game: Game) -> Any:
    """An array of one record, to be copied."""
    stacks, records = game.rules.stacks, np.zeros(1, Bitboards)
    record, height = records[0], len(stacks[0])
    index = np.argsort(np.ravel(stacks))  # by cell, its bit's
    bit_of = record["bit_of"][: game.size] = np.uint64(1) << index.astype(np.uint64)
    by_height = bit_of[np.array(stacks).T]
    record["cells"], record["alternate"] = by_height.sum(), by_height[::-2].sum()
    record["floor"], record["ceiling"] = by_height[0].sum(), by_height[-1].sum()
    for image, cells in enumerate(all_symmetries(game)):
        record["images"][image, index] = bit_of[cells]

    firsts: dict[tuple[int, int], int] = defaultdict(int)  # by the step, and the rise in it
    for line in game.lines:
        first, second, *_ = bits = sorted(index[list(line)].tolist())
        firsts[second - first, second % height - first % height] |= 1 << first
        record["degree"][bits] += 1
    record["steps"].flat[: len(firsts)] = [step for step, _ in firsts]
    record["firsts"].flat[: len(firsts)] = np.array([*firsts.values()], np.uint64)
    record["groups"] = math.ceil(len(firsts) / LANES)
    return records
