"""A plain function, with its memory in the module.

gridvac run room --agent examples/function_agent.py
"""

import random

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}

place = (0, 0)  # relative to the start
visits = {}


def least_visited(bumpers, dirty):
    """Sucks on dirt, else moves to the neighbour that it has stood on least."""
    global place
    if dirty:
        return "suck"
    visits[place] = visits.get(place, 0) + 1
    ahead = {side: (place[0] + dx, place[1] + dy) for side, (dx, dy) in STEPS.items()}
    sides = [side for side in STEPS if not bumpers[side]]
    if not sides:
        return "idle"
    side = min(sides, key=lambda side: (visits.get(ahead[side], 0), random.random()))
    place = ahead[side]
    return side
