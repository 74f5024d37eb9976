from gridvac_fw.agent import SUCK, Agent, Briefing, Percept
from gridvac_fw.dice import Dice


class Reflex(Agent):
    """Sucks on dirt, else moves at random to a side where it senses no wall."""

    def __init__(self, briefing: Briefing) -> None:
        self._dice = Dice(briefing.seed)

    def act(self, percept: Percept) -> int:
        return SUCK if percept.dirt else self._dice.move(percept.walls)
