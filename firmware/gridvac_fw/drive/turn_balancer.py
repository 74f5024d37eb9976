"""Chooses which way round to turn, so that the gyro's scale error cancels.

A gyro that reads 0.5% high is wrong by 0.5% of the net turn so far, and each cell driven then
strays sideways in proportion. North as a quarter turn left strays opposite to north as three
quarters right, so the choice between them can hold the sum near zero without knowing the error.
"""

from gridvac_fw.agent import DX, DY

_CELLS_AHEAD = 3  # that a heading is likely to be kept for
_STRAY_PER_QUARTER = 100  # the squared stray that is worth one more quarter turn
_MAX_QUARTERS = 4


class Winding:
    def __init__(self) -> None:
        self._east = self._south = 0  # the stray, in cells times quarter turns

    def choose(self, move: int, now: int) -> int:
        """The heading for a move, in quarter turns from east, given the present one."""
        options = range(-_MAX_QUARTERS + (1 - move) % 4, _MAX_QUARTERS + 1, 4)
        return min(options, key=lambda quarters: self._cost(move, now, quarters))

    def note_cell(self, move: int, quarters: int) -> None:
        self._east += quarters * DX[move]
        self._south += quarters * DY[move]

    def _cost(self, move: int, now: int, quarters: int) -> int:
        east = self._east + _CELLS_AHEAD * quarters * DX[move]
        south = self._south + _CELLS_AHEAD * quarters * DY[move]
        return abs(quarters - now) * _STRAY_PER_QUARTER + east * east + south * south
