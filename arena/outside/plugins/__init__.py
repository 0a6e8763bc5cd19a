"""Users' Python: its source and imports, how it travels, its seeding and its answers."""
