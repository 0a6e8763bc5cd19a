"""Tables and verdicts for a terminal."""
