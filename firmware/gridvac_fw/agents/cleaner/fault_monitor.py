"""Notices when the world stops fitting the map, and says what to do about it.

No one witness is enough. A bump on known floor may be an obstacle, a wrong distance a bad beacon,
and a dock that does not charge a power cut. When two of them agree, the robot is lost.
"""

from gridvac_fw.agent import ABSENT, IDLE, SUCK, Briefing, Percept
from gridvac_fw.agents.cleaner.battery_filter import BatteryFilter
from gridvac_fw.agents.cleaner.dock_search import DockSearch
from gridvac_fw.mapping.dead_reckoning import MAX_OBSTACLES, DeadReckoning
from gridvac_fw.mapping.probability import BIT, beacon_surprisal, distance_tenths

CARRY_ON = 0
WAIT = 1
HEAD_HOME = 2  # for this step; the work goes on if the reason passes
START_AFRESH = 3  # with an empty map, and no idea where the dock is
GIVE_UP = 4

_USUAL_SURPRISAL = 3 * BIT  # of a beacon reading; only the excess adds up
_WILD_SURPRISAL = 8 * BIT
_BEACON_ALARM = 24 * BIT
_POWER_WAIT_STEPS = 200
_LISTENING_STEPS = 64  # their mean tells the dock from the cell beside it
_PLANS_PER_TRY = 40  # that fail, between two tries at an obstacle in the only way home
_MAX_TRIES = 5
_FEW_OBSTACLES = 2
_AIMLESS_MOVES = 48  # with no wall met and the beacon no nearer
_SILENT_MOVES = 32
_MAX_STILL_STEPS = 400  # off the dock, for whatever reason
_MAX_LOSSES = 3
_CELL_TENTHS = 11  # the most that a move changes a rounded distance
_FAR_TENTHS = 1 << 15


