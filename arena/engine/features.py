"""The features that `patterns` has on a board, and their numbers. Mirror images share them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.board import Game
from arena.game.symmetry import rigid_symmetries
from arena.kernel.records import patterns as records

Array = NDArray[Any]

PATTERNS, WEIGHT_SCALE, MAX_WEIGHT = records.PATTERNS, records.WEIGHT_SCALE, records.MAX_WEIGHT
FILLING_BASE, COMPLETES = records.FILLING_BASE, records.COMPLETES
SMALL_BOARD = records.MAX_FILLED_CELLS  # on a larger one, it matters little just where a cell is
LONGEST_FILLING = 5


@dataclass(frozen=True)
class Features:
    game: Game

    @cached_property
    def cell_classes(self) -> Array:
        """By cell, a number that it shares with the cells whose patterns have the same weights."""
        game = self.game
        if game.size <= SMALL_BOARD:
            return _ranks(rigid_symmetries(game).min(axis=0))
        return np.array([game.rules.stack_of[cell].index(cell) % 2 for cell in range(game.size)])

    @cached_property
    def filled_lines(self) -> list[tuple[int, tuple[int, ...]]]:
        """The lines whose fillings count. Each has its class, and its cells from the last digit.

        They count only with gravity, where it matters which cells of a line are the empty ones.
        """
        game, found = self.game, dict[frozenset[int], tuple[int, tuple[int, ...]]]()
        if not game.gravity or game.size > SMALL_BOARD or not 4 <= game.k <= LONGEST_FILLING:
            return []
        classes = 0
        for line in game.lines:
            if frozenset(line) not in found:
                for image in rigid_symmetries(game)[:, line].tolist():
                    found.setdefault(frozenset(image), (classes, tuple(image)))
                classes += 1
        return [found[frozenset(line)] for line in game.lines]

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The tables of features, in the order of their numbers."""
        classes, reaches = int(self.cell_classes.max()) + 1, 2 if self.game.gravity else 1
        line_classes = len({line_class for line_class, _ in self.filled_lines})
        return {
            "tempo": (1,),
            # By the class of an empty cell, whether it is out of reach, the side and its pattern.
            "cells": (classes, reaches, 2, len(PATTERNS)),
            "fillings": (line_classes, FILLING_BASE**self.game.k if line_classes else 0),
            "columns": (records.COLUMN_BASE**records.COLUMN_SORTS if self.game.gravity else 0,),
        }

    @cached_property
    def count(self) -> int:
        return sum(map(prod, self.shapes.values()))

    def tables(self, values: Array) -> dict[str, Array]:
        """Views of an array whose last axis is by feature, with each table in its shape."""
        ends = np.cumsum([prod(shape) for shape in self.shapes.values()])
        parts = np.split(values, ends[:-1], axis=-1)
        return {
            name: part.reshape(*values.shape[:-1], *shape)
            for (name, shape), part in zip(self.shapes.items(), parts, strict=True)
        }

    @cached_property
    def numbers(self) -> dict[str, Array]:
        return self.tables(np.arange(self.count))

    @cached_property
    def mirrors(self) -> Array:
        """By feature, its mirror image. That differs only on a line that turns into itself."""
        mirrors, k = np.arange(self.count), self.game.k
        fillings = self.tables(mirrors)["fillings"]
        for line_class, cells in dict(self.filled_lines).items():
            if (rigid_symmetries(self.game)[:, cells] == cells[::-1]).all(axis=1).any():
                fillings[line_class] = fillings[line_class].reshape([FILLING_BASE] * k).T.ravel()
        return mirrors


@lru_cache(maxsize=16)
def features_of(game: Game) -> Features:
    return Features(game)


def _ranks(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1]
