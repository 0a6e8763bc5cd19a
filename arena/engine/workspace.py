"""Lay out a board and its players in the kernel's memory, and read why the kernel gave up."""

import ctypes
import math
from collections.abc import Callable, Sequence
from typing import Any, cast

import numpy as np

from arena import system
from arena.engine import tables
from arena.engine.bitboards import bitboard_tables, suits_bitboards
from arena.engine.parts import BITBOARDS, SOLVER, part
from arena.engine.plan import BoardScorer, Chain, Memory, PythonStep, StepPlan
from arena.engine.watch import Watch
from arena.errors import Fault, Stopped, TooHard
from arena.game.board import Game
from arena.game.position import Position
from arena.game.symmetry import all_symmetries, rigid_symmetries
from arena.kernel import layout

# The fields of a plan that the kernel reads just as they are.
_NUMBERS = [name for name, kind in StepPlan.__annotations__.items() if kind in (int, bool)]
_OF_LINES = "degree", "through", "masks", "empty_lines"
_OF_RULES = "first_moves", "stack_of", "opens", "rests_on", "favours"


def history(start: Position, moves: Sequence[int] = ()) -> Any:
    """Moves that lead from the empty board to `start`, and then `moves`."""
    return np.array([*start.move_order(), *moves] if start.ply else moves, np.int64)


