"""A floor plan as fine pixels, and distances over them."""

from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt

from gridvac.errors import InputError
from gridvac.maps.plan import FloorPlan, Mask, Scan
from gridvac.physical.room.geometry import Points

MAX_PIXELS = 4_000_000
# A grid's passages are one cell wide, and the default cell is narrower than the built-in robots.
TOO_TIGHT = "use a larger room, raise map.cell_mm for a map of cells, or check an image's scale"
_COARSEST_MM = 25


def fine_pixels(plan: FloorPlan, cell_mm: float) -> Scan:
    """The plan with its pixels split or merged, until they are over 12.5 mm and at most 25 mm."""
    scan = plan.scan or Scan(plan.floor, ~plan.floor, cell_mm)
    split = ceil(scan.pixel_mm / _COARSEST_MM)
    merge = max(1, int(_COARSEST_MM / scan.pixel_mm))
    pixel_mm = scan.pixel_mm * merge / split
    height, width = (ceil(side * split / merge) for side in scan.free.shape)
    if height * width > MAX_PIXELS:
        raise InputError(
            f"the map is {width * pixel_mm / 1000:.0f}×{height * pixel_mm / 1000:.0f} m, and the "
            f"physical simulation takes {MAX_PIXELS * pixel_mm**2 / 1e6:,.0f} m² at its "
            "resolution; use a smaller map"
        )

    def blocks(mask: Mask) -> Mask:
        mask = mask.repeat(split, axis=0).repeat(split, axis=1)
        mask = np.pad(mask, [(0, -side % merge) for side in mask.shape])
        return mask.reshape(height, merge, width, merge)

    free = blocks(scan.free).all(axis=(1, 3))
    occupied = blocks(scan.occupied).any(axis=(1, 3))
    return Scan(np.asarray(free), np.asarray(occupied), pixel_mm)


def clearance_mm(free: Mask, pixel_mm: float) -> NDArray[np.float64]:
    """The distance from each pixel's middle to the nearest solid. Beyond the edge all is solid."""
    pixels: NDArray[np.float64] = distance_transform_edt(np.pad(free, 1))[1:-1, 1:-1]
    return (pixels - 0.5) * pixel_mm


def distance_mm(mask: Mask, pixel_mm: float) -> NDArray[np.float64]:
    """The distance from each pixel to the mask: a Euclidean distance transform."""
    pixels: NDArray[np.float64] = distance_transform_edt(~mask)
    return pixels * pixel_mm


def corners_between(one: Mask, other: Mask, pixel_mm: float, beyond: bool = False) -> Points:
    """The pixel corners where two masks meet. `beyond` is the second one's value off the map."""

    def touched(mask: Mask, outside: bool) -> Mask:
        padded = np.pad(mask, 1, constant_values=outside)
        return padded[1:, 1:] | padded[1:, :-1] | padded[:-1, 1:] | padded[:-1, :-1]

    corners = np.argwhere(touched(one, False) & touched(other, beyond))
    return corners[:, ::-1].astype(np.float64) * pixel_mm


def values_at(mask: Mask, points: Points, pixel_mm: float) -> Mask:
    """The mask's value at each point, and False off the map."""
    x, y = np.floor(points / pixel_mm).astype(int).T
    inside = (x >= 0) & (y >= 0) & (x < mask.shape[1]) & (y < mask.shape[0])
    values: Mask = inside & mask[y * inside, x * inside]
    return values
