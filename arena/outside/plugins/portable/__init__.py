"""A user's utility apart from its file, so that Numba can compile it and an export can carry it."""
