"""The room at one moment, as the views need it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gridvac.limits import MAX_ROBOTS
from gridvac.maps.plan import FloorPlan, Mask, Place, mask_of
from gridvac.records import Header, Step
from gridvac_fw.agent import ACTION_NAMES

VISITED = 0x10  # in Scene.trail. Bits 0-3 are the moves that left the cell.


@dataclass(eq=False)
class Scene:
    floor: Mask  # an obstacle is not floor, but the dirt and the trail under it are kept
    dirt: NDArray[np.uint8]
    trail: NDArray[np.uint8]
    robots: list[Place]
    dock: Place | None

    @classmethod
    def of_plan(cls, plan: FloorPlan, dock: Place | None = None) -> Self:
        dirt, trail = np.zeros((2, *plan.floor.shape), np.uint8)
        for (x, y), units in plan.dirt.items():
            dirt[y, x] = units
        for x, y in plan.starts:
            trail[y, x] = VISITED
        return cls(plan.floor, dirt, trail, plan.starts[:MAX_ROBOTS], dock)

    @classmethod
    def at_start(cls, header: Header) -> Self:
        dirt = {(x, y): units for x, y, units in header.dirt}
        return cls.of_plan(FloorPlan(mask_of(header.rows, "-"), dirt, header.starts), header.dock)

    def apply(self, step: Step) -> None:
        self.apply_mishaps(step)
        self.apply_action(step)

    def apply_mishaps(self, step: Step) -> None:
        for mishap in step.mishaps:
            if mishap.cell is None:
                continue
            x, y = mishap.cell
            if mishap.robot is None:
                self.floor[y, x] = mishap.kind == "cleared"
            else:
                self.robots[mishap.robot] = mishap.cell
                self.trail[y, x] |= VISITED

    def apply_action(self, step: Step) -> None:
        (old_x, old_y), (x, y) = self.robots[step.robot], step.at
        if (x, y) != (old_x, old_y):
            self.trail[old_y, old_x] |= 1 << ACTION_NAMES.index(step.action)
            self.trail[y, x] |= VISITED
            self.robots[step.robot] = step.at
        self.dirt[y, x] -= step.removed
        for x, y in step.regrew:
            self.dirt[y, x] += 1
