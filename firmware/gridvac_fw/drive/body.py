"""The robot's body: it carries out an agent's actions, and gives it percepts."""

from gridvac_fw.agent import ABSENT, DX, DY, IDLE, SUCK, Briefing, Percept
from gridvac_fw.devices.base import NEAR
from gridvac_fw.drive.cell_navigator import Cells
from gridvac_fw.drive.dock_approach import APPROACH_POINT_MM, dock
from gridvac_fw.drive.energy import Energy
from gridvac_fw.drive.motion import Motion
from gridvac_fw.drive.supervisor import Halt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import BoardConfig
    from gridvac_fw.drive.motion import Ticks

_SUCK_MS = 600
_IDLE_MS = 100
_NO_POWER_MS = 10_000
_NO_CHARGE_MS = 30 * 60_000  # a battery that gains nothing for so long is as full as it gets
_MAX_SUCKS = 4  # on one cell, in case the piezo chatters
_BEAM_MM, _NEAR_MM = 2500, 1200  # the farthest from the porch that each signal is heard
_MAX_LEVEL = 3
_START_SHARE = 0.3
_MAX_TRAVEL_MOVES = 2000


class Body:
    """The agent's dock cell is the porch, a run-up before the real dock, which lies to its east.

    Idling on the porch docks, and the next move undocks.
    """

    def __init__(self, motion: Motion, board: "BoardConfig") -> None:
        self._motion, self._platform = motion, motion.platform
        self._base, self._pose = motion.base, motion.pose
        self.cells = Cells(motion, board["body"]["cell_mm"])
        self.energy = Energy(motion.base, board["battery"]["unit_mah"])
        self.knows_dock = self.docked = motion.base.on_dock
        self.missed_dock = False  # it was not before the porch
        self.heard_at: tuple[int, int] | None = None  # the last cell with a signal from the dock
        self.cleans = True  # with the brushes on
        self._dock_cell = (
            (round(APPROACH_POINT_MM / self.cells.cell_mm), 0) if self.docked else None
        )
        self.blocked = self._dirty = self._topped_out = False
        self._sucks = 0
        self._pose.x, self._pose.y = APPROACH_POINT_MM if self.docked else 0, 0
        self._pose.heading = 0

    def briefing(self) -> Briefing:
        told = Briefing()
        told.battery_capacity = self.energy.capacity
        told.has_dock = told.starts_on_dock = self.knows_dock
        if self.knows_dock:
            told.beacon_sigma_tenths = 10
            told.beacon_range_tenths = self._tenths(_BEAM_MM)
        told.dirt_cap, told.drive_pickup = _MAX_LEVEL, True
        return told

    def sense(self, percept: Percept) -> None:
        heard, cells = self._platform.heard, self.cells
        percept.blocked, percept.dirt = self.blocked, int(self._dirty)
        percept.battery, percept.beacon = self.energy.level, ABSENT
        if heard and self.knows_dock:
            # No receiver measures distance. It is the pose's, as far as the signal allows.
            distance_mm = (cells.x**2 + cells.y**2) ** 0.5 * cells.cell_mm
            percept.beacon = self._tenths(min(distance_mm, _NEAR_MM if heard & NEAR else _BEAM_MM))

    def perform(self, action: int) -> "Ticks[None]":
        platform, cells = self._platform, self.cells
        strikes, platform.heard, self.blocked = platform.strikes, 0, False
        if action == IDLE:
            yield from self._idle()
            return
        if self.energy.is_flat():
            raise Halt("the battery is flat; put the robot on its dock")
        if self.docked:
            yield from self._undock()
        self._platform.brushes(self.cleans)
        self.energy.spend()
        if action == SUCK:
            yield from self._motion.stop()
            yield from self._motion.wait(_SUCK_MS)
            self._sucks += 1
        elif self._dock_cell == (cells.x + DX[action], cells.y + DY[action]):
            self.blocked = True
            yield
        else:
            self.blocked = not (yield from cells.move(action))
            self._sucks = self._sucks if self.blocked else 0
        if not self.blocked:
            self._dirty = platform.strikes > strikes and self._sucks < _MAX_SUCKS
        if platform.heard:
            self.heard_at = (cells.x, cells.y)

    def charge_to_start(self) -> "Ticks[None]":
        """A low battery reads empty as soon as the motors load it."""
        while self.docked and self.energy.level < _START_SHARE * self.energy.capacity:
            if not (yield from self._gain_a_unit()):
                return

    def travel(self, goal: tuple[int, int]) -> "Ticks[bool]":
        """By its own trail, with the brushes off."""
        self._platform.brushes(False)
        return self.cells.travel(goal, _MAX_TRAVEL_MOVES)

    def dock(self, on_the_porch: bool) -> "Ticks[bool]":
        self._platform.brushes(False)
        self.docked = yield from dock(self._motion, 0 if self.knows_dock else None, on_the_porch)
        if self.docked:
            self._base.halt()
            self._pose.x, self._pose.y = APPROACH_POINT_MM, 0
        self.missed_dock = not self.docked
        return self.docked

    def forget_place(self) -> None:
        """The heading is kept, as it still gives the dock's axis."""
        self.cells.start_afresh()
        self._dock_cell = None

    def _undock(self) -> "Ticks[None]":
        self.docked = self._topped_out = False
        yield from self._motion.back_off(APPROACH_POINT_MM)

    def _idle(self) -> "Ticks[None]":
        energy = self.energy
        if self.knows_dock and not self.docked and (self.cells.x, self.cells.y) == (0, 0):
            yield from self.dock(True)
        if not self.docked or energy.level >= energy.capacity:
            yield from self._motion.rest()
            yield from self._motion.wait(_IDLE_MS)
            return
        yield from self._gain_a_unit()

    def _gain_a_unit(self) -> "Ticks[bool]":
        """False when the dock has no power."""
        energy, platform = self.energy, self._platform
        started_ms = platform.job_ms
        yield
        while energy.measured() <= energy.level and not self._topped_out:
            if not self._base.on_dock and platform.job_ms - started_ms > _NO_POWER_MS:
                return False
            self._topped_out = platform.job_ms - started_ms > _NO_CHARGE_MS
            yield
        energy.level += 1
        return True

    def _tenths(self, distance_mm: float) -> int:
        return round(10 * distance_mm / self.cells.cell_mm)
