"""Look at games again, after they were played: `report` and `replay`."""
