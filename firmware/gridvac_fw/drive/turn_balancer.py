"""Chooses which way round to turn, so that the gyro's scale error cancels.

A gyro that reads 0.5% high is wrong by 0.5% of the net turn so far, and each cell that is then
driven drifts sideways in proportion. Facing north by a quarter turn left drifts the opposite way
to facing north by three quarters right. So the choice between them can hold the total drift near
zero, although the size of the error is unknown.
"""

from gridvac_fw.agent import DX, DY, EAST

_CELLS_AHEAD = 3  # that a heading is likely to be kept for
_COST_PER_QUARTER = 100  # in squared drift; a higher cost saves turns and allows more drift
_MAX_QUARTERS = 4  # of net turn, either way


class TurnBalancer:
    """Headings here are in quarter turns counter-clockwise from east, and are not wrapped."""

    def __init__(self) -> None:
        # The sum of each move times its heading. The drift is proportional to it.
        self._east = self._south = 0

    def choose(self, move: int, present: int) -> int:
        """The heading to make a move with."""
        wrapped = (EAST - move) % 4  # moves are numbered clockwise
        options = range(wrapped - _MAX_QUARTERS, _MAX_QUARTERS + 1, 4)
        return min(options, key=lambda quarters: self._cost(move, present, quarters))

    def note_move(self, move: int, quarters: int) -> None:
        self._east += quarters * DX[move]
        self._south += quarters * DY[move]

    def _cost(self, move: int, present: int, quarters: int) -> int:
        east = self._east + _CELLS_AHEAD * quarters * DX[move]
        south = self._south + _CELLS_AHEAD * quarters * DY[move]
        return abs(quarters - present) * _COST_PER_QUARTER + east * east + south * south
