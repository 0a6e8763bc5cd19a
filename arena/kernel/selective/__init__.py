"""The step `search`, which looks deep along the few moves that matter, as gomoku engines do."""