class Workspace:
    """The kernel's state, and everything that it holds the address of. `chains` are by role."""

    def __init__(self, game: Game, chains: Sequence[Chain], watch: Watch) -> None:
        self.game, self.chains, self.watch = game, chains, watch
        self.faults: dict[int, Fault] = {}  # by game
        self._error: BaseException | None = None
        self._owned: list[Any] = []
        self._borrowed: dict[Any, Any] = {}  # by the type of their entries
        self.graph: Any = None
        self.states = tables.untouched(1, layout.STATE)
        self.state: Any = self.states[0]
        self.state["watch"] = self._own(watch.record)
        self._lay_out_board()
        self._lay_out_chains(chains)

    def close(self) -> None:
        if self.watch.is_stopped:
            return  # whoever stopped it may not have waited, so a thread may still be in the kernel
        for table in self._borrowed.values():
            tables.give_back(self.game, table)
        self._owned.clear()  # the callbacks refer to this object, and would keep it all alive

    @property
    def options(self) -> list[int]:
        return cast(list[int], self.state["options"][: self.state["option_count"]].tolist())

    def check(self, allow_stop: bool = False) -> None:
        """Raise whatever made the kernel give up."""
        status = self.state["status"]
        error, self._error = self._error, None
        if error:
            raise error
        if status == layout.FAULT:
            fault = self.faults.get(self.state["game"], Fault("error", "a call into Python failed"))
            fault.moves = self.state["history"][: self.state["ply"]].tolist()
            raise fault
        if status == layout.STOPPED and not allow_stop:
            raise Stopped
        if status == layout.TOO_HARD:
            raise TooHard(
                f"{self.game} is too big to solve from here, which perfect play needs: "
                "try minimax(depth=4) or mcts, or a smaller board"
            )

    def prepare_solver(self) -> None:
        part(SOLVER)
        s, size = self.state, self.game.size
        if suits_bitboards(self.game):
            boards = bitboard_tables(self.game).copy()
            boards["buckets"], _ = self._borrow(layout.BUCKET, layout.BUCKET_BITS)
            s["bitboards"], s["bitboard_solver"] = self._own(boards), part(BITBOARDS).solve.address
        else:
            bits = min(22, size + 2 if size < 16 else size - 2)
            s["solved"], s["solved_count"] = self._borrow(layout.SOLVED, bits)

    def prepare_graph(self, memory: int) -> None:
        """Give the proof-number search so many bytes. It touches only those that it needs."""
        if self.graph is not None:
            return
        graphs, (nodes, edges, buckets) = np.zeros(1, layout.GRAPH), tables.graph_arrays(memory)
        self.state["graph"], self.graph = self._own(graphs), graphs[0]
        self.graph["nodes"], self.graph["node_room"] = self._own(nodes), len(nodes)
        self.graph["edges"], self.graph["edge_room"] = self._own(edges), len(edges)
        self.graph["buckets"], self.graph["bucket_count"] = self._own(buckets), len(buckets)
        self.graph["promise"] = [tables.solver_promise(self.game.k, side) for side in (0, 1)]
        part("solvers.graph").forget(self.graph)

    def _borrow(self, entry: Any, bits: int) -> tuple[int, int]:
        if entry not in self._borrowed:
            self._borrowed[entry] = tables.borrow(self.game, entry, 1 << bits)
        return self._own(self._borrowed[entry]), 1 << bits

    def _own(self, array: Any) -> int:
        self._owned.append(array)
        return int(array.ctypes.data)

    def _lay_out_board(self) -> None:
        s, game, board = self.state, self.game, tables.board_tables(self.game)
        s["size"], s["k"], s["line_count"] = game.size, game.k, len(board.lines)
        s["stack_count"] = len(game.rules.stacks)
        s["marks_never_harm"], s["has_masks"] = game.rules.marks_never_harm, len(board.masks) > 0
        for name in _OF_LINES + _OF_RULES:
            table = getattr(board, name)
            s[name][: len(table)] = table
        s["line_cells"][: len(board.lines), : game.k] = board.lines
        s["line_array"] = self._own(board.lines)
        s["zobrist"] = tables.ZOBRIST[:2]
        s["symmetries"] = self._own(all_symmetries(game))
        s["symmetry_count"] = len(all_symmetries(game))
        s["rigid_count"] = len(rigid_symmetries(game))
        s["cell_keys"] = self._own(board.cell_keys)
        s["open_line_keys"] = self._own(board.open_line_keys)
        s["keys"][0] = 1  # so that the empty board is not taken for a table's unused entry
        clock, s["clock_argument"], s["ticks_per_second"] = system.clock(s["time"].ctypes.data)
        s["clock"] = ctypes.cast(clock, ctypes.c_void_p).value
        s["list_type"], s["int_type"] = id(list), id(int)

    def _lay_out_chains(self, chains: Sequence[Chain]) -> None:
        s, plans = self.state, [plan for chain in chains for plan in chain]
        steps, count = np.zeros(sum(3 if plan.memory else 1 for plan in plans), layout.STEP), 0
        s["steps"], s["step_count"] = self._own(steps), len(steps)
        for role, chain in enumerate(chains):
            for plan in chain:
                for each in self._remembered(plan, steps[count:]):
                    self._lay_out_step(steps[count], role % 2, each)
                    count += 1
            s["role_ends"][role + 1] = count
        if any(plan.depth for plan in plans):
            s["transposition_count"] = count = int(steps["table_size"].max())
            s["transpositions"] = self._own(tables.untouched(count, layout.TRANSPOSITION))
        if simulations := max((plan.simulations for plan in plans), default=0):
            s["tree_size"] = simulations + 1
            s["tree"] = self._own(tables.untouched(simulations + 1, layout.TREE_NODE))

    def _remembered(self, plan: StepPlan, steps: Any) -> list[StepPlan]:
        """A search with a memory becomes three steps. The first can switch the other two off."""
        if not plan.memory:
            return [plan]
        memory: Memory = plan.memory
        handed: list[int] = []

        def recall(cells: str) -> list[int]:
            handed[:] = self.options
            known = memory.recall(cells, handed)
            steps["until"][1:3] = 0 if known else plan.until
            return known

        def remember(cells: str) -> list[int]:
            memory.remember(cells, handed, self.options)
            return []

        before, after = (StepPlan(PythonStep(f), until=plan.until) for f in (recall, remember))
        return [before, plan, after]

    def _lay_out_step(self, step: Any, side: int, plan: StepPlan) -> None:
        for name in _NUMBERS:
            step[name] = getattr(plan, name)
        step["cells"][list(plan.cells)], step["chance"] = 1, plan.chance
        if plan.scores is not None:
            step["scores"], step["gains"] = tables.line_tables(plan.scores, self.game.k, side)
        if plan.board_scorer:
            self._lay_out_scorer(step, plan.board_scorer)
        step["table_size"] = min(plan.table_size, 8 << self.game.size)
        step["ticks"] = math.ceil(plan.seconds * self.state["ticks_per_second"])
        if plan.budget:
            self.prepare_solver()
        if plan.proves:
            self.prepare_graph(tables.GRAPH_BYTES)
            self.graph["choices"], self.graph["choice_count"] = self._borrow(layout.CHOICE, 18)
        if isinstance(plan.function, PythonStep):
            self._lay_out_python(step, plan.function)
        elif plan.function:
            module, _, name = plan.function.rpartition(".")
            step["function"] = getattr(part(module), name).address

    def _lay_out_scorer(self, step: Any, scorer: BoardScorer) -> None:
        signs, lines = self.state["signs"][: self.game.size], tables.board_tables(self.game).lines
        signs.flags.writeable = False
        step["utility"], arguments = part("user_utility").compile_utility(
            scorer.function, scorer.version, scorer.arguments
        )
        step["arguments"] = self._own(arguments)
        step["python_utility"] = part("callbacks").python_utility.address
        step["callback"] = self._callback(lambda cells: scorer.score(signs, lines))

    def _lay_out_python(self, step: Any, python: PythonStep) -> None:
        marks = self.state["marks"][: self.game.size].data

        def normalise(answer: Any) -> list[int]:
            assert python.normalise, answer
            return python.normalise(str(marks, "ascii"), answer)

        step["function"] = part("callbacks").python_step.address
        step["callback"], step["normalise"] = self._callback(python.ask), self._callback(normalise)

    def _callback(self, work: Callable[[Any], Any]) -> int:
        """The id of a function that does `work`, and keeps the exception that the kernel drops."""

        def callback(argument: Any) -> Any:
            try:
                return work(argument)
            except Fault as fault:
                bare = Fault(fault.reason, fault.detail, fault.stalled)  # which holds no frames
                self.faults[int(self.state["game"])] = bare
                raise
            except BaseException as error:
                self.state["status"] = layout.STOPPED
                self._error = None if isinstance(error, Stopped) else error
                raise

        self._owned.append(callback)
        return id(callback)
