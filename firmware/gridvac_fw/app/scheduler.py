"""The firmware's one scheduler. It is cooperative, and the control tick has priority.

Background tasks, such as the console, get the time between two ticks. A task is called with the
milliseconds that it may wait for input, and must then do one short piece of work and return.
"""

import gc
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from gridvac_fw.app.program import Robot

_AFTER_ERROR_MS = 250  # so that a fault in every tick does not flood the console
# A tick allocates up to 2 KB, so a collection after this many leaves most of a Pico's free heap
# for the next drive.
_TICKS_PER_COLLECTION = 20
_MAX_TIMED_TICKS = 1 << 14  # keeps the sum of their microseconds a small integer


class Scheduler:
    def __init__(self, robot: "Robot", tasks: "Sequence[Callable[[int], object]]") -> None:
        self._robot = robot
        self._tasks = tasks
        self._ticks_since_collection = 0
        self._timed_ticks = 0
        self._timed_us = 0

    def run_once(self) -> None:
        """One tick, and the time until the next."""
        started_ms = time.ticks_ms()
        due_ms = time.ticks_add(started_ms, self._tick())
        is_driving = self._robot.is_driving()
        if not is_driving:
            self._collect_at_rest()
        # Each task gets one turn however late it is, or nobody could stop an overloaded robot.
        for task in self._tasks:
            task(0)
        while (left_ms := time.ticks_diff(due_ms, time.ticks_ms())) > 0:
            if is_driving:  # work that began now could make the next tick late
                time.sleep_ms(left_ms)
            else:
                for task in self._tasks:
                    task(left_ms // len(self._tasks))

    def _tick(self) -> int:
        """Returns the milliseconds from its start to the next tick."""
        robot = self._robot
        was_driving = robot.is_driving()
        started_us = time.ticks_us()
        try:
            period_ms = robot.tick()
        except Exception as error:  # the motors are off, and the status has the reason
            sys.print_exception(error)
            return _AFTER_ERROR_MS
        if was_driving:
            self._note_tick(time.ticks_diff(time.ticks_us(), started_us))
        return period_ms

    def _note_tick(self, duration_us: int) -> None:
        if self._timed_ticks == _MAX_TIMED_TICKS:
            self._timed_ticks //= 2
            self._timed_us //= 2
        self._timed_ticks += 1
        self._timed_us += duration_us
        self._robot.tick_us_mean = self._timed_us // self._timed_ticks
        self._ticks_since_collection += 1

    def _collect_at_rest(self) -> None:
        """Collects garbage while that delays nothing, so that it is seldom needed in a drive."""
        robot = self._robot
        if self._ticks_since_collection >= _TICKS_PER_COLLECTION and robot.supervisor.pose.still_ms:
            self._ticks_since_collection = 0
            gc.collect()
            robot.heap_bytes = max(robot.heap_bytes or 0, gc.mem_alloc())
