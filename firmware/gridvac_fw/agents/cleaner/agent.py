from gridvac_fw.agent import ABSENT, IDLE, STOP, SUCK, Agent, Belief, Briefing, Percept
from gridvac_fw.agents.cleaner.dirt_estimate import DirtEstimate
from gridvac_fw.agents.cleaner.dock_search import DockSearch
from gridvac_fw.agents.cleaner.fault_monitor import (
    CARRY_ON,
    GIVE_UP,
    HEAD_HOME,
    START_AFRESH,
    FaultMonitor,
)
from gridvac_fw.agents.cleaner.next_cell import best_cell, best_cell_in_a_hurry
from gridvac_fw.agents.cleaner.return_budget import ReturnBudget
from gridvac_fw.dice import Dice
from gridvac_fw.mapping.dead_reckoning import DeadReckoning
from gridvac_fw.mapping.grid import DIRT, DIRT_LEFT, OPEN, UNKNOWN, VISITED, WALL, Grid
from gridvac_fw.mapping.search import Route, route_to_work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.agents.cleaner.hypotheses import Hypotheses

_CLEANING = 0
_RETURNING = 1
_CHARGING = 2
_MODE_NAMES = ("cleaning", "returning", "charging")
_HURRY_CHARGES = 4  # with fewer steps left than this many charges give moves
_RECHECK_STEPS = 60  # among other robots, it believes its walls after this long with no news
_SPARE_HEAP_BYTES = 2048  # given up to plan the way home when the heap is full
_MAX_MEMORY_ERRORS = 8
_PATIENCE_STEPS = 200  # with a robot that stays in the way


