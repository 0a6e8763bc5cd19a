"""Compiled code, the records that it works on, and the means to compile it."""
