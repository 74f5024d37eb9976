"""The robot's body: it carries out an agent's actions, and gives it percepts."""

from gridvac_fw.agent import ABSENT, DX, DY, IDLE, SUCK, Briefing, Percept
from gridvac_fw.devices.base import NEAR
from gridvac_fw.drive.cell_navigator import CellNavigator
from gridvac_fw.drive.dock_approach import APPROACH_POINT_MM, dock
from gridvac_fw.drive.energy import EnergyCounter
from gridvac_fw.drive.motion import Motion
from gridvac_fw.drive.supervisor import JobAborted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import BoardConfig
    from gridvac_fw.drive.motion import Ticks

APPROACH_CELL = (0, 0)
_DOCK_AXIS = 0  # a robot that starts on its dock calls that heading east

_SUCK_MS = 600  # longer lifts more dirt, and slows the run
_IDLE_MS = 100
_MAX_SUCKS = 4  # on one cell, in case the dirt sensor never falls quiet
_DIRT_CAP = 3  # the units of dirt that the agent is told a cell may hold

_NO_POWER_MS = 10_000  # a dock whose contacts are dead for so long is off
_NO_CHARGE_MS = 30 * 60_000  # a battery that gains nothing for so long is as full as it gets
_START_SHARE = 0.3  # of a full battery, which a run waits for

# The furthest from the approach point that each of the dock's signals is taken to be seen.
_BEAM_RANGE_MM = 2500
_NEAR_RANGE_MM = 1200
_BEACON_SIGMA_TENTHS = 10  # a whole cell, as the distance is only estimated
_MAX_TRAVEL_MOVES = 2000


class Body:
    """The agent treats the approach point as its dock. The real dock lies to the east of it.

    Idling at the approach point docks, and the next action of another kind undocks.
    """

    def __init__(self, motion: Motion, board: "BoardConfig") -> None:
        self._motion, self._supervisor = motion, motion.supervisor
        self._base, self._pose = motion.base, motion.pose
        self._navigator = CellNavigator(motion, board["body"]["cell_mm"])
        self.energy = EnergyCounter(motion.base, board["battery"]["unit_mah"])
        self.docked = motion.base.on_dock
        self.knows_dock = self.docked  # it started there
        self.missed_dock = False  # the last docking failed
        self.beacon_cell: tuple[int, int] | None = None  # the last with a signal from the dock
        self.uses_brushes = True
        self.blocked = False  # in the last move
        self._dirty = False
        self._sucks = 0  # on this cell
        self._gains_no_charge = False
        self._dock_cell: tuple[int, int] | None = None  # the real dock, which no move may enter
        self._pose.x = self._pose.y = self._pose.heading = 0
        if self.docked:
            self._pose.x = APPROACH_POINT_MM
            self._dock_cell = (round(APPROACH_POINT_MM / self._navigator.cell_mm), 0)

    @property
    def cell(self) -> tuple[int, int]:
        return self._navigator.x, self._navigator.y

    def briefing(self) -> Briefing:
        briefing = Briefing()
        briefing.battery_capacity = self.energy.capacity
        briefing.has_dock = briefing.starts_on_dock = self.knows_dock
        if self.knows_dock:
            briefing.beacon_sigma_tenths = _BEACON_SIGMA_TENTHS
            briefing.beacon_range_tenths = self._tenths_of_a_cell(_BEAM_RANGE_MM)
        briefing.dirt_cap = _DIRT_CAP
        briefing.drive_pickup = True
        return briefing

    def sense(self, percept: Percept) -> None:
        """Fills in the readings from the last action."""
        percept.blocked = self.blocked
        percept.dirt = int(self._dirty)
        percept.battery = self.energy.level
        percept.beacon = ABSENT
        seen = self._supervisor.beacon_seen
        if seen and self.knows_dock:
            # No receiver measures distance. It is taken from the cell, up to the signal's range.
            x, y = self.cell
            distance_mm = (x**2 + y**2) ** 0.5 * self._navigator.cell_mm
            range_mm = _NEAR_RANGE_MM if seen & NEAR else _BEAM_RANGE_MM
            percept.beacon = self._tenths_of_a_cell(min(distance_mm, range_mm))

    def perform(self, action: int) -> "Ticks[None]":
        supervisor, navigator = self._supervisor, self._navigator
        strikes_before = supervisor.strikes
        supervisor.beacon_seen = 0
        self.blocked = False
        if action == IDLE:
            yield from self._idle()
            return
        if self.energy.is_flat():
            raise JobAborted("the battery is flat; put the robot on its dock")
        if self.docked:
            yield from self._undock()
        supervisor.brushes(self.uses_brushes)
        self.energy.spend()
        if action == SUCK:
            yield from self._motion.stop()
            yield from self._motion.wait(_SUCK_MS)
            self._sucks += 1
        elif self._dock_cell == (navigator.x + DX[action], navigator.y + DY[action]):
            self.blocked = True
            supervisor.drive(0, 0)  # or the wheels, which stand, would be taken to have stalled
            yield  # every action takes a tick at least, so that no agent can hold up the loop
        elif (yield from navigator.move(action)):
            self._sucks = 0
        else:
            self.blocked = True
        if not self.blocked:
            self._dirty = supervisor.strikes > strikes_before and self._sucks < _MAX_SUCKS
        if supervisor.beacon_seen:
            self.beacon_cell = self.cell

    def charge_to_start(self) -> "Ticks[None]":
        """Waits on the dock while the battery is low, as it would read empty under load."""
        while self.docked and self.energy.level < _START_SHARE * self.energy.capacity:
            if not (yield from self._charge_one_unit()):
                return

    def travel(self, goal: tuple[int, int]) -> "Ticks[bool]":
        """Follows its own trail to a cell, with the brushes off. Says whether it arrived."""
        self._supervisor.brushes(False)
        return self._navigator.travel(goal, _MAX_TRAVEL_MOVES)

    def dock(self, at_approach_point: bool) -> "Ticks[bool]":
        self._supervisor.brushes(False)
        axis = _DOCK_AXIS if self.knows_dock else None
        self.docked = yield from dock(self._motion, axis, at_approach_point)
        if self.docked:
            self._base.halt()
            self._pose.x, self._pose.y = APPROACH_POINT_MM, 0
        self.missed_dock = not self.docked
        return self.docked

    def forget_position(self) -> None:
        """The heading is kept, as it still gives the dock's axis."""
        self._navigator.reset_origin()
        self._dock_cell = None

    def _undock(self) -> "Ticks[None]":
        self.docked = self._gains_no_charge = False
        yield from self._motion.back_off(APPROACH_POINT_MM)

    def _idle(self) -> "Ticks[None]":
        if self.knows_dock and not self.docked and self.cell == APPROACH_CELL:
            yield from self.dock(at_approach_point=True)
        if self.docked and self.energy.level < self.energy.capacity:
            yield from self._charge_one_unit()
        else:
            yield from self._motion.brake()
            yield from self._motion.wait(_IDLE_MS)

    def _charge_one_unit(self) -> "Ticks[bool]":
        """False when the dock has no power."""
        energy, supervisor = self.energy, self._supervisor
        started_ms = supervisor.job_ms
        yield
        while energy.measured() <= energy.level and not self._gains_no_charge:
            waited_ms = supervisor.job_ms - started_ms
            if not self._base.on_dock and waited_ms > _NO_POWER_MS:
                return False
            self._gains_no_charge = waited_ms > _NO_CHARGE_MS
            yield
        energy.level += 1
        return True

    def _tenths_of_a_cell(self, distance_mm: float) -> int:
        return round(10 * distance_mm / self._navigator.cell_mm)
