"""Checks that a user's player depends on the position alone, not on chance or state."""
