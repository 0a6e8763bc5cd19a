"""Engines that speak the Gomocup protocol, as gomoku engines do."""
