"""The room as one body meets it: its walls, its drops, its dock and the floor it can reach."""

from math import hypot, pi
from random import Random

import numpy as np
from scipy.ndimage import binary_dilation, label

from gridvac.config.settings import Settings
from gridvac.errors import InputError
from gridvac.grid.layout import given_places, require_floor
from gridvac.grid.random_streams import stream
from gridvac.maps import floor_plan
from gridvac.maps.plan import Mask
from gridvac.physical.room.dock_placement import FloorMasks, dock_points, docked_pose
from gridvac.physical.room.geometry import Point, Pose
from gridvac.physical.room.pixels import (
    TOO_TIGHT,
    clearance_mm,
    corners_between,
    distance_mm,
    fine_pixels,
    values_at,
)

_EIGHT_NEIGHBOURS = np.ones((3, 3), bool)
_START_CLEARANCE_MM = 300


class Room:
    """Masks are indexed [y, x], in pixels of `pixel_mm`."""

    def __init__(
        self, settings: Settings, diameter_mm: float, seed: int, has_dock: bool = True
    ) -> None:
        """With no dock, `docked` is where one would stand, and the robot starts before that."""
        self.has_dock = has_dock
        self.plan = floor_plan(settings.map, stream(seed, "map"))
        self.cell_mm = settings.map.cell_mm
        self.radius_mm = diameter_mm / 2
        self.cliffs = settings.physics.cliffs
        pixels = fine_pixels(self.plan, self.cell_mm)
        self.pixel_mm = pixels.pixel_mm
        # All but walls, furniture and the unknown.
        self.free = pixels.free & ~self._within(settings.physics.furniture, pixels.free)
        self.virtual_walls = settings.physics.virtual_walls
        floor = self.free & ~self._within(self.cliffs, self.free) & ~self._beams()
        self.docked = self._place_dock(settings, floor, pixels.occupied, stream(seed, "dock"))

        dock = dock_points(self.docked, self.radius_mm)[: None if has_dock else 0]
        x, y = (dock // self.pixel_mm).astype(int).T
        floor[y.clip(0, floor.shape[0] - 1), x.clip(0, floor.shape[1] - 1)] = False
        # Points on the face of everything solid.
        self.outline = np.vstack(
            [corners_between(self.free, ~self.free, self.pixel_mm, beyond=True), dock]
        )
        self.clearance_mm = clearance_mm(floor, self.pixel_mm)
        self.centres = self._centres(self.docked.point(-2 * self.pixel_mm))
        self.start = self.docked
        x_mm, y_mm = self.docked.point(-_START_CLEARANCE_MM)
        fits = self.clearance_mm > self.radius_mm
        if not has_dock and values_at(fits, np.array([(x_mm, y_mm)]), self.pixel_mm):
            self.start = Pose(x_mm, y_mm, self.docked.heading)
        # From each pixel to the nearest centre.
        self.gap_mm = distance_mm(self.centres, self.pixel_mm)
        self.reachable: Mask = floor & (self.gap_mm <= self.radius_mm)  # by any part of the body

    def is_drop(self, x_mm: float, y_mm: float) -> bool:
        for left, top, right, bottom in self.cliffs:
            if left < x_mm < right and top < y_mm < bottom:
                return True
        return False

    def in_sight(self, one: Point, other: Point) -> bool:
        steps = int(2 * hypot(one[0] - other[0], one[1] - other[1]) / self.pixel_mm) + 2
        return bool(values_at(self.free, np.linspace(one, other, steps), self.pixel_mm).all())

    def random_pose(self, rng: Random) -> Pose:
        """Well clear of the walls and the dock, where the room allows."""
        wanted_mm = min(self.radius_mm + _START_CLEARANCE_MM, self.clearance_mm[self.centres].max())
        places = np.argwhere(self.centres & (self.clearance_mm >= wanted_mm))
        y, x = ((places[rng.randrange(len(places))] + 0.5) * self.pixel_mm).tolist()
        return Pose(x, y, rng.uniform(-pi, pi))

    def _within(self, rectangles: list[tuple[float, float, float, float]], like: Mask) -> Mask:
        within = np.zeros_like(like)
        for corners in rectangles:
            left, top, right, bottom = (round(mm / self.pixel_mm) for mm in corners)
            within[top:bottom, left:right] = True
        return within

    def _beams(self) -> Mask:
        """The pixels along the virtual walls. The floor beyond one counts as out of reach."""
        beams = np.zeros_like(self.free)
        height, width = beams.shape
        for x1, y1, x2, y2 in self.virtual_walls:
            steps = int(2 * hypot(x2 - x1, y2 - y1) / self.pixel_mm) + 2
            x, y = (np.linspace((x1, y1), (x2, y2), steps) // self.pixel_mm).astype(int).T
            on_the_map = (x < width) & (y < height)
            beams[y[on_the_map], x[on_the_map]] = True
        return beams

    def _place_dock(self, settings: Settings, floor: Mask, occupied: Mask, rng: Random) -> Pose:
        near = self._wanted_place(settings)
        self.clearance_mm = clearance_mm(floor, self.pixel_mm)
        centres = self._centres(near)
        beside = floor & (distance_mm(centres, self.pixel_mm) <= self.radius_mm + self.pixel_mm)
        walls = [
            corners_between(beside, occupied, self.pixel_mm),
            corners_between(beside, ~self.free, self.pixel_mm, beyond=True),
        ]
        # A scanned wall is ragged by a pixel or so. A wall of cells is exactly straight.
        rough_mm = min(max(self.plan.scan.pixel_mm, 25), 50) if self.plan.scan else 1
        masks = FloorMasks(floor, centres, self.pixel_mm, rough_mm)
        return docked_pose(masks, walls, self.radius_mm, near, rng)

    def _wanted_place(self, settings: Settings) -> Point | None:
        for key, cell in [*given_places(settings), *(("A", cell) for cell in self.plan.starts)]:
            require_floor(key, cell, self.plan.floor, "a wall or off the map")
            return (cell[0] + 0.5) * self.cell_mm, (cell[1] + 0.5) * self.cell_mm
        return None

    def _centres(self, near: Point | None) -> Mask:
        """Where the body's middle can go: its configuration space.

        Of the connected parts, it is the one nearest to `near`, or else the largest.
        """
        parts, count = label(self.clearance_mm >= self.radius_mm, _EIGHT_NEIGHBOURS)
        if not count:
            raise InputError(
                f"a body of {2 * self.radius_mm:g} mm fits nowhere on the map; {TOO_TIGHT}"
            )
        if near:
            y, x = np.nonzero(parts)
            distances = np.hypot(
                x + 0.5 - near[0] / self.pixel_mm, y + 0.5 - near[1] / self.pixel_mm
            )
            wanted = parts[y[distances.argmin()], x[distances.argmin()]]
        else:
            wanted = np.bincount(parts.ravel())[1:].argmax() + 1
        # The body also fits in a part of each pixel at the rim.
        rim = self.clearance_mm >= self.radius_mm - self.pixel_mm / 2
        centres: Mask = binary_dilation(parts == wanted, _EIGHT_NEIGHBOURS) & rim
        return centres
