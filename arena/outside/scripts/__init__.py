"""Python files that were written to be run by a person, and not imported."""
