from gridvac_fw.agent import (
    EAST,
    NORTH,
    SOUTH,
    STOP,
    SUCK,
    WEST,
    Agent,
    Briefing,
    Percept,
    Unsuitable,
)


class Sweep(Agent):
    """Finds the north-west corner, then covers the room in rows."""

    def __init__(self, briefing: Briefing) -> None:
        if briefing.wall_sensor != "around":
            raise Unsuitable("it needs sensors.walls = around to see the end of a row")
        self._repeats = briefing.until == "clean" or briefing.dirt_regrows
        self._in_rows = False
        self._heading = EAST

    def act(self, percept: Percept) -> int:
        if percept.dirt:
            return SUCK
        walls = percept.walls
        if not self._in_rows:
            for move in (NORTH, WEST):
                if not (walls >> move) & 1:
                    return move
            self._in_rows, self._heading = True, EAST
        if not (walls >> self._heading) & 1:
            return self._heading
        if not (walls >> SOUTH) & 1:
            self._heading ^= 2  # the opposite way
            return SOUTH
        self._in_rows = False
        if not self._repeats:
            return STOP
        return WEST if (walls >> NORTH) & 1 else NORTH
