"""Compiled code and nothing else. Importing a module compiles it, so only the engine does that."""
