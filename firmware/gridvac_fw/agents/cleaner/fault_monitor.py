"""Decides whether the map can still be trusted, and when the robot is lost.

Three signs suggest that the robot is not where its map says. Each has an innocent cause too:

    sign                                        innocent cause
    a bump on a cell that the map calls floor   an obstacle has been put there
    the beacon's distance denies the map        the beacon is faulty
    no charge where the map has the dock        a power cut

So one sign, seen once, is not enough. A beacon that has not proved sound, or a bump with no beacon
to ask, only recalls the robot to the dock, where a charge proves the map right. It is lost when:

    1. It has bumped on known floor, and the beacon denies the map.
    2. It has bumped on MAX_OBSTACLES cells of known floor, which is too many to be obstacles.
    3. It gets no charge on the map's dock, and a second sign, or the beacon's mean, agrees.
    4. It does get a charge, but a beacon that is right here had denied the map on the way.
    5. No way home can be planned, again and again (`_judge_blocked_way`).
    6. It is looking for the dock on a new map, and its moves lead nowhere (`ProgressCheck`).
    7. It has stood and listened, and a beacon that proves sound denies the map (`ListeningCheck`).

A lost robot drops its map and relocalises: it looks for the dock, and then cleans again. After
the fourth loss of a run it only parks. It may start three new maps between two charges, or one if
it seems shut in, and then it gives up.

All of this needs exact localisation. Without it, hypotheses.py weighs the bumps and the beacon,
the robot is never declared lost, and only the battery, the dock's power and standing still are
checked here.
"""

from gridvac_fw.agent import ABSENT, IDLE, LAST_MOVE, Briefing, Percept
from gridvac_fw.agents.cleaner.battery_filter import BatteryFilter
from gridvac_fw.agents.cleaner.dock_search import DockSearch
from gridvac_fw.agents.cleaner.fault_checks import BeaconCheck, ChargeCheck, ProgressCheck
from gridvac_fw.mapping.dead_reckoning import MAX_OBSTACLES, DeadReckoning
from gridvac_fw.mapping.probability import distance_tenths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.agents.cleaner.listening_check import ListeningCheck

# The verdicts. Each holds for one step.
CARRY_ON = 0
WAIT = 1
HEAD_HOME = 2  # take one step towards the dock; the work goes on if the reason passes
RETRY_OBSTACLES = 3  # treat them as floor again, as they may have gone, and carry on
DROP_MAP = 4  # the robot is lost
GIVE_UP = 5

# These five are judgements, which benchmarks/faults.py checks. A failed plan takes one step, so
# the first two make it wait about 200 steps for a blocked way, as it does for the dock's power.
_FAILED_PLANS_PER_RETRY = 40
_MAX_RETRIES = 5
_PLAUSIBLE_OBSTACLES = 2  # if more than these block the way home, a wrong position is likelier
_NEW_MAPS_PER_CHARGE = 3
_LOSSES_BEFORE_LAST_TRIP = 4
_MIN_STEPS_LEFT_TO_LISTEN = 400  # a judgement too: listening then takes under a tenth of them


