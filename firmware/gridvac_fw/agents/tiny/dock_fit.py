"""Where the dock lies from the robot: trilateration by linear least squares, in 13 numbers.

With the dock at (a, b), a reading r at (x, y) gives z = r² - x² - y² = -2ax - 2by + constant.
That is a plane, so running sums are all that the fit needs. These are functions on an array
because an instance would take more heap than the numbers do.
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

# A ridge (Tikhonov) term: it holds the guess still along an axis that the readings do not span.
_RIDGE = 8


def new_fit() -> "array[int]":
    """Knows nothing yet, and guesses that the dock is here."""
    return array("i", bytearray(4 * _NUMBERS))


def reset(fit: "array[int]", on_dock: bool) -> None:
    for index in range(_NUMBERS):
        fit[index] = 0
    if on_dock:
        fit[_READINGS] = ABSENT


def is_certain(fit: "array[int]") -> bool:
    return fit[_READINGS] == ABSENT


def cells_east(fit: "array[int]") -> int:
    return ((fit[_DOCK_X] + 2) >> 2) - fit[_X]


def cells_south(fit: "array[int]") -> int:
    return ((fit[_DOCK_Y] + 2) >> 2) - fit[_Y]


def advance(fit: "array[int]", move: int) -> None:
    fit[_X] += DX[move]
    fit[_Y] += DY[move]
    if not is_certain(fit) and max(abs(fit[_X]), abs(fit[_Y])) > _MAX_OFFSET_CELLS:
        reset(fit, False)


def add_reading(fit: "array[int]", beacon_tenths: int) -> None:
    if is_certain(fit) or not 0 <= beacon_tenths <= 10 * _MAX_DISTANCE_CELLS:
        return
    if fit[_READINGS] == _MAX_READINGS:
        for index in range(_READINGS, _NUMBERS):  # halve the weight of all so far
            fit[index] >>= 1
    x, y = fit[_X], fit[_Y]
    z = beacon_tenths * beacon_tenths // 100 - x * x - y * y
    for index, term in enumerate((1, x, y, z, x * x, x * y, y * y, x * z, y * z)):
        fit[_READINGS + index] += term
    # One round of Gauss-Seidel a reading keeps up with the fit, and needs no determinant.
    _refit(fit, _DOCK_X, _DOCK_Y, _SUM_X, _SUM_XX, _SUM_XZ)
    _refit(fit, _DOCK_Y, _DOCK_X, _SUM_Y, _SUM_YY, _SUM_YZ)


def _refit(
    fit: "array[int]", axis: int, other_axis: int, total: int, squares: int, with_z: int
) -> None:
    spread = max(_covariance(fit, squares, total, total), 0) + _RIDGE
    pull = (
        _RIDGE * fit[axis]
        - 2 * _covariance(fit, with_z, total, _SUM_Z)
        - _covariance(fit, _SUM_XY, _SUM_X, _SUM_Y) * fit[other_axis]
    )
    limit = 4 * _MAX_DISTANCE_CELLS
    fit[axis] = max(-limit, min((pull + spread // 2) // spread, limit))


def _covariance(fit: "array[int]", products: int, first: int, second: int) -> int:
    """Times the number of readings. The arguments are the places of three sums."""
    readings = fit[_READINGS]
    mean, rest = divmod(fit[second], readings)
    return fit[products] - fit[first] * mean - fit[first] * rest // readings
