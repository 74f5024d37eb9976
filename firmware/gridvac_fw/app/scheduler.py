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
# A tick allocates about 1.5 KB on a Pico. The rest allows for the agent and the console.
_BYTES_PER_TICK = 2500
_MIN_TICKS_PER_COLLECTION = 10  # even with a heap that is nearly full
_MAX_TIMED_TICKS = 1 << 14  # keeps the sum of their microseconds a small integer


class Scheduler:
    def __init__(self, robot: "Robot", tasks: "Sequence[Callable[[int], object]]") -> None:
        self._robot = robot
        self._tasks = tasks
        self._ticks_since_collection = 0
        self._ticks_per_heap = 0  # that the free heap is sure to last for
        self._timed_ticks = 0
        self._timed_us = 0

    def run_once(self) -> None:
        """One tick, and the time until the next."""
        started_ms = time.ticks_ms()
        due_ms = time.ticks_add(started_ms, self._tick())
        is_driving = self._robot.is_driving()
        # However late it is, each task gets a turn, or nobody could stop an overloaded robot.
        if not self._collect_if_due(is_driving):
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

    def _collect_if_due(self, is_driving: bool) -> bool:
        """Collects garbage before the heap is full, and says whether it did.

        A collection takes a Pico longer than a tick's period. Straight after a tick it fills time
        that was spare, while within one it would come between a bump and the stop of the wheels.
        """
        robot = self._robot
        self._ticks_since_collection += 1
        is_at_rest = not is_driving and robot.supervisor.pose.still_ms > 0
        due_ticks = self._ticks_per_heap // 2 if is_at_rest else self._ticks_per_heap
        if self._ticks_since_collection < max(due_ticks, _MIN_TICKS_PER_COLLECTION):
            return False
        self._ticks_since_collection = 0
        gc.collect()
        if not is_driving:  # each of these goes over the whole heap
            robot.heap_bytes = max(robot.heap_bytes or 0, gc.mem_alloc())
            self._ticks_per_heap = gc.mem_free() // _BYTES_PER_TICK
        return True
