"""OpenSpiel, easyAI and pgx, each set up as favourably as we know how. None records a move."""

import random
from collections.abc import Callable
from itertools import count
from types import SimpleNamespace
from typing import Any

import pyspiel
from easyAI import Negamax, TranspositionTable

import arena
from benchmarks.timing import Work

WIN = 10**6


def _openspiel(board: str) -> Any:
    """Of OpenSpiel's games that fit, `tic_tac_toe` and then `gomoku` are the fastest."""
    game = arena.Game(board)
    if board == "3x3":
        return pyspiel.load_game("tic_tac_toe")
    if board == "connect4":
        return pyspiel.load_game("connect_four")
    settings = {"size": game.shape[0], "dims": len(game.shape), "connect": game.k}
    return pyspiel.load_game("gomoku", settings)


def _mcts_bot(game: Any, rollouts: int, simulations: int) -> Any:
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    return pyspiel.MCTSBot(game, evaluator, 1.4, simulations, 1000, False, 1, False)


def openspiel_random(board: str) -> Work:
    """One simulation with many rollouts plays whole random games without leaving C++."""
    game, rollouts = _openspiel(board), 500
    bot = _mcts_bot(game, rollouts, 1)

    def play() -> float:
        bot.mcts_search(game.new_initial_state())
        return rollouts

    return play


def openspiel_mcts(board: str) -> Work:
    """Simulations over whole games against a random player, as arena's are counted."""
    game = _openspiel(board)
    bot = _mcts_bot(game, 1, 1000)

    def play(seat: int) -> int:
        state, simulations = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.current_player() == seat:
                root = bot.mcts_search(state)
                simulations += root.explore_count
                state.apply_action(root.best_child().action)
            else:
                state.apply_action(random.choice(state.legal_actions()))
        return simulations

    return lambda: play(0) + play(1)


def openspiel_evaluate_bots() -> Work:
    game = _openspiel("3x3")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]

    def play() -> float:
        for seed in range(1000):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
        return 1000

    return play


def openspiel_loop(function: Callable[[Any], list[int]]) -> Work:
    game, position = _openspiel("3x3"), SimpleNamespace()

    def play() -> float:
        for _ in range(1000):
            state, cells, marks = game.new_initial_state(), "." * 9, iter("XOXOXOXOX")
            while not state.is_terminal():
                position.cells = cells
                cell = random.choice(function(position))
                state.apply_action(cell)
                cells = cells[:cell] + next(marks) + cells[cell + 1 :]
        return 1000

    return play


def openspiel_moves_loop(function: Callable[[Any], list[int]]) -> Work:
    """For a function that reads only the legal moves, which OpenSpiel lists in C++."""
    game, position = _openspiel("3x3"), SimpleNamespace()

    def play() -> float:
        for _ in range(1000):
            state = game.new_initial_state()
            while not state.is_terminal():
                position.moves = state.legal_actions()
                state.apply_action(random.choice(function(position)))
        return 1000

    return play


def pgx_random(batch: int = 4096) -> Work:
    import jax
    import pgx

    env, seeds = pgx.make("tic_tac_toe"), count()

    def move(carried: Any) -> Any:
        states, key = carried
        key, spent = jax.random.split(key)
        running = states.legal_action_mask.cumsum(axis=1)
        drawn = jax.random.uniform(spent, (batch, 1)) * running[:, -1:]
        return jax.vmap(env.step)(states, (running > drawn).argmax(axis=1)), key

    def play(key: Any) -> Any:
        start = jax.vmap(env.init)(jax.random.split(key, batch)), key
        states, _ = jax.lax.while_loop(lambda carried: ~carried[0].terminated.all(), move, start)
        return states.terminated.sum()

    compiled = jax.jit(play)
    return lambda: int(compiled(jax.random.PRNGKey(next(seeds))))


class EasyGame:
    """What easyAI's Negamax asks of a game, with counts, score and key kept up move by move."""

    def __init__(self, game: arena.Game, through: list[list[int]], gains: list[list[int]]) -> None:
        self._through, self._gains, self._k = through, gains, game.k
        self.cells = [0] * game.size
        self.sign, self.won, self._key = 1, False, 0
        self.scores = [0]  # for the side to move, after each ply
        self._counts = {sign: [0] * len(game.lines) for sign in (1, -1)}

    def possible_moves(self) -> list[int]:
        return [cell for cell, sign in enumerate(self.cells) if not sign]

    def make_move(self, cell: int) -> None:
        sign, gains, score = self.sign, self._gains, self.scores[-1]
        own, other = self._counts[sign], self._counts[-sign]
        for line in self._through[cell]:
            score += gains[own[line]][other[line]]
            own[line] += 1
        self.won = score > WIN // 2
        self.scores.append(-score)
        self.cells[cell] = sign
        self._key += (sign & 3) << 2 * cell

    def unmake_move(self, cell: int) -> None:
        sign = self.cells[cell]
        own = self._counts[sign]
        for line in self._through[cell]:
            own[line] -= 1
        self.scores.pop()
        self.cells[cell], self.won = 0, False
        self._key -= (sign & 3) << 2 * cell

    def switch_player(self) -> None:
        self.sign = -self.sign

    def is_over(self) -> bool:
        return self.won or len(self.scores) > len(self.cells)

    def ttentry(self) -> int:
        return self._key


def _easy_games(board: str) -> Callable[[], EasyGame]:
    game = arena.Game(board)
    through = [[i for i, line in enumerate(game.lines) if c in line] for c in range(game.size)]
    weights = [0, *(10**marks for marks in range(game.k - 1)), WIN]

    def line(own: int, other: int) -> int:
        return 0 if own and other else weights[own] - weights[other]

    marks = range(game.k)
    gains = [[line(own + 1, other) - line(own, other) for other in marks] for own in marks]
    return lambda: EasyGame(game, through, gains)


def easyai_depth_4(utility: Callable[[Any, Any], float] | None = None) -> Work:
    new_game, lines = _easy_games("4x4"), arena.Game("4x4").lines

    def by_lines(game: EasyGame) -> float:
        return -WIN if game.won else game.scores[-1]

    def by_utility(game: EasyGame) -> float:
        assert utility
        return -WIN if game.won else game.sign * utility(game.cells, lines)

    def play(seat: int) -> int:
        game = new_game()
        while not game.is_over():
            if game.sign == seat:
                search = Negamax(4, by_utility if utility else by_lines, tt=TranspositionTable())
                game.make_move(search(game))
            else:
                game.make_move(random.choice(game.possible_moves()))
            game.switch_player()
        return 1

    return lambda: play(1) + play(-1)


def easyai_solve(board: str) -> Work:
    new_game, size = _easy_games(board), arena.Game(board).size

    def solve() -> float:
        Negamax(size, lambda game: -WIN * game.won, WIN, TranspositionTable())(new_game())
        return 1

    return solve
