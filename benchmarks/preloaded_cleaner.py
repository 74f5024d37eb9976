"""Runs on the chip: `cleaner`, in a robot whose two maps already have room for 100 m²."""

from gridvac_fw.agent import Briefing
from gridvac_fw.agents.cleaner import Cleaner
from gridvac_fw.mapping.grid import Grid

# 10 m is 39 of the smallest built-in robot's cells. A map takes a byte a cell, whatever it holds.
_CORNERS = ((-19, -19), (19, 19))
_maps: list[Grid] = []


class Preloaded(Cleaner):
    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        _maps.append(Grid())  # stands for the body's trail, which an agent cannot reach
        for grid in (self._localisation.reckoning.grid, _maps[0]):
            for x, y in _CORNERS:
                grid.make_room(x, y)
