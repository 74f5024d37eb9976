from gridvac_fw.agent import SUCK, Agent, Briefing, Percept
from gridvac_fw.dice import Dice


class Random(Agent):
    """Moves or sucks at random, ignoring its senses."""

    def __init__(self, briefing: Briefing) -> None:
        self._dice = Dice(briefing.seed)

    def act(self, percept: Percept) -> int:
        return self._dice.roll(SUCK + 1)  # the four moves come before SUCK
