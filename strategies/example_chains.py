"""Variants of the built-in minimax. A player that a file names can be used in any spec."""

import arena

# It sees wins and losses, and nothing else.
example_outcome_only = arena.player("minimax(depth=4, utility=outcome)")

# It fears the opponent's lines more than it likes its own. These weights are for k = 3.
example_cautious = arena.player("minimax(depth=2, utility=lines(mine=[1, 5], theirs=[3, 20]))")

# It looks only one ply ahead, but counts the opponent's forks.
example_fork_wary = arena.player("minimax(depth=1, utility=forks)")

# Each step narrows the moves for the next, which makes a deep search cheap on a large board.
example_focused = arena.player("win + block + early(focus, plies=8) + minimax(depth=6)")
