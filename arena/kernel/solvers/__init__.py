"""Searches that find the exact value of a position."""
