from gridvac_fw.agent import IDLE, LAST_MOVE, SUCK, Agent, Briefing, Percept
from gridvac_fw.dice import ALL_SIDES, Dice


class Previous(Agent):
    """Like reflex, but steps back to the cell that it came from only when it must."""

    def __init__(self, briefing: Briefing) -> None:
        self._dice = Dice(briefing.seed)
        self._action = IDLE
        self._way_back = 0  # a side's bit
        self._bumped = 0  # the sides of this cell that it has hit

    def act(self, percept: Percept) -> int:
        if self._action <= LAST_MOVE:
            if percept.blocked:
                self._bumped |= 1 << self._action
            else:
                self._way_back, self._bumped = 1 << (self._action ^ 2), 0
        shut = percept.walls | self._bumped
        if shut == ALL_SIDES:
            self._bumped = 0  # one of them may be a robot
        elif (shut | self._way_back) != ALL_SIDES:
            shut |= self._way_back
        self._action = SUCK if percept.dirt else self._dice.move(shut)
        return self._action
