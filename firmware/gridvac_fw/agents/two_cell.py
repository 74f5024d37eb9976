from gridvac_fw.agent import EAST, SUCK, WEST, Agent, Briefing, Percept, Unsuitable


class TwoCell(Agent):
    """Sucks on dirt, else goes to the other cell."""

    ONLY_FLOOR = ((1, 1), (2, 1))  # no briefing gives the layout, so the simulator checks it

    def __init__(self, briefing: Briefing) -> None:
        if not briefing.position_sensor:
            raise Unsuitable("it needs sensors.position, as in the two-cell scenario")

    def act(self, percept: Percept) -> int:
        if percept.dirt:
            return SUCK
        return EAST if percept.x == self.ONLY_FLOOR[0][0] else WEST
