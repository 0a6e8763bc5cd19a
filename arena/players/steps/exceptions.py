"""The step that plays the moves that a file lists. Its traits are worked out from its rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from arena.engine.plan import Listing, StepPlan, Trait
from arena.engine.watch import Watch
from arena.game.board import Game
from arena.game.symmetry import rigid_symmetries
from arena.players.engines import Engines
from arena.players.evaluation.built_in import with_defaults
from arena.players.files import DataFile, takes_file
from arena.players.listed_moves import ListedMove, listed_moves
from arena.players.parameters import Setting
from arena.players.player import Player, Seat, Term
from arena.players.steps import Step
from arena.players.steps.minimax import minimax


class Table:
    """The rows for one side, with the mirror images that they stand for.

    A row that names a position wins over an image of another row. Where a position is its own
    image, it still has just the one move.
    """

    def __init__(self, game: Game, rows: Sequence[ListedMove]) -> None:
        self._game, self._rows, self._looks_ahead = game, rows, dict[int, bool]()
        symmetries, text = rigid_symmetries(game), f"S{game.size}"
        marks = np.array([row.cells for row in rows], text).view(np.uint8).reshape(-1, game.size)
        moves = np.array([row.move for row in rows], np.int64)
        is_mirrored = np.array([row.is_mirrored for row in rows], bool)

        # Both are by symmetry and then by row, and the first symmetry is the identity.
        images = np.array([marks.take(each, 1).view(text).ravel() for each in symmetries], text)
        moved = np.argsort(symmetries)[:, moves]
        is_meant = is_mirrored | (np.arange(len(symmetries)) == 0)[:, None]
        self.positions, firsts = np.unique(images[is_meant], return_index=True)
        self.moves = moved[is_meant][firsts]
        lowest_images = np.sort(images, axis=0)[0]
        self.is_symmetric = bool(is_mirrored.all()) and len(set(lowest_images)) == len(rows)

    def looks_ahead(self, watch: Watch, depth: int) -> bool:
        """Does each move keep any win, and avoid any loss that it can, within so many plies?"""
        if depth not in self._looks_ahead:
            judge = minimax(depth=depth, utility=with_defaults("outcome"), hurry=False)
            with Engines(watch).open(self._game, [judge]) as engine:
                choose = partial(engine.choose, self._game.position())
                self._looks_ahead[depth] = all(row.move in choose(row.order) for row in self._rows)
        return self._looks_ahead[depth]


@lru_cache(maxsize=16)
def table_of(file: DataFile, game: Game, side: int) -> Table:
    return Table(game, [row for row in listed_moves(file, game) if len(row.order) % 2 == side])


class Exceptions(Step):
    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        table = table_of(term.arguments["file"], seat.game, seat.side)
        if not len(table.moves):
            return []
        listing = Listing(table.positions, table.moves, partial(table.looks_ahead, seat.watch))
        traits = self.traits | Trait.SYMMETRIC if table.is_symmetric else self.traits
        return [replace(self.kernel_plan(listing=listing), traits=traits)]

    def check(self, term: Term, games: Sequence[Game]) -> None:
        for game in games:
            listed_moves(term.arguments["file"], game)


exceptions = Exceptions(
    "exceptions",
    "In a position that a CSV file lists, the file's move.",
    Trait.REPEATABLE | Trait.CANNOT_FAULT,
    "steps.exceptions",
    {"file": Setting(takes_file, required=True, positional=True)},
)


def with_exceptions(file: DataFile, player: Player) -> Player:
    """A mix must be a whole player, so there the step goes at the start of each branch."""
    if not player.is_mixed:
        return Player((exceptions.bind((file,), {}),)) + player
    [whole] = player.steps
    inner = {name: value for name, value in whole.arguments.items() if isinstance(value, Player)}
    changed = {name: with_exceptions(file, each) for name, each in inner.items()}
    return Player((whole.with_arguments(changed),))
