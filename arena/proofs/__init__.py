"""What holds of a player against every line of play: `verify` and `odds`."""
