"""From text to players: parsing specs, finding what they name, and saved players."""
