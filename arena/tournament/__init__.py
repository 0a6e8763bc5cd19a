"""Round-robins and A/B tests: who plays whom, and the playing."""
