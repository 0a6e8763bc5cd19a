"""The built-in chains."""

from arena.players.player import Definition, Player, as_typed
from arena.players.steps.simple import block, block_fork, centre, corner, fork, opposite_corner, win


def _chain(name: str, *steps: Definition) -> Definition:
    body = Player(tuple(step.bind((), {}) for step in steps))
    return Definition(name, body.write(as_typed), body=body, built_in=True)


medium = _chain("medium", win, block)
rules = _chain("rules", win, block, fork, block_fork, centre, opposite_corner, corner)
