"""The kernel's compiled functions, by name. Each is compiled, or read from the cache, on first use.

A job loads those that it needs before it starts its clock. So compiling uses up no time limit, and
is shared out among the cores.
"""

from collections.abc import Iterable
from typing import Any

SET_UP, CHOOSE, PLAY = "chain.set_up", "chain.choose_after", "games.play_games"
EXPAND, MERGE, DIGEST = "walk.expand", "walk.merge", "walk.digest"
PATCH = "holes.patch"
LEAF, FOLLOW, SELF_PLAY = "leaves.leaf_value", "patterns.follow", "self_play.learn_from_games"
PYTHON_STEP, PYTHON_UTILITY = "callbacks.python_step", "callbacks.python_utility"
SEARCH_WITH_BOOK = "callbacks.search_with_book"
VALUE, AT_LEAST = "solvers.alpha_beta.value", "solvers.alpha_beta.at_least"
VALUE_WITH_SIGN = "solvers.alpha_beta.value_with_sign"
SIGN_WITHIN, FORGET_GRAPH = "solvers.proof_numbers.sign_within", "solvers.graph.forget"
BITBOARD_SOLVER = "solvers.gravity.solve"

FOR_WALKS = SET_UP, CHOOSE, EXPAND, MERGE, DIGEST

loaded: dict[str, Any] = {}


def kernel(name: str) -> Any:
    """The function, ready to be called. It has an `address` too."""
    if name not in loaded:
        load_functions([name])
    return loaded[name]


def load_functions(names: Iterable[str]) -> None:
    if wanted := [name for name in names if name not in loaded]:
        from arena.kernel.compiling import loader  # only now, as Numba is slow to import

        functions = {name: loader.find(name) for name in wanted}
        loader.load(functions.values())
        if PYTHON_UTILITY in functions:
            utility_compiler().warm_up()
        loaded.update(functions)


def utility_compiler() -> Any:
    """The module that compiles users' utilities."""
    from arena.kernel.compiling import user_utility

    return user_utility


def numba_generators() -> Any:
    """The module that seeds them, and tells their state."""
    from arena.kernel.compiling import user_chance

    return user_chance
