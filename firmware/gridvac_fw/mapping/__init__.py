"""What the agents that map share: the grid, searches, dead reckoning and probability."""