class FaultMonitor:
    """It reads the other parts, and changes none of them."""

    def __init__(self, briefing: Briefing, exact: bool, battery: BatteryFilter) -> None:
        self._briefing = briefing
        self._exact = exact
        self._battery = battery
        self._beacon = BeaconCheck(briefing)
        self._charge = ChargeCheck(briefing)
        self._progress = ProgressCheck(briefing)
        self._new_maps_left = _NEW_MAPS_PER_CHARGE
        self._losses_in_run = 0
        self._obstacles = 0  # at the last step
        self._reset()

    def _reset(self) -> None:
        """Forgets the evidence, when the map has been proved right or dropped."""
        self.wants_dock = False  # the robot should go to the dock before any more work
        self._explained_obstacles = 0  # those met before a charge last proved the map right
        self._retries = 0
        self._listening: ListeningCheck | None = None
        # Only noise shows that a beacon is not stuck, and standing must cost nothing.
        self._may_listen = self._briefing.beacon_sigma_tenths > 0 and not self._briefing.idle_cost
        self._beacon.reset()
        self._charge.reset()
        self._progress.reset()

    def ignores_beacon(self) -> bool:
        return self._exact and not self._beacon.works

    def is_relocalising(self, reckoning: DeadReckoning) -> bool:
        """Whether it has dropped a map, and has not found the dock since."""
        return self._new_maps_left < _NEW_MAPS_PER_CHARGE and not reckoning.dock

    def is_lost_too_often(self) -> bool:
        """Whether yet another map is unlikely to be finished."""
        return self._losses_in_run >= _LOSSES_BEFORE_LAST_TRIP

    def may_stop_here(self, percept: Percept) -> bool:
        """Asked on the map's dock. An error of a cell or two shows only by the lack of a charge."""
        can_prove = self._exact and self._battery.can_show_charge() and percept.beacon != ABSENT
        return self._battery.rose or not can_prove or percept.steps_left <= 1

    def judge(
        self,
        reckoning: DeadReckoning,
        dock_search: DockSearch | None,
        action: int,
        percept: Percept,
    ) -> int:
        """The verdict, once the other parts have taken in the percept that followed `action`."""
        denied = self._exact and self._beacon.denies_map(reckoning, percept.beacon)
        obstacles = len(reckoning.obstacles)
        met_obstacle = obstacles > self._explained_obstacles  # since the last charge
        if (met_obstacle and denied) or obstacles >= MAX_OBSTACLES:
            return self._declare_lost()  # rules 1 and 2
        if dock_search is None:
            return CARRY_ON
        if not dock_search.docked:
            if self._listening or self._starts_listening(reckoning, action, percept):
                return self._judge_listening(percept.beacon)
            suspect = denied or (met_obstacle and percept.beacon == ABSENT)
            if self._battery.sagged or (suspect and self._battery.can_show_charge()):
                self.wants_dock = True
            return self._judge_off_dock(reckoning, dock_search, action, percept)
        self.wants_dock = False
        if self._battery.rose:
            return self._judge_charge(obstacles, denied, percept.beacon)
        return self._judge_no_charge(action, met_obstacle, percept.beacon)

    def _starts_listening(self, reckoning: DeadReckoning, action: int, percept: Percept) -> bool:
        """At the first sign, before a move in the wrong direction has cost any energy."""
        dock, obstacles_before = reckoning.dock, self._obstacles
        self._obstacles = len(reckoning.obstacles)
        if not (self._beacon.is_suspicious() or self._obstacles > obstacles_before):
            return False
        if not (dock and self._exact and self._may_listen and action <= LAST_MOVE):
            return False
        if percept.beacon == ABSENT or percept.steps_left < _MIN_STEPS_LEFT_TO_LISTEN:
            return False
        from gridvac_fw.agents.cleaner import listening_check  # its code takes heap, so only here

        distance = distance_tenths(reckoning.x - dock[0], reckoning.y - dock[1])
        self._listening = listening_check.ListeningCheck(self._briefing, distance)
        return True

    def _judge_listening(self, beacon: int) -> int:
        check = self._listening
        if check and check.add(beacon):
            self._listening, self._may_listen = None, check.is_beacon_sound()
            if self._may_listen and check.denies_map():
                return self._declare_lost()  # rule 7
        return WAIT

    def _judge_charge(self, obstacles: int, denied: bool, beacon: int) -> int:
        """This is the dock, so either the map is right or the robot came back by luck."""
        self._new_maps_left = _NEW_MAPS_PER_CHARGE
        if denied:
            if self._beacon.was_right(beacon):
                return self._declare_lost()  # rule 4
            self._beacon.works = False
        self._reset()
        self._explained_obstacles = obstacles
        return CARRY_ON

    def _judge_no_charge(self, action: int, met_obstacle: bool, beacon: int) -> int:
        """The map calls this the dock, and the battery has not risen."""
        can_show_charge = self._battery.can_show_charge()
        if action == IDLE and not self._battery.is_full():
            self._charge.note_no_charge(beacon)
            second_sign = self._beacon.is_alarmed() or (met_obstacle and beacon == ABSENT)
            if self._exact and can_show_charge and self._charge.is_wrong_cell(second_sign):
                return self._declare_lost()  # rule 3
            if self._charge.has_waited_enough():
                return GIVE_UP
        suspect = met_obstacle or self._beacon.is_suspicious()
        return WAIT if suspect and can_show_charge else CARRY_ON  # a charge will settle it

    def _judge_off_dock(
        self, reckoning: DeadReckoning, dock_search: DockSearch, action: int, percept: Percept
    ) -> int:
        battery = self._battery
        if dock_search.is_dock_silent() and reckoning.is_on_dock():
            # No charge and no beacon, where the map has the dock: most likely a power cut.
            self._charge.note_no_charge(ABSENT)
            return GIVE_UP if self._charge.has_waited_enough() else WAIT
        self._charge.reset()
        if battery.may_have_sagged and reckoning.dock:
            return HEAD_HOME

        # It may be giving way, or listening for a dock that a full battery cannot show.
        may_stand = self._briefing.robots > 1 or battery.is_full()
        if self._progress.is_stalled(reckoning.moved or may_stand):
            return GIVE_UP
        relocalising = self.is_relocalising(reckoning)
        if relocalising and self._progress.is_aimless(action, reckoning.moved, percept):
            return self._declare_lost()  # rule 6
        is_blocked = dock_search.failed_plans >= _FAILED_PLANS_PER_RETRY
        if is_blocked and (relocalising or reckoning.obstacles):
            return self._judge_blocked_way(relocalising, len(reckoning.obstacles))

        # With no beacon to follow, only a charge shows the dock, so it tries each new cell.
        on_new_cell = reckoning.moved and reckoning.first_visit
        tries_cell = relocalising and on_new_cell and percept.beacon == ABSENT and battery.believed
        return WAIT if tries_cell else CARRY_ON

    def _judge_blocked_way(self, relocalising: bool, obstacles: int) -> int:
        """Rule 5. An obstacle or two may go away, so it first tries them again a few times."""
        if relocalising or obstacles > _PLAUSIBLE_OBSTACLES:
            return self._declare_lost()
        self._retries += 1
        if self._retries <= _MAX_RETRIES:
            return RETRY_OBSTACLES
        self._new_maps_left = 1  # it may be shut in, and then more would not help
        return self._declare_lost()

    def _declare_lost(self) -> int:
        self._reset()
        self._new_maps_left -= 1
        self._losses_in_run += 1
        return DROP_MAP if self._new_maps_left >= 0 else GIVE_UP
