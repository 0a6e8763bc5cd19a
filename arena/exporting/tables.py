"""Ask a player about every position that an exported table needs."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from arena.engine.engine import Engine
from arena.errors import ArenaError, Fault
from arena.exporting.recipe import MAX_CHARACTERS, MoveTable, Recipe, characters_in
from arena.game.board import Game
from arena.game.position import Position
from arena.outside import chance
from arena.outside.chance.outcomes import open_for_walk
from arena.players.engines import Engines
from arena.players.player import Player
from arena.proofs.repeatability import is_random, why_random

MAX_WHOLE = 10_000  # positions, for a table of them all
MAX_POSITIONS = 100_000
MOST_CELLS = 35  # unless three in a row win, and so end the games early

Ask = Callable[[Position], list[int]]


class TooLarge(ArenaError):
    @classmethod
    def on(cls, game: Game) -> "TooLarge":
        return cls(f"a table of its moves on {game} would be too large")


def is_beyond_tables(game: Game) -> bool:
    """Would the table of any sensible player pass the limits?"""
    # X's first k marks may be in any stacks that O has left.
    ways = math.prod(range(len(game.rules.stacks), 0, -2)[: game.k]) // math.factorial(game.k)
    return ways > MAX_POSITIONS or (game.size > MOST_CELLS and game.k > 3)


def open_positions(game: Game) -> list[Position]:
    """All that have a move left, or none if there are too many."""
    with suppress(TooLarge):
        return list(_reached(game, lambda position: position.moves, MAX_WHOLE))
    return []


def with_tables(engines: Engines, recipe: Recipe) -> Recipe:
    """The tables have every position if they can, and else those of the player's own games."""
    game, players = recipe.game, [strategy.player for strategy in recipe.strategies]
    with _asking(engines, game, players) as asks:
        if is_beyond_tables(game):
            raise TooLarge.on(game)
        ask = dict(zip(recipe.strategies, asks, strict=True))

        def own_moves(position: Position) -> list[int]:
            moves = {each: ask[each](position) for _, each in recipe.seats[position.ply % 2]}
            for strategy in moves.keys() & recipe.tables:
                strategy.table[position.cells] = moves[strategy]
            return [cell for cells in moves.values() for cell in cells]

        with suppress(Fault):  # it need not know a position that it never lets arise
            if list(map(own_moves, open_positions(game))):
                return recipe
        recipe.is_whole = False
        for strategy in recipe.tables:
            strategy.table.clear()
        _walk_own_games(recipe, own_moves)
    return recipe


def _walk_own_games(recipe: Recipe, own_moves: Ask) -> None:
    game, room = recipe.game, MAX_POSITIONS
    for side, seat in enumerate(recipe.seats):
        if any(strategy in recipe.tables for _, strategy in seat):
            room -= len(list(_reached(game, own_moves, room, side)))
    if sum(characters_in(strategy.table) for strategy in recipe.tables) > MAX_CHARACTERS:
        raise TooLarge.on(game)


def _reached(game: Game, moves: Ask, most: int, side: int | None = None) -> Iterator[Position]:
    """The open positions with `side` to move, if it plays these moves and its opponent any."""
    level = [game.position()]
    while level:
        is_own, following = side in (None, level[0].ply % 2), dict[Position, None]()
        if is_own:
            most -= len(level)
            yield from level
        for position in level:
            children = map(position.play, moves(position) if is_own else position.moves)
            following |= dict.fromkeys(child for child in children if not child.winner)
            if len(following) > most and (side is None or not is_own):
                raise TooLarge.on(game)
        level = list(following)


def answers(engines: Engines, player: Player, game: Game, positions: Sequence[str]) -> MoveTable:
    with _asking(engines, game, [player]) as (ask,):
        return {cells: ask(game.position(cells)) for cells in positions}


@contextmanager
def _asking(engines: Engines, game: Game, players: Sequence[Player]) -> Iterator[list[Ask]]:
    """Each gives every move that its player might make, whatever it draws."""
    tracker = chance.observe(players)

    def asker(engine: Engine) -> Ask:
        def ask(position: Position) -> list[int]:
            engines.watch.raise_if_stopped()
            engines.watch.progress += 1
            moves = engine.choose(position)
            if tracker.use:
                raise ArenaError(f"it is random ({tracker.use}), so no table can hold its moves")
            return moves

        return ask

    for player in filter(is_random, players):
        raise ArenaError(f"it {why_random(player)}, so no table can hold its moves")
    with ExitStack() as stack:
        yield [asker(stack.enter_context(open_for_walk(engines, game, p, 1))) for p in players]
