"""The largest inputs that a run accepts."""

MAX_SIDE_CELLS = 1024
MAX_COUNT = 1_000_000_000  # below 2**30, the largest integer that every chip keeps small
MAX_ROBOTS = 10
