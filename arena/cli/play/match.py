"""A game between a person and a player. The full-screen board and the prompt both show this."""

import random
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arena.cli.play.hints import Hint, hint_for
from arena.engine.functions import CHOOSE, SEARCH_WITH_BOOK, load_functions
from arena.engine.solver import solver_functions
from arena.errors import ArenaError, Fault, one_of, shorten
from arena.game.board import Game
from arena.game.notation import column_numbered, has_numbered_columns, read_move
from arena.game.position import SEATS, Position, finished_cells, replay, why_illegal
from arena.players.book import prepare_book, report_use
from arena.players.engines import Engines, functions_for
from arena.players.player import Player, as_typed
from arena.specs.resolve import Spec
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT, Limits
from arena.workers.loading import load_player
from arena.workers.worker import Killed, Worker


class Match:
    def __init__(self, game: Game, player: Player, seat: str, worker: Worker, seed: int) -> None:
        self.game, self.seat = game, seat  # the person's
        self.opponent = player.write(as_typed)
        self.moves: list[int] = []
        self.fault: Fault | None = None
        self._player, self._worker, self._rng = player, worker, random.Random(seed)
        self._is_new_game = True  # to the player, for whom a move taken back starts one too

    @property
    def position(self) -> Position:
        return replay(self.game.position(), self.moves)[-1]

    @property
    def is_over(self) -> bool:
        return bool(self.fault or self.position.winner)

    @property
    def waits_for_player(self) -> bool:
        return not self.is_over and self.position.to_move != self.seat

    @property
    def highlighted(self) -> set[int]:
        """The winning line, or else the last move."""
        return finished_cells(self.position) or {*self.moves[-1:]}

    @property
    def status(self) -> str:
        winner = self.position.winner
        if self.fault:
            return f"You win: {self.opponent} forfeits ({self.fault.reason}: {self.fault})."
        if winner:
            return {"draw": "A draw.", self.seat: "You win."}.get(winner, f"{self.opponent} wins.")
        return (
            f"{self.opponent} is thinking…"
            if self.waits_for_player
            else f"Your move, as {self.seat}."
        )

    @property
    def history(self) -> list[str]:
        names = map(self.game.cell_name, self.moves)
        return [f"{ply + 1}. {SEATS[ply % 2]} {name}" for ply, name in enumerate(names)]

    def read_cell(self, text: str) -> int:
        """A cell by its name, its number, or its row and column as the board numbers them.

        With gravity, a column will do, and a lone number on a flat board is one.
        """
        game, cells = self.game, self.position.cells
        if has_numbered_columns(game) and re.fullmatch("[0-9]{1,9}", text.strip()):
            text = column_numbered(game, text)
        if not re.fullmatch(r"\(?\d{1,9}([\s,]+\d{1,9})+\)?", text.strip()):
            return read_move(game, text, cells)
        place = [int(number) - 1 for number in re.findall(r"\d+", text)]
        try:
            if game.gravity and len(place) < len(game.shape):
                return game.rules.landing(cells, game.cell(0, *place))
            return game.cell(*place)
        except ArenaError:
            first, last = ("1" for _ in self.game.shape), map(str, self.game.shape)
            span = f"coordinates run from {','.join(first)} to {','.join(last)}, column last"
            raise ArenaError(f"{shorten(text)} is not a cell: {span}") from None

    def play(self, cell: int) -> None:
        """Make the person's move."""
        if self.is_over or self.waits_for_player:
            raise ArenaError("the game is over" if self.is_over else "it is not your turn")
        name = self.game.cell_name(cell)
        if cell not in self.position.moves:
            raise ArenaError(f"{name} {why_illegal(self.game, self.position.cells, cell)}")
        self.moves.append(cell)

    def reply(self) -> None:
        """Have the player make its move. This may take long, and `stop` ends it."""
        key, is_new_game = self._rng.getrandbits(62) + 1, self._is_new_game
        question, self._is_new_game = (self.game, self._player, self.moves, key, is_new_game), False
        worker = self._worker
        try:
            choices = worker.watch.run(
                lambda: worker.call(self.game, [self._player], _ask, *question)
            )
        except (Fault, Killed) as error:
            self.fault = error.fault if isinstance(error, Killed) else error
        else:
            self.moves.append(self._rng.choice(choices))

    def stop(self) -> None:
        self._worker.watch.stop()

    def undo(self) -> None:
        """Take back the person's last move, and the reply to it."""
        own = range(SEATS.index(self.seat), len(self.moves), 2)
        if not own:
            raise ArenaError("there is no move of yours to take back")
        self.moves, self.fault = self.moves[: own[-1]], None
        self._is_new_game = True

    def rematch(self) -> None:
        self.moves, self.fault, self._is_new_game = [], None, True
        self.seat = SEATS[1 - SEATS.index(self.seat)]

    def hint(self) -> Hint:
        if self.is_over:
            raise ArenaError("the game is over")
        return hint_for(self.position, self._player, self._worker.limits)


@contextmanager
def open_match(
    player: Spec,
    board: str,
    seat: str,
    seed: int,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    book: Path | None = None,
    memory_limit: float | None = None,
) -> Iterator[Match]:
    game, seat = Game(board), one_of("seat", seat, SEATS)
    limits = Limits.checked(move_timeout, memory_limit)
    opponent = load_player(player, [game], limits)
    with closing(Worker(limits)) as worker:
        worker.book = prepare_book(book)
        # Now, as the notice of a compile would spoil the screen.
        for_book = [SEARCH_WITH_BOOK] if book else []
        load_functions([CHOOSE, *functions_for([opponent]), *solver_functions(game), *for_book])
        yield Match(game, opponent, seat, worker, seed)
    report_use(worker.book, worker.book_use)


def _ask(
    engines: Engines, game: Game, player: Player, moves: list[int], key: int, is_new_game: bool
) -> list[int]:
    with engines.open(game, [player]) as engine:
        if is_new_game:
            engine.new_game(key)
        else:
            engine.go_on_with_game(key)
        return engine.choose(game.position(), moves, in_game=True)
