"""A real robot's bumper and dirt sensor, merged into the simulated one's."""

from collections.abc import Callable
from typing import Any

from gridvac.config.settings import Settings
from gridvac.errors import InputError
from gridvac.grid.engine import World
from gridvac_fw.agent import Percept


def check_real_inputs(world: World, settings: Settings) -> None:
    if not settings.target.real_inputs:
        return
    if len(world.robots) > 1:
        raise InputError("target.real_inputs has one bumper; give one agent")
    if settings.sensors.walls != "contact":
        raise InputError("target.real_inputs needs a bumper; set sensors.walls=contact")


class RealInputs:
    """A press blocks one move, however long it lasts, or a held bumper would block every side."""

    def __init__(
        self,
        world: World,
        settings: Settings,
        read_real_inputs: Callable[[], tuple[int, int]] | None,
    ) -> None:
        if read_real_inputs is None:
            raise InputError("target.real_inputs needs a flashed robot; give its port as --target")
        self._robot, self._read_real_inputs = world.robots[0], read_real_inputs
        self._senses_dirt = settings.sensors.dirt != "none"
        self._presses = self._strikes = 0

    def merge(self, percept: Percept) -> None:
        presses, strikes = self._read_real_inputs()
        self._presses += presses
        self._strikes += strikes
        if presses:
            self._robot.pressed = True
        if strikes and self._senses_dirt:
            percept.dirt = max(percept.dirt, 1)

    def report(self) -> dict[str, Any]:
        return {"real_presses": self._presses, "real_strikes": self._strikes}
