"""A person plays against a player, on a full-screen board or at a prompt."""
