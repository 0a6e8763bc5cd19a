"""Python functions and methods, which run in arena's own worker."""
