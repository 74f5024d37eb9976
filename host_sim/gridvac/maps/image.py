"""Occupancy images, and how their pixels become cells."""

import math
import warnings
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from gridvac.config.files import require_file
from gridvac.errors import InputError
from gridvac.maps.plan import FloorPlan, Mask, Scan, check_size

MAX_PIXELS = 8192 * 8192
_FORMATS = ("PNG", "PPM", "BMP", "JPEG", "GIF", "TIFF")
_UNEXPLORED_GREY = 205  # always unknown, though some maps' thresholds would call it free
_TOO_LARGE = f"the image has more than {MAX_PIXELS:,} pixels; crop it or scale it down"
_RAW_NEGATE = (
    "negate is ignored in raw mode, as Nav2 does, though ROS 1 inverts the greys; "
    "set negate to 0, and invert the image if it was made for ROS 1"
)
_PARTLY_TRANSPARENT = (
    "{:,} of the image's pixels are partly transparent, and are read as unknown, as current Nav2 "
    "does; if they are walls or floor, save the image without transparency"
)


@dataclass(frozen=True)
class Thresholds:
    """How grey becomes occupancy, as in a ROS map's YAML file. The defaults are map_saver's."""

    occupied: float = 0.65
    free: float = 0.196
    negate: bool = False
    raw: bool = False


def read_bare_image(path: Path, pixel_mm: float | None, cell_mm: float) -> FloorPlan:
    free, occupied, doubts = read_pixels(path, Thresholds())
    if pixel_mm is None:
        raise InputError(
            "an image needs its scale: open its ROS .yaml file instead, or add "
            "--set map.pixel_mm=50 (the millimetres that a pixel covers)"
        )
    return replace(scanned_plan(free, occupied, pixel_mm, cell_mm), warnings=doubts)


def scanned_plan(free: Mask, occupied: Mask, pixel_mm: float, cell_mm: float) -> FloorPlan:
    """The image is cropped to what is known."""
    known = free | occupied
    rows, columns = np.flatnonzero(known.any(axis=1)), np.flatnonzero(known.any(axis=0))
    if not len(rows):
        return FloorPlan(np.zeros((1, 1), bool))
    crop = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    scan = Scan(free[crop], occupied[crop], pixel_mm)
    floor = _floor_cells(scan.free, scan.occupied, cell_mm / pixel_mm)
    return FloorPlan(floor, scan=scan)


def read_pixels(path: Path, thresholds: Thresholds) -> tuple[Mask, Mask, tuple[str, ...]]:
    """The free pixels, the occupied ones, and a warning where ROS's own loaders disagree.

    The other pixels are unknown.
    """
    grey, alpha = _read_grey(path)
    levels = np.arange(256)
    opaque = (alpha == 255) | thresholds.raw  # no loader looks at alpha in raw mode
    doubts: tuple[str, ...]
    if thresholds.raw:
        occupancy, known = levels / 100, levels <= 100
        doubts = (_RAW_NEGATE,) if thresholds.negate else ()
    else:
        partly = np.count_nonzero(alpha[~opaque])
        doubts = (_PARTLY_TRANSPARENT.format(partly),) if partly else ()
        occupancy = levels / 255 if thresholds.negate else (255 - levels) / 255
        known = np.round(255 - occupancy * 255) != _UNEXPLORED_GREY
    is_occupied = known & (occupancy > thresholds.occupied)
    is_free = known & (occupancy < thresholds.free) & ~is_occupied
    return is_free[grey] & opaque, is_occupied[grey] & opaque, doubts


def _floor_cells(free: Mask, occupied: Mask, pixels_per_cell: float) -> Mask:
    """A cell is floor when it has no occupied pixel and at least half of it is free."""
    # The rounding and the 1e-6 keep floating-point error from moving an edge by a whole pixel.
    height, width = (math.ceil(round(pixels / pixels_per_cell, 6)) for pixels in free.shape)
    check_size(width, height, "raise map.cell_mm")
    row_edges, column_edges = (
        np.floor(np.arange(cells + 1) * pixels_per_cell + 1e-6).astype(int)
        for cells in (height, width)
    )

    def count(pixels: Mask) -> NDArray[np.int64]:
        bands = [pixels[top : max(top + 1, end)].sum(axis=0) for top, end in pairwise(row_edges)]
        return np.add.reduceat(np.array(bands), column_edges[:-1], axis=1)

    area = np.outer(np.diff(row_edges).clip(1), np.diff(column_edges).clip(1))
    floor: Mask = (count(occupied) == 0) & (2 * count(free) >= area)
    return floor


def _read_grey(path: Path) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Each pixel's grey, and its alpha."""
    require_file(path)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise InputError(_TOO_LARGE)
            if image.mode.startswith("I"):  # 16 bits a pixel, and 65535 / 257 is 255
                grey = (np.asarray(image) // 257).astype(np.uint8)
                return grey, np.full_like(grey, 255)
            rgba = np.asarray(image.convert("RGBA"))
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise InputError("this is not an image; use PGM or PNG") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"the image cannot be read: {error}") from None
    return (rgba[..., :3].sum(axis=2, dtype=np.uint16) // 3).astype(np.uint8), rgba[..., 3]
