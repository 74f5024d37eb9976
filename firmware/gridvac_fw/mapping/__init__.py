"""What a robot believes about its floor, and searches over that belief."""
