"""The floor that the body has passed over."""

import numpy as np

from gridvac.maps.plan import Mask
from gridvac.physical.room.room import Room


class Coverage:
    def __init__(self, room: Room) -> None:
        self._reachable = room.reachable
        self._pixel_mm = room.pixel_mm
        self._total = int(np.count_nonzero(room.reachable))
        radius_pixels = int(room.radius_mm / room.pixel_mm)
        y, x = np.ogrid[-radius_pixels : radius_pixels + 1, -radius_pixels : radius_pixels + 1]
        self._disc = np.hypot(x, y) * room.pixel_mm <= room.radius_mm
        # With a margin, so that the disc can be stamped at the map's edge too.
        self._padded = np.pad(np.zeros_like(room.reachable), radius_pixels)
        self._passed = self._padded[radius_pixels:-radius_pixels, radius_pixels:-radius_pixels]
        self._last_pixel = (-1, -1)

    @property
    def mask(self) -> Mask:
        return self._passed & self._reachable

    @property
    def share(self) -> float:
        return int(np.count_nonzero(self.mask)) / self._total

    def mark(self, x_mm: float, y_mm: float) -> None:
        pixel = int(x_mm / self._pixel_mm), int(y_mm / self._pixel_mm)
        if pixel != self._last_pixel:
            x, y = self._last_pixel = pixel
            side = len(self._disc)
            self._padded[y : y + side, x : x + side] |= self._disc
