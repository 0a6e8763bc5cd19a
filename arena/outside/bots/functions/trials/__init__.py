"""Find a function's convention by calling it in one way after another."""
