"""An ordinary function as a step: one that was written with no thought of arena."""
