"""The built-in chains. They are made of built-in steps, so they run compiled."""

from arena.players.primitives import block, block_fork, centre, corner, fork, opposite_corner, win

medium = win + block

rules = win + block + fork + block_fork + centre + opposite_corner + corner
