"""The value of a position, and why a game was lost."""
