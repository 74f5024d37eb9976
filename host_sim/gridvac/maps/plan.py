"""A floor plan: what every map reader and generator gives."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gridvac.config.limits import MAX_SIDE_CELLS
from gridvac.errors import InputError
from gridvac.maps.parts import connected_part

Mask = NDArray[np.bool_]  # indexed [y, x]
Place = tuple[int, int]  # (x, y)


@dataclass(frozen=True)
class Scan:
    """An image's pixels, with the same top left corner as its cells. The rest are unknown."""

    free: Mask
    occupied: Mask
    pixel_mm: float


@dataclass(frozen=True)
class FloorPlan:
    floor: Mask
    dirt: dict[Place, int] = field(default_factory=dict)  # where the file marks them
    starts: list[Place] = field(default_factory=list)
    files: tuple[str, ...] = ()  # those read besides the one that the user named
    scan: Scan | None = None
    warnings: tuple[str, ...] = ()  # where the file could have been read in another way

    @property
    def width(self) -> int:
        return int(self.floor.shape[1])

    @property
    def height(self) -> int:
        return int(self.floor.shape[0])

    def rows(self) -> list[str]:
        letters = np.where(self.floor, ord("-"), ord("O")).astype(np.uint8)
        return [row.tobytes().decode() for row in letters]

    def connected_part(self, place: Place | None = None) -> Mask:
        """The floor that can be reached from `place`, or else the largest part."""
        return connected_part(self.floor, place)


def mask_of(rows: list[str], letters: str) -> Mask:
    """Where rows of equal length hold one of `letters`."""
    codes = np.frombuffer("".join(rows).encode("ascii"), np.uint8).reshape(len(rows), -1)
    return np.isin(codes, list(letters.encode()))


def places_in(mask: Mask, chosen: list[int] | Mask | None = None) -> list[Place]:
    """The places where `mask` is true, row by row. `chosen` indexes that list, to pick some."""
    cells = np.flatnonzero(mask)
    rows, columns = np.divmod(cells if chosen is None else cells[chosen], mask.shape[1])
    return list(zip(columns.tolist(), rows.tolist(), strict=True))


def check_size(width: int, height: int, remedy: str = "use a smaller map") -> None:
    if max(width, height) > MAX_SIDE_CELLS:
        raise InputError(
            f"the map is {width}×{height} cells and the limit is "
            f"{MAX_SIDE_CELLS}×{MAX_SIDE_CELLS}; {remedy}"
        )
