"""The folders in which runs are kept: their manifests, and a tournament's games."""
