"""The kernel's state for one board, all the memory that it points to, and why it gave up."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np

from arena.engine import memory
from arena.engine.bitboards import bitboard_tables, suits_bitboards
from arena.engine.board_tables import ZOBRIST, board_tables
from arena.engine.functions import BITBOARD_SOLVER, FORGET_GRAPH, SET_UP, kernel
from arena.engine.line_tables import solver_promise
from arena.engine.patterns import KeptPatterns, PatternWeights
from arena.engine.watch import Watch
from arena.errors import Fault, Stopped, TooHard
from arena.game.board import Game
from arena.game.position import Position
from arena.game.symmetry import all_symmetries, rigid_symmetries
from arena.kernel.records.base import RecordType
from arena.kernel.records.solvers import BUCKET_BITS, Bucket, Graph, ProverChoice, Solved
from arena.kernel.records.state import FAULT, STOPPED, TOO_HARD, State
from arena.support import system

PROVER_CHOICE_BITS = 18


def history(start: Position, moves: Sequence[int] = ()) -> Any:
    """Moves that lead from the empty board to `start`, and then `moves`."""
    return np.array([*start.move_order(), *moves] if start.ply else moves, np.int64)


class Workspace:
    """It has no players, until `roles` lays some out in it."""

    def __init__(self, game: Game, watch: Watch) -> None:
        self.game, self.watch = game, watch
        self.faults: dict[int, Fault] = {}  # by game
        self.graph: Any = None
        self.patterns: dict[PatternWeights | None, KeptPatterns] = {}
        self._error: BaseException | None = None
        self._owned: list[Any] = []
        self._borrowed: dict[RecordType, Any] = {}  # by the type of their entries
        states = memory.untouched(1, State)
        self.state: Any = states[0]
        self._bytes = states.view(np.uint8)  # which are far quicker to pass than the record
        self._position, self._choice = self.state["position"], self.state["choice"]
        self._marks = self._position["marks"][: game.size].data
        self.state["watch"] = self.own(watch.record)
        self._lay_out_board()
        self._lay_out_keys()
        self._lay_out_surroundings()

    def close(self) -> None:
        if self.watch.is_stopped:
            return  # whoever stopped it may not have waited, so a thread may still be in the kernel
        for table in self._borrowed.values():
            memory.give_back(self.game, table)
        self._owned.clear()  # the callbacks refer to this object, and would keep it all alive

    def call(self, function: str, *arguments: Any) -> Any:
        """Call a function of the kernel with the state, and then these."""
        return kernel(function)(self._bytes, *arguments)

    def set_up(self, start: Position, moves: Sequence[int] = ()) -> None:
        self.call(SET_UP, history(start, moves))

    @property
    def moves(self) -> list[int]:
        """Those that lead from the empty board to the position that is on it now."""
        return cast(list[int], self._position["history"][: self._position["ply"]].tolist())

    @property
    def cells(self) -> str:
        """The string of that position."""
        return str(self._marks, "ascii")

    @property
    def options(self) -> list[int]:
        return cast(list[int], self._choice["options"][: self._choice["count"]].tolist())

    def check(self, allow_stop: bool = False) -> None:
        """Raise whatever made the kernel give up."""
        status = self.state["status"]
        error, self._error = self._error, None
        if error:
            raise error
        if status == FAULT:
            fault = self.faults.get(self._game_number, Fault("error", "a call into Python failed"))
            fault.moves = self.moves
            raise fault
        if status == STOPPED and not allow_stop:
            raise Stopped
        if status == TOO_HARD:
            raise TooHard(
                f"{self.game} is too big to solve from here, which perfect play needs: "
                "try minimax(depth=4) or mcts, or a smaller board"
            )

    def own(self, array: Any) -> int:
        """The address of an array, which is kept alive for as long as this is."""
        self._owned.append(array)
        return int(array.ctypes.data)

    def callback(self, work: Callable[[Any], Any]) -> int:
        """The id of a function that does `work`, and keeps the exception that the kernel drops."""

        def callback(argument: Any) -> Any:
            try:
                return work(argument)
            except Fault as fault:
                bare = Fault(fault.reason, fault.detail, fault.stalled)  # which holds no frames
                self.faults[self._game_number] = bare
                raise
            except BaseException as error:
                self.state["status"] = STOPPED
                self._error = None if isinstance(error, Stopped) else error
                raise

        self._owned.append(callback)
        return id(callback)

    def prepare_patterns(self, weights: PatternWeights | None) -> int:
        """The address of a Patterns. The steps that have the same weights share it."""
        if weights not in self.patterns:
            self.patterns[weights] = KeptPatterns(self.game, weights)
        return self.patterns[weights].address

    def prepare_solver(self) -> None:
        """Give alpha-beta its table, or else the bitboard solver that it hands its questions to."""
        solver, size = self.state["solver"], self.game.size
        if suits_bitboards(self.game):
            boards = bitboard_tables(self.game).copy()
            boards["buckets"], _ = self._borrow(Bucket, BUCKET_BITS)
            solver["bitboards"] = self.own(boards)
            solver["bitboard_solver"] = kernel(BITBOARD_SOLVER).address
        else:
            bits = min(22, size + 2 if size < 16 else size - 2)
            solver["table"], solver["table_size"] = self._borrow(Solved, bits)

    def prepare_graph(self, size: int) -> None:
        """Give the proof-number search so many bytes. It touches only those that it needs."""
        if self.graph is not None:
            return
        graphs, (nodes, edges, buckets) = np.zeros(1, Graph), memory.graph_arrays(size)
        self.state["solver"]["graph"], self.graph = self.own(graphs), graphs[0]
        self.graph["nodes"], self.graph["node_room"] = self.own(nodes), len(nodes)
        self.graph["edges"], self.graph["edge_room"] = self.own(edges), len(edges)
        self.graph["buckets"], self.graph["bucket_count"] = self.own(buckets), len(buckets)
        self.graph["promise"] = [solver_promise(self.game.k, side) for side in (0, 1)]
        kernel(FORGET_GRAPH)(self.graph)

    def prepare_prover(self) -> None:
        self.prepare_graph(memory.GRAPH_BYTES)
        choices = self._borrow(ProverChoice, PROVER_CHOICE_BITS)
        self.graph["choices"], self.graph["choice_count"] = choices

    @property
    def _game_number(self) -> int:
        return int(self.state["game"]["number"])

    def _borrow(self, entry: RecordType, bits: int) -> tuple[int, int]:
        """The address and the length of a table that outlives this."""
        if entry not in self._borrowed:
            self._borrowed[entry] = memory.borrow(self.game, entry, 1 << bits)
        return self.own(self._borrowed[entry]), 1 << bits

    def _lay_out_board(self) -> None:
        board, game, tables = self._position, self.game, board_tables(self.game)
        board["size"], board["k"] = game.size, game.k
        board["line_count"], board["stack_count"] = len(tables.lines), len(game.rules.stacks)
        board["marks_never_harm"] = game.rules.marks_never_harm
        board["has_masks"] = len(tables.fields["masks"]) > 0
        board["line_cells"][: len(tables.lines), : game.k] = tables.lines
        for name, table in tables.fields.items():
            board[name][: len(table)] = table

    def _lay_out_keys(self) -> None:
        keys, game, tables = self.state["keys"], self.game, board_tables(self.game)
        keys["symmetries"] = self.own(all_symmetries(game))
        keys["symmetry_count"] = len(all_symmetries(game))
        keys["rigid_count"] = len(rigid_symmetries(game))
        keys["mark_keys"] = self.own(tables.mark_keys)
        keys["open_line_keys"] = self.own(tables.open_line_keys)
        keys["zobrist"] = ZOBRIST[:2]
        keys["by_ply"][0] = 1  # so that the empty board is not taken for a table's unused entry

    def _lay_out_surroundings(self) -> None:
        clock, types = self.state["clock"], self.state["types"]
        reading = clock["reading"].ctypes.data
        function, clock["argument"], clock["ticks_per_second"] = system.clock(reading)
        clock["function"] = ctypes.cast(function, ctypes.c_void_p).value
        types["of_list"], types["of_int"] = id(list), id(int)
