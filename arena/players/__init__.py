"""Players: what they are made of, and how they become plans for an engine."""
