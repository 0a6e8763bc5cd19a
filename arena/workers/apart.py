"""Play a game with each player in a process of its own, which is slow but blames nobody wrongly.

The game loop runs here, and asks a child for each move. The players' draws pass from one child to
the other, so the games are those that they would play in one process.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.engine.engine import Engine
from arena.engine.functions import CHOOSE, load_functions
from arena.engine.plan import Plan, StepPlan
from arena.engine.watch import Watch
from arena.game.board import Game
from arena.outside.chance.seeding import SEEDING, States
from arena.outside.prelude import first_steps
from arena.players.engines import Contestant, Engines
from arena.players.player import Seat
from arena.workers.worker import Killed, Worker


class _Turn(NamedTuple):
    moves: list[int]
    key: int  # of the game
    is_first: bool  # of this player's in the game
    draws: States


class _Answer(NamedTuple):
    choices: list[int]
    nodes: int
    draws: States


@dataclass
class Table:
    """What two players share while they are kept apart."""

    draws: States = field(default_factory=dict)
    nodes: Counter[tuple[int, int]] = field(default_factory=Counter)  # by side and game


@dataclass(frozen=True)
class Apart:
    """Stands in for a player that `host` keeps in a child."""

    player: Contestant
    host: Worker
    table: Table
    has_users_code = False

    def plan(self, seat: Seat) -> Plan:
        return Plan.of(StepPlan(_Session(self, seat), is_watched=True))


def kept_apart(
    worker: Worker, game: Game, names: Sequence[str], players: Sequence[Contestant]
) -> tuple[list[Apart], Table]:
    load_functions([CHOOSE])
    hosts, table = worker.hosts_for([(game, name) for name in names]), Table()
    return [Apart(player, host, table) for player, host in zip(players, hosts, strict=True)], table


class _Session:
    def __init__(self, apart: Apart, seat: Seat) -> None:
        self._apart, self._seat, self._is_first = apart, seat, True

    def new_game(self) -> None:
        self._is_first = True

    def play(self, cells: str, moves: list[int]) -> list[int]:
        host, table, seat = self._apart.host, self._apart.table, self._seat
        turn = _Turn(moves, seat.watch.game_key[0], self._is_first, table.draws)
        game_number = seat.watch.activity().game
        try:
            answer = host.call_in_child(_answer, turn)
            if answer is None:  # the child is new. A player is too large to send each time.
                guest = seat.game, self._apart.player, seat.owner
                answer = host.call_in_child(_seat_and_answer, *guest, turn)
        except Killed as killed:
            raise killed.fault from None
        self._is_first, table.draws = False, answer.draws
        table.nodes[seat.side, game_number] += answer.nodes
        return answer.choices


# The rest runs in a child, which has one player for all its life.
_engine: Engine | None = None


def _seat_and_answer(
    watch: Watch, game: Game, player: Contestant, name: str, turn: _Turn
) -> _Answer:
    global _engine
    _engine = Engines(watch, prelude=first_steps).open(game, [player], names=[name])
    return _choose(_engine, turn._replace(is_first=True))


def _answer(watch: Watch, turn: _Turn) -> _Answer | None:
    return _choose(_engine, turn) if _engine else None


def _choose(engine: Engine, turn: _Turn) -> _Answer:
    if turn.is_first:
        engine.new_game(turn.key)
    SEEDING.restore(turn.draws)
    before = engine.nodes
    choices = engine.choose(engine.game.position(), turn.moves, in_game=True)
    return _Answer(choices, engine.nodes - before, turn.draws | SEEDING.states())
