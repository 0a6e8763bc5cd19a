"""An ordinary Python function that scores a board, as a utility."""