class FaultMonitor:
    def __init__(self, briefing: Briefing, exact: bool) -> None:
        self._briefing = briefing
        self._exact = exact  # otherwise the tracks weigh the beacon and the bumps
        self.gauge = BatteryFilter(briefing)
        self.losses = 0  # since it last charged
        self._all_losses = 0
        self._beacon_works = briefing.beacon_sigma_tenths != ABSENT
        self._heard = ABSENT  # the beacon's last reading
        self._forget()

    def _forget(self) -> None:
        self.recalled = False  # it should go to the dock before any more work
        self._beacon_surprisal = 0
        self._beacon_varied = False  # while it disagreed with the map
        self._explained = 0  # obstacles met before the dock last proved the map right
        self._unpowered_steps = self._beacon_sum = self._tries = self._aimless_moves = 0
        self._silent_moves = self._still_steps = 0
        self._nearest_tenths = _FAR_TENTHS

    def is_worn_out(self) -> bool:
        """Lost so often that yet another map would not be finished either."""
        return self._all_losses >= _MAX_LOSSES

    def may_stop_here(self, percept: Percept) -> bool:
        """On what the map calls the dock. Only a charge shows an error of a cell or two."""
        gauge = self.gauge
        can_prove = gauge.believed and not gauge.is_full() and percept.beacon != ABSENT
        return gauge.rose or not can_prove or not self._exact or percept.steps_left <= 1

    def screen(self, action: int, percept: Percept) -> None:
        """Replace the readings that it knows better than."""
        percept.battery = self.gauge.update(action, percept.battery)
        if self._exact and not self._beacon_works:
            percept.beacon = ABSENT

    def judge(
        self, reckoning: DeadReckoning, docking: DockSearch | None, action: int, percept: Percept
    ) -> int:
        """After the reckoning and the docking have taken in the percept that followed `action`."""
        gauge, obstacles = self.gauge, len(reckoning.obstacles)
        astray = self._beacon_disagrees(reckoning, percept.beacon)
        bumped = obstacles > self._explained
        if obstacles >= MAX_OBSTACLES or (astray and bumped):
            return self._lose()
        if docking is None:
            return CARRY_ON
        can_charge = gauge.believed and not gauge.is_full()
        if not docking.docked:
            unsure = astray or (bumped and percept.beacon == ABSENT)
            self.recalled = self.recalled or gauge.sagged or (unsure and can_charge)
            if self._stands_on_a_dead_dock(reckoning, docking, action, percept.beacon):
                self._unpowered_steps += 1
                return WAIT if self._unpowered_steps < _POWER_WAIT_STEPS else GIVE_UP
            self._unpowered_steps = self._beacon_sum = 0
            if gauge.may_have_sagged and reckoning.dock:
                return HEAD_HOME
            return self._on_the_way(reckoning, docking, action, percept)
        self.recalled = False
        if gauge.rose:
            self.losses = 0
            if astray:
                right_here = beacon_surprisal(self._briefing, 0, percept.beacon) < _WILD_SURPRISAL
                if right_here and self._beacon_varied:  # so it came back by luck
                    return self._lose()
                self._beacon_works = False
            self._forget()
            self._explained = obstacles
            return CARRY_ON
        if action == IDLE and not gauge.is_full():
            if self._is_not_the_dock(percept.beacon, bumped) and can_charge:
                return self._lose()
            if self._unpowered_steps >= _POWER_WAIT_STEPS:
                return GIVE_UP
        unsure = bumped or self._beacon_surprisal >= _WILD_SURPRISAL
        return WAIT if unsure and can_charge else CARRY_ON  # a charge will prove the map right

    def _beacon_disagrees(self, reckoning: DeadReckoning, reading: int) -> bool:
        dock = reckoning.dock
        if not (dock and self._exact and self._beacon_works):
            return False
        distance = distance_tenths(reckoning.x - dock[0], reckoning.y - dock[1])
        change, self._heard = abs(reading - self._heard), reading
        # Silence proves nothing, as a dock without power is silent too. Nor does a garbled reading.
        if reading != ABSENT and change <= _CELL_TENTHS + 6 * self._briefing.beacon_sigma_tenths:
            if change and self._beacon_surprisal >= _BEACON_ALARM:
                self._beacon_varied = True
            excess = beacon_surprisal(self._briefing, distance, reading) - _USUAL_SURPRISAL
            self._beacon_surprisal = min(max(self._beacon_surprisal + excess, 0), 2 * _BEACON_ALARM)
        return self._beacon_surprisal >= _BEACON_ALARM

    def _is_not_the_dock(self, reading: int, bumped: bool) -> bool:
        """After one more idle step that did not charge."""
        self._unpowered_steps += 1
        self._beacon_sum += max(reading, 0)
        if not self._exact or self._unpowered_steps < 2:
            return False
        if self._unpowered_steps == _LISTENING_STEPS:
            mean_tenths = self._beacon_sum // _LISTENING_STEPS
            return mean_tenths > 5 * max(self._briefing.beacon_sigma_tenths, 0) // 8
        return self._beacon_surprisal >= _BEACON_ALARM or (bumped and reading == ABSENT)

    def _stands_on_a_dead_dock(
        self, reckoning: DeadReckoning, docking: DockSearch, action: int, reading: int
    ) -> bool:
        """As far as an unsure map can tell, after a short search for a dock that is silent."""
        briefing = self._briefing
        heard_everywhere = briefing.beacon_sigma_tenths != ABSENT == briefing.beacon_range_tenths
        if reading != ABSENT or not (heard_everywhere and reckoning.dock):
            self._silent_moves = 0
        elif docking.is_searching():
            self._silent_moves += action < SUCK
            if self._silent_moves >= _SILENT_MOVES:
                docking.end_search()
        return self._silent_moves >= _SILENT_MOVES and reckoning.is_on_dock()

    def _on_the_way(
        self, reckoning: DeadReckoning, docking: DockSearch, action: int, percept: Percept
    ) -> int:
        # Where no charge can show the dock, it takes long listening to be sure of it.
        waiting_is_fair = self._briefing.robots > 1 or self.gauge.is_full()
        self._still_steps = 0 if reckoning.moved or waiting_is_fair else self._still_steps + 1
        if self._still_steps > _MAX_STILL_STEPS:
            return GIVE_UP
        searching = self.losses and not reckoning.dock
        if searching and action < SUCK and percept.beacon != ABSENT:
            self._aimless_moves += 1
            if not reckoning.moved or percept.walls or percept.beacon < self._nearest_tenths:
                self._aimless_moves = 0
            self._nearest_tenths = min(self._nearest_tenths, percept.beacon)
            if self._aimless_moves > _AIMLESS_MOVES + self._briefing.beacon_sigma_tenths:
                return self._lose()
        if docking.failed_plans >= _PLANS_PER_TRY and (searching or reckoning.obstacles):
            docking.failed_plans = 0
            self._tries += 1
            if searching or len(reckoning.obstacles) > _FEW_OBSTACLES:
                return self._lose()
            if self._tries > _MAX_TRIES:
                self.losses = _MAX_LOSSES - 1  # it may well be shut in, so one new map is enough
                return self._lose()
            reckoning.reopen_obstacles()
        # With no beacon to follow, only a rising battery shows the dock.
        probe = searching and percept.beacon == ABSENT and reckoning.moved and reckoning.first_visit
        return WAIT if probe and self.gauge.believed else CARRY_ON

    def _lose(self) -> int:
        self._forget()
        self.losses += 1
        self._all_losses += 1
        return START_AFRESH if self.losses <= _MAX_LOSSES else GIVE_UP
