"""Utilities: what minimax scores a position by, where it stops looking ahead."""
