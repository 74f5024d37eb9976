"""Runs of `home` in which a fault meets the robot while it has twice the charge that it needs.

Each seed is first run with no fault. That run gives the steps at which the robot is off the dock,
its charge at each, and the cells over which it next goes home.
"""

import math
import random
from collections.abc import Callable

import numpy as np
from scipy.ndimage import binary_dilation

from gridvac.api import run_observed
from gridvac.config.scenario import load_scenario
from gridvac.maps.plan import Place, mask_of, places_in
from gridvac.traces.records import Header, Step

CHARGE_PER_MOVE_HOME = 2
MAX_DRAWS = 200

Fault = dict[str, object]


class PlainRun:
    """A run with no fault."""

    def __init__(self, seed: int, settings: dict) -> None:
        self.steps: list[Step] = []
        run_observed(load_scenario("home", settings), None, seed, "host", None, None, [self])

    def start(self, header: Header) -> None:
        self.floor = ~mask_of(header.rows, "O")
        self.dock = header.dock

    def step(self, step: Step) -> None:
        self.steps.append(step)

    def moves_home(self, start: Place, obstacle: Place | None = None) -> float:
        """By the shortest way. It is infinite if there is none."""
        floor, reached = self.floor.copy(), np.zeros_like(self.floor)
        reached[self.dock[::-1]] = True
        if obstacle:
            floor[obstacle[::-1]] = False
        for moves in range(floor.sum()):
            if reached[start[::-1]]:
                return moves
            reached = binary_dilation(reached, mask=floor)
        return math.inf

    def next_way_home(self, t: int) -> list[Place]:
        """The cells that it enters on its next return, with the dock left out."""
        arrival = next(step.t for step in self.steps[t:] if step.at == self.dock)
        way = [self.dock]
        for step in reversed(self.steps[t:arrival]):
            if step.at == way[-1]:
                continue
            if self.moves_home(step.at) < self.moves_home(way[-1]):
                break
            way.append(step.at)
        return way[1:]


def carry(run: PlainRun, t: int, dice: random.Random) -> tuple[Fault, float] | None:
    """The robot is put on any cell of the floor."""
    cell = dice.choice(places_in(run.floor))
    return {"kind": "carried", "at": t, "cell": list(cell)}, run.moves_home(cell)


def obstruct(run: PlainRun, t: int, dice: random.Random) -> tuple[Fault, float] | None:
    """An obstacle is put, for good, on known floor over which the robot would next go home."""
    here = run.steps[t - 1].at
    known = {step.at for step in run.steps[:t]} - {here}
    cells = [cell for cell in run.next_way_home(t) if cell in known]
    if not cells:
        return None
    cell = dice.choice(cells)
    return {"kind": "obstacle", "at": t, "cell": list(cell)}, run.moves_home(here, cell)


Draw = Callable[[PlainRun, int, random.Random], tuple[Fault, float] | None]


def draw_fault(draw: Draw, seed: int, settings: dict) -> Fault:
    """Draws a step and a fault at random, until the charge left is twice the shortest way home."""
    run, dice = PlainRun(seed, settings), random.Random(seed)
    off_dock = [step.t + 1 for step in run.steps[:-1] if step.at != run.dock]
    for _ in range(MAX_DRAWS):
        t = dice.choice(off_dock)
        drawn = draw(run, t, dice)
        if drawn and run.steps[t].percept.battery >= CHARGE_PER_MOVE_HOME * drawn[1]:
            return drawn[0]
    raise ValueError(f"seed {seed} gives no such fault")
