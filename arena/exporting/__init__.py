"""A player as source code or a table, for a game that has no arena."""
