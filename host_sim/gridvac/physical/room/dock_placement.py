"""Where a person would stand the dock: flat against a straight wall, with clear floor before it."""

from collections.abc import Iterator
from math import atan2, pi
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from gridvac.errors import InputError
from gridvac.maps.plan import Mask
from gridvac.physical.room.geometry import Point, Points, Pose
from gridvac.physical.room.pixels import TOO_TIGHT, values_at

DEPTH_MM = 50
HALF_WIDTH_MM = 70
PARKED_GAP_MM = 10  # between the bumper and the dock
_MAX_TRIES = 3000  # places for each clearance; more would only slow a large map's start


class _Clearance(NamedTuple):
    """The room that the dock should have."""

    straight_mm: float  # of wall, to each side
    side_mm: float  # of clear floor, to each side
    ahead_mm: float  # of clear floor, from the wall


class FloorMasks(NamedTuple):
    floor: Mask
    centres: Mask  # where the middle of the body can be
    pixel_mm: float
    rough_mm: float  # how far a straight wall's pixels may stray from its line


def docked_pose(
    masks: FloorMasks, walls: list[Points], radius_mm: float, near: Point | None, rng: Random
) -> Pose:
    """The pose of the robot on its dock.

    `walls` holds sets of points on the floor's edge, the likeliest to be real walls first.
    """
    # From roomy to barely enough. Near a chosen place, being near matters more than the most room.
    clearances = (
        _Clearance(600, max(400, radius_mm), 1100),
        _Clearance(400, max(400, radius_mm), 1100),
        _Clearance(300, max(300, radius_mm), 2 * radius_mm + 400),
        _Clearance(2 * HALF_WIDTH_MM, radius_mm, 2 * radius_mm + 100),
    )
    for clearance in clearances[1:] if near else clearances:
        for points in walls:
            for wall in _straight_pieces(points, clearance, masks, near, rng):
                docked = Pose(*wall.point(-DEPTH_MM - PARKED_GAP_MM - radius_mm), wall.heading)
                behind = np.array([docked.point(-2 * masks.pixel_mm)])
                if _is_clear(wall, clearance, masks) and values_at(
                    masks.centres, behind, masks.pixel_mm
                ):
                    return docked
    raise InputError(f"no straight wall on the map has room for the dock and robot; {TOO_TIGHT}")


def _straight_pieces(
    points: Points, clearance: _Clearance, masks: FloorMasks, near: Point | None, rng: Random
) -> Iterator[Pose]:
    """The places where the wall is straight, each as a pose that heads into the wall."""
    if not len(points):
        return
    if near:
        order = np.argsort(np.hypot(*(points - near).T), kind="stable")[:_MAX_TRIES].tolist()
    else:
        order = rng.sample(range(len(points)), min(len(points), _MAX_TRIES))
    tree = KDTree(points)
    for index in order:
        piece = points[
            tree.query_ball_point(points[index], clearance.straight_mm, return_sorted=True)
        ]
        piece = piece - points[index]
        # A line is fitted by total least squares: it is the points' principal axis.
        centred = piece - piece.mean(axis=0)
        (xx, xy), (_, yy) = centred.T @ centred
        slant = atan2(2 * xy, xx - yy) / 2
        tangent = np.array([np.cos(slant), np.sin(slant)])
        normal = np.array([-tangent[1], tangent[0]])
        along = piece @ tangent
        gaps = np.diff(np.sort(along), prepend=-clearance.straight_mm, append=clearance.straight_mm)
        if np.abs(centred @ normal).max() > masks.rough_mm or gaps.max() > 2 * HALF_WIDTH_MM:
            continue
        # Either side of the line may be the floor.
        for out in (normal, -normal):
            # The dock rests on whatever sticks out furthest behind it.
            face = points[index] + out * (piece[np.abs(along) <= HALF_WIDTH_MM] @ out).max()
            yield Pose(float(face[0]), float(face[1]), atan2(out[1], -out[0]) % (2 * pi))


def _is_clear(wall: Pose, clearance: _Clearance, masks: FloorMasks) -> bool:
    step_mm = masks.pixel_mm / 1.5
    ahead, left = np.meshgrid(
        -np.arange(DEPTH_MM, clearance.ahead_mm, step_mm),
        np.linspace(
            -clearance.side_mm, clearance.side_mm, int(2 * clearance.side_mm / step_mm) + 2
        ),
    )
    x, y = wall.point(ahead.ravel(), left.ravel())
    return bool(values_at(masks.floor, np.column_stack([x, y]), masks.pixel_mm).all())


def dock_points(docked: Pose, radius_mm: float) -> Points:
    """The dock's box, filled with points 10 mm apart."""
    face_mm = radius_mm + PARKED_GAP_MM
    return np.array(
        [
            docked.point(face_mm + depth_mm, left_mm)
            for depth_mm in range(0, DEPTH_MM + 1, 10)
            for left_mm in range(-HALF_WIDTH_MM, HALF_WIDTH_MM + 1, 10)
        ]
    )
