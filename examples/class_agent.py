"""A class with the firmware's interface. It takes the same actions on MicroPython.

gridvac run room --agent examples/class_agent.py --target micropython
"""

from gridvac_fw.agent import EAST, SUCK, Agent
from gridvac_fw.dice import Dice


class Bouncer(Agent):
    """Drives straight, and turns at a wall or now and then by chance."""

    def __init__(self, briefing):
        self.dice = Dice(briefing.seed)
        self.turn_one_in = briefing.options.get("turn_one_in", 5)  # --set agent.turn_one_in=3
        self.heading = EAST

    def act(self, percept):
        if percept.dirt:
            return SUCK
        ahead = 1 << self.heading  # walls are a mask, with one bit for each move
        walls = ahead if percept.blocked else percept.walls
        if (walls & ahead) or self.dice.roll(self.turn_one_in) == 0:
            self.heading = self.dice.move(walls)
        return self.heading
