"""Where the dock lies from the robot, fitted to the beacon's readings in thirteen numbers.

With the dock at (a, b), a reading r at (x, y) gives z = r² - x² - y² = -2ax - 2by + constant.
That is a plane, so running sums are all that least squares needs. These are functions on an
array because an instance would take more heap than the numbers do.
"""

from array import array

from gridvac_fw.agent import ABSENT, DX, DY

_X, _Y = 0, 1  # of the robot, in cells
_DOCK_X, _DOCK_Y = 2, 3  # in quarters of a cell
_READINGS = 4  # ABSENT while the dock's place is certain
_SUM_X, _SUM_Y, _SUM_Z, _SUM_XX, _SUM_XY, _SUM_YY, _SUM_XZ, _SUM_YZ = range(5, 13)
_NUMBERS = 13

# These three keep every product below 2**30.
_MAX_READINGS = 128
_MAX_OFFSET_CELLS = 48
_MAX_DISTANCE_CELLS = 100

_INERTIA = 8  # holds the guess still along an axis that the readings do not span


def new_bearing() -> "array[int]":
    """Knows nothing yet, and guesses that the dock is here."""
    return array("i", bytearray(4 * _NUMBERS))


def reset(bearing: "array[int]", on_dock: bool) -> None:
    for index in range(_NUMBERS):
        bearing[index] = 0
    if on_dock:
        bearing[_READINGS] = ABSENT


def is_certain(bearing: "array[int]") -> bool:
    return bearing[_READINGS] == ABSENT


def cells_east(bearing: "array[int]") -> int:
    return (bearing[_DOCK_X] + 2 >> 2) - bearing[_X]


def cells_south(bearing: "array[int]") -> int:
    return (bearing[_DOCK_Y] + 2 >> 2) - bearing[_Y]


def advance(bearing: "array[int]", move: int) -> None:
    bearing[_X] += DX[move]
    bearing[_Y] += DY[move]
    if not is_certain(bearing) and max(abs(bearing[_X]), abs(bearing[_Y])) > _MAX_OFFSET_CELLS:
        reset(bearing, False)


def hear(bearing: "array[int]", beacon_tenths: int) -> None:
    if is_certain(bearing) or not 0 <= beacon_tenths <= 10 * _MAX_DISTANCE_CELLS:
        return
    if bearing[_READINGS] == _MAX_READINGS:
        for index in range(_READINGS, _NUMBERS):
            bearing[index] >>= 1
    x, y = bearing[_X], bearing[_Y]
    z = beacon_tenths * beacon_tenths // 100 - x * x - y * y
    for index, term in enumerate((1, x, y, z, x * x, x * y, y * y, x * z, y * z)):
        bearing[_READINGS + index] += term
    # One round of Gauss-Seidel a reading keeps up with the fit, and needs no determinant.
    _refit(bearing, _DOCK_X, _DOCK_Y, _SUM_X, _SUM_XX, _SUM_XZ)
    _refit(bearing, _DOCK_Y, _DOCK_X, _SUM_Y, _SUM_YY, _SUM_YZ)


def _refit(
    bearing: "array[int]", axis: int, other_axis: int, total: int, squares: int, with_z: int
) -> None:
    spread = max(_covariance(bearing, squares, total, total), 0) + _INERTIA
    pull = (
        _INERTIA * bearing[axis]
        - 2 * _covariance(bearing, with_z, total, _SUM_Z)
        - _covariance(bearing, _SUM_XY, _SUM_X, _SUM_Y) * bearing[other_axis]
    )
    limit = 4 * _MAX_DISTANCE_CELLS
    bearing[axis] = max(-limit, min((pull + spread // 2) // spread, limit))


def _covariance(bearing: "array[int]", products: int, first: int, second: int) -> int:
    """Times the number of readings. The arguments are the places of three sums."""
    readings = bearing[_READINGS]
    mean, rest = divmod(bearing[second], readings)
    return bearing[products] - bearing[first] * mean - bearing[first] * rest // readings
