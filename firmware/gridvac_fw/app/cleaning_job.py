"""Cleaning, and getting back to the dock whatever became of the agent."""

from gridvac_fw.agent import STOP, SUCK, Agent, Briefing, Percept, checked_action
from gridvac_fw.agents import agent_class
from gridvac_fw.app.log import Log, record_of
from gridvac_fw.drive.body import Body
from gridvac_fw.drive.motion import Motion
from gridvac_fw.drive.supervisor import Halt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gridvac_fw.devices.interfaces import BoardConfig
    from gridvac_fw.drive.motion import Ticks

_OFFSET_MS = 3000
_MAX_SEARCHES = 8
_DEAF_MOVES = 3  # after a failed docking, so that the next try starts elsewhere


class Mission:
    def __init__(self, motion: Motion, board: "BoardConfig", log: Log) -> None:
        self._motion, self._board, self._log = motion, board, log
        self.body: Body | None = None
        self.state = "starting"
        self.steps = 0
        self.recalled = False

    def clean(
        self,
        name: str,
        make: "Callable[[Briefing], Agent]",
        seed: int,
        options: dict[str, int],
        steps: int,
    ) -> "Ticks[None]":
        body = yield from self._start()
        self.state = "charging"
        yield from body.charge_to_start()
        briefing, percept, pose = body.briefing(), Percept(), self._motion.pose
        briefing.seed, briefing.options = seed, options
        self._motion.platform.pause()
        self._log.begin(name, briefing, steps)
        agent = make(briefing)
        for step in range(steps):
            self.state, self.steps = "charging" if body.docked and step else "cleaning", step
            if self._log.is_due():
                yield from self._motion.rest()
                self._motion.platform.pause()
                self._log.flush()
            body.sense(percept)
            percept.steps_left = steps - step
            record = record_of(percept)
            action = self._ask(agent, percept)
            self._log.add(record, action, pose.x, pose.y)
            if action == STOP or getattr(agent, "is_lost", False):
                break
            yield from body.perform(action)
            if self.recalled or body.missed_dock or _is_spent(body):
                break
        del agent  # the search may need its heap
        yield from self.go_home()

    def go_home(self) -> "Ticks[None]":
        """By the body's own trail. If the dock is not there, it explores until it hears it."""
        body = self.body or (yield from self._start())
        body.cleans, self.state = False, "docking"
        if body.docked:
            return
        goal = (0, 0) if body.knows_dock else body.heard_at
        if goal and not body.missed_dock:
            arrived = yield from body.travel(goal)
            if arrived and (yield from body.dock(body.knows_dock)):
                return
        self.state = "lost"
        for _ in range(_MAX_SEARCHES):
            body.forget_place()
            if not (yield from self._explore_until_heard(body)):
                break
            if (yield from body.dock(False)):
                return
        raise Halt("the robot is lost and cannot find its dock; check the dock's power")

    def _start(self) -> "Ticks[Body]":
        self._motion.pose.forget_offset()
        yield from self._motion.wait(_OFFSET_MS)
        self.body = Body(self._motion, self._board)
        return self.body

    def _ask(self, agent: Agent, percept: Percept) -> int:
        self._motion.platform.pause()
        return checked_action(agent.act(percept))

    def _explore_until_heard(self, body: Body) -> "Ticks[bool]":
        briefing, percept = Briefing(), Percept()
        briefing.dirt_sensor, percept.steps_left = "none", 1 << 20
        briefing.dirt_rate_permille = 0
        self._motion.platform.pause()
        explorer, moves = agent_class("cleaner")(briefing), 0
        while moves < _DEAF_MOVES or not self._motion.platform.heard:
            action = self._ask(explorer, percept)
            if action == STOP:
                return False
            percept.blocked = False
            if action < SUCK:
                yield from body.perform(action)
                percept.blocked = body.blocked
                moves += 1
            else:
                yield
        return True


def _is_spent(body: Body) -> bool:
    """An agent that knows its dock plans its own way back, but may plan it wrong."""
    if not body.knows_dock:
        return body.energy.is_low()
    on_the_porch = (body.cells.x, body.cells.y) == (0, 0)
    return not (on_the_porch or (body.energy.level and body.energy.measured()))
