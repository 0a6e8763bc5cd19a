"""Find the patterns that matter most: those whose part of the score varies most."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from arena.engine.features import COMPLETES, PATTERNS, WEIGHT_SCALE
from arena.engine.pattern_board import KINDS_BY_LACKING
from arena.engine.pattern_reader import PatternReader
from arena.engine.patterns import PatternWeights
from arena.game.openings import Moves
from arena.game.position import replay

MOST = 9
_NUMBERS = "one", "two", "three", "four"


def highlights(weights: PatternWeights, games: Sequence[Moves]) -> list[dict[str, Any]]:
    """From the quiet positions of these games. Each has an example, the one with fewest marks."""
    shape = 2, 2, len(PATTERNS)  # by whether the side is to move, its reach, and the pattern
    totals, counts, examples = [], np.zeros(shape), dict[tuple[int, ...], tuple[Moves, int, int]]()
    for moves, reaches, patterns in _quiet_positions(weights, games):
        mover, total = len(moves) % 2, np.zeros(shape)
        for side, cell in np.argwhere(patterns).tolist():
            table = weights.tables["cells"][mover, weights.features.cell_classes[cell]]
            own, pattern = table[reaches[cell], side], patterns[side, cell]
            kind = int(side == mover), reaches[cell], int(pattern)
            total[kind] += (own[pattern] - own[0]) * (-1 if side else 1)
            counts[kind] += 1
            if kind not in examples or len(moves) < len(examples[kind][0]):
                examples[kind] = moves, side, cell
        totals.append(total)
    if not examples:
        return []
    spreads, sums = np.std(totals, axis=0), np.sum(totals, axis=0)
    kinds = sorted(examples, key=lambda kind: -spreads[kind])[:MOST]
    return [
        {
            "pattern": in_words(PATTERNS[kind[2]]),
            "is_to_move": bool(kind[0]),
            "is_playable": not kind[1],
            "odds": float(np.exp(sums[kind] / counts[kind] / WEIGHT_SCALE)),
            "per_position": float(counts[kind] / len(totals)),
            "cells": replay(weights.game.position(), examples[kind][0])[-1].cells,
            "side": "XO"[examples[kind][1]],
            "cell": examples[kind][2],
        }
        for kind in kinds
    ]


def _quiet_positions(
    weights: PatternWeights, games: Sequence[Moves]
) -> Iterator[tuple[Moves, list[int], Any]]:
    """Each with its moves; by cell, 1 if that is out of reach; and its patterns."""
    reader, game = PatternReader(weights), weights.game
    for moves in games:
        for position in replay(game.position(), moves)[:-1]:
            patterns, reaches = reader.read(moves[: position.ply]).patterns, np.ones(game.size, int)
            reaches[position.moves] = 0
            if patterns[:, position.moves].max() < COMPLETES:
                yield moves[: position.ply], reaches.tolist(), patterns


def in_words(pattern: Sequence[int]) -> list[str]:
    """A phrase for each direction."""
    phrases = {}
    for lacking, kinds in KINDS_BY_LACKING.items():
        marks = f"{_NUMBERS[lacking - 1]} mark{'s' if lacking > 1 else ''} short"
        for count, kind in enumerate(kinds):
            lines = "a line" if count == 0 else f"{_NUMBERS[count]} lines"
            phrases[kind] = f"{lines}{' or more' if count and kind == kinds[-1] else ''}, {marks}"
    return [phrases[kind] for kind in pattern if kind]
