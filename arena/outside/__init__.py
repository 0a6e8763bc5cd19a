"""Users' code as steps and utilities, and what it takes to trust it."""
