"""What a bot's file shows, without being played."""