class Cleaner(Agent):
    """Maps and cleans all the floor that its battery allows, recharging as needed, then parks."""

    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self._reckoning = DeadReckoning(briefing)
        self._exact = exact = briefing.position_sensor or not briefing.missed_wall_permille
        self._tracks: Hypotheses | None = None
        if not exact:
            from gridvac_fw.agents.cleaner import hypotheses  # its code takes heap

            self._tracks = hypotheses.Hypotheses(briefing)
        self._dirt = DirtEstimate(briefing)
        self._homing = ReturnBudget(briefing, exact)
        self._docking = DockSearch(briefing, exact) if briefing.has_dock else None
        self._doubts = FaultMonitor(briefing, exact)
        self._dice = Dice(briefing.seed)
        self._spare_heap: bytearray | None = bytearray(_SPARE_HEAP_BYTES)
        self._knows_size = briefing.width != ABSENT
        self._memory_errors = 0
        charge_moves = briefing.battery_capacity // max(briefing.move_cost, 1)
        self._hurry_steps = _HURRY_CHARGES * charge_moves
        self._mode = _CLEANING
        self._finished = False
        self._rechecked = False
        self._reopened = 0  # obstacles that it has been back to
        self._held_up_steps = 0
        self._last_progress = 0  # the steps that were left when it last found new floor
        self._route: Route | None = None
        self._action = IDLE
        self._heading = self._battery = self._steps_left = 0

    def act(self, percept: Percept) -> int:
        try:
            self._doubts.screen(self._action, percept)
            self._perceive(percept)
            verdict = self._doubts.judge(self._reckoning, self._docking, self._action, percept)
            if verdict == CARRY_ON:
                self._action = self._decide(percept)
            elif verdict == HEAD_HOME and self._docking:
                self._route = None
                self._action = self._docking.next_action(self._reckoning, percept)
                self._docking.forget_route()
            else:
                self._action = STOP if verdict == GIVE_UP else IDLE
            if verdict == START_AFRESH:
                self._start_afresh()
        except MemoryError:
            self._action = self._give_up_exploring()
        return self._action

    def offer_belief(self) -> Belief:
        reckoning, docking, mode = self._reckoning, self._docking, _MODE_NAMES[self._mode]
        if self._action == STOP:
            mode = "finished"
        elif docking and docking.is_searching():
            mode = "looking for the dock"
        elif self._doubts.losses and not reckoning.dock:
            mode = "lost"
        return reckoning.belief(mode)

    def _start_afresh(self) -> None:
        self.is_lost = True
        self._reckoning = DeadReckoning(self.briefing)
        self._reckoning.assume_lost()
        self._homing = ReturnBudget(self.briefing, self._exact)
        if self._docking:
            self._docking = DockSearch(self.briefing, self._exact)
            self._docking.docked = False
        self._dirt.enter(True, 0)
        self._finished, self._reopened = self._doubts.is_worn_out(), 0
        self._set_mode(_CLEANING)

    def _give_up_exploring(self) -> int:
        """Free all that the way home can do without. Stop if even that is not enough."""
        self._spare_heap = self._route = None
        self._reckoning.grid.wipe_marks()
        self.out_of_memory = self._reckoning.map_is_full = True
        if self._tracks:
            self._tracks.leader.map_is_full = True
            self._tracks.keep_only_the_leader()
        self._memory_errors += 1
        return IDLE if self._memory_errors < _MAX_MEMORY_ERRORS else STOP

    def _perceive(self, percept: Percept) -> None:
        action, tracks, dirt, docking = self._action, self._tracks, self._dirt, self._docking
        self._battery, self._steps_left = percept.battery, percept.steps_left
        if tracks:
            tracks.update(action, percept)
        else:
            self._reckoning.update(action, percept)
        if docking and docking.update(self._reckoning, action, percept):
            (tracks or self._reckoning).note_dock()
        revised = False
        if tracks:
            revised, self._reckoning = tracks.leader is not self._reckoning, tracks.leader
        reckoning = self._reckoning
        if tracks and action < SUCK and tracks.may_be_somewhere_new():
            dirt.enter(True, 0)
        elif reckoning.moved:
            dirt.enter(reckoning.first_visit, reckoning.grid.cells[reckoning.here])
        elif action == SUCK:
            dirt.remove_unit()
        dirt.observe(percept.dirt)
        if tracks:
            tracks.note_dirt(dirt.summary())
        else:
            reckoning.note_dirt(dirt.summary())
        if reckoning.moved:
            self._heading = action
        if reckoning.moved and reckoning.first_visit:
            self._held_up_steps, self._last_progress = 0, percept.steps_left
        self._last_progress = max(self._last_progress, percept.steps_left)
        self._homing.update(reckoning, revised)
        route = self._route
        if revised or (action < SUCK and not reckoning.moved):
            self._route = None
            if docking:
                docking.forget_route()
        elif route and (not route.length or reckoning.is_wall(route.peek())):
            self._route = None

    def _decide(self, percept: Percept) -> int:
        docking, out_of_work = self._docking, False
        if self._doubts.recalled and self._reckoning.dock:
            self._set_mode(_RETURNING)
        elif self._mode == _CHARGING:
            if not self._charged(percept):
                return IDLE
            self._set_mode(_CLEANING)
        elif self._mode == _RETURNING and docking and self._retries_work(docking):
            self._set_mode(_CLEANING)
            docking.forget_route()
        if self._mode == _CLEANING:
            # A dock that it has never stood on comes first, while there is battery to search.
            if self._reckoning.dock or not docking or percept.beacon == ABSENT:
                action = self._clean(percept)
                if action != STOP or not self._reckoning.dock:
                    return action
                out_of_work = True
            self._set_mode(_RETURNING)
            if out_of_work and docking and self._may_pause(docking):
                return IDLE  # this step has searched enough; the way home is the next one's work
        if docking is None:
            return STOP
        if docking.docked:
            if self._finished or (out_of_work and self._charged(percept)):
                return STOP if self._doubts.may_stop_here(percept) else IDLE
            self._set_mode(_CHARGING)
            return IDLE
        if ABSENT < percept.battery < self.briefing.move_cost and self._action == IDLE:
            return STOP
        action = docking.next_action(self._reckoning, percept)
        if action < SUCK and ABSENT < percept.battery < self.briefing.move_cost:
            return IDLE  # a move would not happen, and this may yet be the dock
        return (
            self._give_way(percept)
            if action == IDLE and self._reckoning.robots_in_the_way
            else action
        )

    def _retries_work(self, docking: DockSearch) -> bool:
        """In a hurry, each short cut found on the way home pays for more cells."""
        return self._in_a_hurry() and not (self._finished or self._tracks or docking.docked)

    def _may_pause(self, docking: DockSearch) -> bool:
        # Out of a hurry, the time left is more than any way home that the battery could cover.
        briefing = self.briefing
        free = not briefing.idle_cost and briefing.move_cost > 0 and self._battery != ABSENT
        return free and not (docking.docked or self._in_a_hurry())

    def _in_a_hurry(self) -> bool:
        return bool(self._reckoning.dock) and self._steps_left < self._hurry_steps

    def _set_mode(self, mode: int) -> None:
        self._mode, self._route = mode, None
        if self._tracks:
            self._tracks.seeking_work = mode == _CLEANING

    def _clean(self, percept: Percept) -> int:
        """The next piece of work, or STOP when none is left that it can afford."""
        reckoning = self._reckoning
        if reckoning.map_is_full:
            self.out_of_memory = self._finished = True
            self._spare_heap = None
            return STOP
        dirty = reckoning.grid.cells[reckoning.here] & DIRT_LEFT
        if dirty and self._affords(percept, None, 1):
            self._route = None  # what it could afford has changed
            return SUCK
        if self._route:
            return self._route.pop()
        route = self._route_to_work()
        if route:
            self._route = self._affordable(percept, route)
            return self._route.pop() if self._route else STOP
        if dirty:
            return STOP
        if self._reckoning.robots_in_the_way and self._held_up_steps < _PATIENCE_STEPS:
            return self._give_way(percept) if self._affords(percept, None, 1) else STOP
        if self._go_round_again():
            return IDLE if self._homing.allows_waiting(self._reckoning, percept) else STOP
        self._finished = True
        return STOP

    def _route_to_work(self) -> Route | None:
        reckoning, tracks = self._reckoning, self._tracks
        # With all four walls known, the search's own choice is enough.
        choose = None if self._knows_size and not self._in_a_hurry() else self._choose
        route = route_to_work(reckoning.grid, reckoning.here, choose, self._heading)
        while route is None and tracks and tracks.follow_another():
            self._reckoning = reckoning = tracks.leader
            route = route_to_work(reckoning.grid, reckoning.here, choose, self._heading)
        if tracks:
            self._reckoning = tracks.leader
        return route

    def _choose(self, grid: Grid, entries: list[int], heading: int) -> int:
        briefing, dock = self.briefing, self._reckoning.dock
        if dock and self._in_a_hurry():
            moves = min(self._battery // max(briefing.move_cost, 1), self._steps_left)
            return best_cell_in_a_hurry(grid, entries, dock, moves)
        return best_cell(grid, entries, heading)

    def _affordable(self, percept: Percept, route: Route | None) -> Route | None:
        grid, docking = self._reckoning.grid, self._docking
        while route:
            end = grid.cell(route.x, route.y)
            sucks = 1 if grid.cells[end] & DIRT_LEFT else 0
            if self._affords(percept, route, sucks):
                break
            if not (sucks and docking and docking.docked and self._charged(percept)):
                return None
            # No charge will ever cover this dirt, and it must not hide the work beyond it.
            grid.cells[end] &= ~DIRT
            route = route_to_work(grid, self._reckoning.here)
        return route

    def _affords(self, percept: Percept, trip: Route | None, sucks: int) -> bool:
        return self._homing.allows(self._reckoning, percept, trip, sucks)

    def _go_round_again(self) -> bool:
        """With no work on the map, forget whatever there is reason to doubt."""
        briefing, grid, tracks = self.briefing, self._reckoning.grid, self._tracks
        endless = briefing.until == "clean" or briefing.dirt_regrows
        # A second pass far from a dock would risk more than it gains.
        lost = tracks and tracks.leader.contradicted and not self._docking
        early = self._last_progress - self._steps_left < _RECHECK_STEPS
        if len(self._reckoning.obstacles) > self._reopened:  # there may be work behind one
            self._reopened = len(self._reckoning.obstacles)
            self._reckoning.reopen_obstacles()
        elif briefing.robots > 1 and (early or not self._rechecked):  # a wall may have been a robot
            grid.replace(WALL, UNKNOWN)
            self._rechecked = True
        elif endless or (lost and not self._rechecked):
            grid.replace(VISITED, OPEN)
            if tracks or self._reckoning.obstacles:
                grid.replace(WALL, UNKNOWN)
            if endless:
                self._dirt.doubt()
            self._rechecked, self._held_up_steps = not endless, 0
        else:
            return False
        if tracks:
            tracks.keep_only_the_leader()
        return True

    def _give_way(self, percept: Percept) -> int:
        """Wait or step aside at random, so that two robots never mirror each other for long."""
        self._held_up_steps += 1
        move = self._dice.roll(SUCK + 1)
        if move == SUCK or self._reckoning.is_wall(move) or self._held_up_steps > _PATIENCE_STEPS:
            return IDLE
        return IDLE if ABSENT < percept.battery < self.briefing.move_cost else move

    def _charged(self, percept: Percept) -> bool:
        """Full, or holding all that it has the time to spend."""
        battery, briefing = percept.battery, self.briefing
        if battery == ABSENT or battery >= briefing.battery_capacity:
            return True
        return battery // max(briefing.move_cost, briefing.suck_cost, 1) >= percept.steps_left
