"""The robot's program: it runs one job at a time, and the motors run only during a job.

A job is a coroutine that each control tick resumes once. A host's command or the button starts it.
It ends by itself, at a command or the button, or at a fault, and `Robot.stop` follows every end.
"""

import binascii
import gc

from gridvac_fw.agent import Agent, Briefing
from gridvac_fw.agents import agent_class
from gridvac_fw.app.borrowing import borrowed, forget
from gridvac_fw.app.cleaning_job import CleaningJob
from gridvac_fw.app.job_marker import JobMarker
from gridvac_fw.app.log import LOG_FILE, Log
from gridvac_fw.app.store import NETWORK_FILE, PROGRESS_FILE, Store
from gridvac_fw.devices.base import Base
from gridvac_fw.drive.motion import Motion
from gridvac_fw.drive.odometry import TICK_MS
from gridvac_fw.drive.supervisor import JobAborted, Supervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gridvac_fw.devices.interfaces import BoardConfig, Chip
    from gridvac_fw.drive.motion import Ticks

_PARKED_TICK_MS = 60  # nothing moves, so a tick need only be quick enough to catch the button
_PARKED_AFTER_MS = 1000  # of standing on the dock
_TICKS_MASK = (1 << 30) - 1  # the chip's clock wraps
_FILE_CHUNK_BYTES = 768  # 1 KB in base64
_HOLD_MS = 3000  # of the button, to send the robot home
_HANDLED_RAD_S = 0.2  # a robot that turns so fast with its wheels at rest is in someone's hands
_BUTTON_LOCK_MS = 10_000  # after a host's request, the button starts nothing for this long
BUTTON_MESSAGE = "the button was pressed"


def _new_agent(name: str, briefing: Briefing) -> Agent:
    # Code that is loaded among garbage ends up scattered, and leaves no large gap in the heap.
    gc.collect()
    if ":" not in name:
        return agent_class(name, briefing.on_wheels)(briefing)
    from gridvac_fw.own_agent import load

    make = load(name, briefing)
    if isinstance(make, type):  # a class needs the loader no more, and may need all the heap
        del load
        forget("gridvac_fw.own_agent")
    return make(briefing)  # type: ignore[no-any-return]


def _raise_at_the_next_tick() -> "Ticks[None]":
    raise RuntimeError("a crash event")
    yield


class Robot:
    def __init__(
        self,
        chip: "Chip",
        board: "BoardConfig",
        base: Base,
        new_agent: "Callable[[str, Briefing], Agent]" = _new_agent,
    ) -> None:
        from gridvac_fw.devices.factory import open_gyro  # here, so that main.py can forget it

        self._chip, self.board = chip, board
        self._new_agent = new_agent
        self._log, self.store = Log(chip), Store(chip)
        self.has_progress = self.store.has(PROGRESS_FILE)
        self._notice = ""  # of the last clean
        calibration = borrowed("calibration")
        self._marker = JobMarker(chip)
        self.message = self._marker.message_at_boot  # why the last job ended early
        try:
            self.measures: dict[str, float] | None = calibration.load(chip, board)
        except ValueError:
            self.measures = None
            self.message = calibration.DAMAGED
        max_run_ms = int(60_000 * board["battery"].get("max_run_minutes", 0))
        pose = calibration.new_pose(self.measures, board)
        self.supervisor = Supervisor(
            base, open_gyro(chip, board), pose, chip.watchdog(), max_run_ms
        )
        self.led = None
        if "led" in board["pins"]:
            from gridvac_fw.app.status_led import StatusLed

            self.led = StatusLed(chip.output(board["pins"]["led"], 0))
        self._job: Ticks[None] | None = None
        self.cleaning: CleaningJob | None = None  # None during a diagnostic job too
        self._last_tick_ms = -1  # before the first
        self._button_lock_ms = 0
        self.is_on_bench = False  # a host is testing it, so the network may not set it moving
        self.network: Any = None  # net/service.py's, which is loaded only where one is set up
        self.is_network_new = self.store.has(NETWORK_FILE)
        self._pressed_ms = _HOLD_MS  # a button that is held at boot starts nothing
        self._is_followed = False
        # The scheduler measures these, from boot on.
        self.tick_us_mean: int | None = None  # of the ticks that began with the wheels driven
        self.heap_bytes: int | None = None  # the most in use after a collection

    @property
    def state(self) -> str:
        if self._job is None:
            return "stopped" if self.message else "paused" if self.has_progress else "idle"
        return self.cleaning.state if self.cleaning else "testing"

    def tick(self) -> int:
        """Returns the milliseconds until the next tick. Any exception leaves the motors off."""
        try:
            self._advance()
        except BaseException as error:
            self.stop("the firmware failed")  # first, as the heap may have no room for the reason
            self.message = f"{type(error).__name__}: {error}"
            raise
        is_charging = self.state == "charging" and self.supervisor.pose.still_ms > _PARKED_AFTER_MS
        is_left_alone = not self._job and not self._button_lock_ms
        return _PARKED_TICK_MS if is_charging or is_left_alone else TICK_MS

    def stop(self, message: str = "", ending: str = "stopped") -> None:
        """Ends any job. It works on a full heap, as it stops the motors before it allocates.

        With no message, the history has `ending` as the reason.
        """
        was_busy, cleaning = self.is_busy(), self.cleaning
        self._job = self.cleaning = None
        self.supervisor.end_job()
        if was_busy or message:
            self.message = message
            self._log.flush()
        if was_busy:
            self._marker.end_job()
        if cleaning:
            self._notice = cleaning.notice
            try:
                cleaning.end(message or ending)
            except (OSError, MemoryError):
                self._notice = "its flash or its memory is full, so the clean was not stored"
            self.has_progress = self.store.has(PROGRESS_FILE)

    def new_motion(self) -> Motion:
        return Motion(self.supervisor, self.board["body"]["speed_mm_s"])

    def start(self, job: "Ticks[None]", uses_gyro: bool, trusts_encoders: bool) -> None:
        self._job = job
        self.message = self._notice = ""
        self._marker.begin_job()
        self.supervisor.begin_job(uses_gyro, trusts_encoders)

    def start_cleaning(self, request: "dict[str, Any]") -> None:
        """The request is to clean, to resume or to dock."""
        job = CleaningJob(self.new_motion(), self.board, self._log, self.store, request)
        if not job.request.get("resumed"):
            self.supervisor.pose.turn_trim = 1  # a clean measures its own
        self.cleaning = job
        ticks = job.dock() if request["do"] == "dock" else job.clean(self._new_agent)
        self.start(ticks, job.request.get("gyro", True), True)

    def is_busy(self) -> bool:
        return self._job is not None

    def is_driving(self) -> bool:
        return self._job is not None and self.supervisor.is_driving()

    def take_step_report(self) -> bytes:
        """After the `follow` command, it gives each new step once. Otherwise it gives nothing."""
        report, self._log.last_report = self._log.last_report, b""
        return report if self._is_followed else b""

    def note_host(self, is_testing: bool = False) -> None:
        """A host may be asking someone to press the button, which must not start a run."""
        self._button_lock_ms = _BUTTON_LOCK_MS
        self.is_on_bench |= is_testing

    def serve_network(self, clock: "Callable[[], int]") -> bool:
        """Gives the network a turn. Says whether it has more work waiting."""
        if self.is_network_new and not self._job:
            self.is_network_new = False
            gc.collect()  # so that its code is not scattered among garbage
            try:
                service = __import__("gridvac_fw.net.service", None, None, ["_"])
                self.network = service.NetworkService(self, clock)
            except (ValueError, MemoryError, ImportError) as why:
                self._notice = f"its network did not start: {why}"
        return bool(self.network and self.network.take_turn())

    def command(self, request: "dict[str, Any]") -> "dict[str, Any]":
        """A request from the host on the cable."""
        if request["do"] == "follow":  # such a host only listens, so the button goes on working
            self._is_followed = True
            return {"network": self.network.status()} if self.network else {}
        self.note_host()
        return self.answer(request)

    def answer(self, request: "dict[str, Any]") -> "dict[str, Any]":
        """Carries out the request that `request["do"]` names.

        `board`, `log` and `file` answer with their data. All others answer with the status, to
        which `refused` adds the reason if it was not carried out.
        """
        verb = request["do"]
        self.supervisor.base.wake()
        if verb == "board":
            return self.board
        if verb in ("log", "file") and NETWORK_FILE not in request.get("name", ""):
            chunk = self._chip.load(
                request.get("name", LOG_FILE), request["offset"], _FILE_CHUNK_BYTES
            )
            return {"data": binascii.b2a_base64(chunk).decode()}
        refused = ""
        try:
            self._carry_out(verb, request)
        except (ValueError, OSError) as error:
            refused = str(error)
        status = self._status()
        if refused:
            status["refused"] = refused
        return status

    def _advance(self) -> None:
        now_ms = self._chip.ticks_ms()
        elapsed_ms = (now_ms - self._last_tick_ms) & _TICKS_MASK if self._last_tick_ms >= 0 else 0
        self._last_tick_ms = now_ms
        self._button_lock_ms = max(self._button_lock_ms - elapsed_ms, 0)
        if not self._button_lock_ms:
            self.is_on_bench = False
        self.supervisor.sense(elapsed_ms)
        self._obey_button(elapsed_ms)
        pose = self.supervisor.pose
        if (
            not self._job
            and pose.still_ms > _PARKED_AFTER_MS
            and abs(pose.turn_rate) > _HANDLED_RAD_S
        ):
            self.supervisor.may_be_moved = True
        if self.led:
            self.led.show(self.state, elapsed_ms)
        try:
            if self._job and self.supervisor.may_continue():
                next(self._job)
        except StopIteration:
            self.stop("", "sent home" if self.cleaning and self.cleaning.recalled else "finished")
        except JobAborted as reason:
            self.stop(str(reason))

    def _carry_out(self, verb: str, request: "dict[str, Any]") -> None:
        if verb == "status":
            return
        if verb == "stop":
            self.stop()
            self.store.save(PROGRESS_FILE, [])
            self.has_progress = False
        elif verb == "pause":
            if not self.cleaning:
                raise ValueError("the robot is not cleaning")
            self.stop("", "paused")
        elif verb == "crash":  # tests the way out of an exception, on a real chip
            self._job = _raise_at_the_next_tick()
        elif verb == "dock" and self.cleaning:
            self.cleaning.recalled = True
        elif self._job:
            raise ValueError("the robot is " + self.state + "; run gridvac robot stop first")
        else:
            borrowed("idle_commands").carry_out(self, verb, request)

    def _obey_button(self, elapsed_ms: int) -> None:
        """A press stops a job, or starts or resumes a clean. Holding it sends the robot home."""
        base, was_ms = self.supervisor.base, self._pressed_ms
        if base.silent_ms:  # the reading is old
            return
        self._pressed_ms = min(was_ms + max(elapsed_ms, 1), _HOLD_MS) if base.button else 0
        if base.button and not was_ms and self._job:
            self.stop(BUTTON_MESSAGE)
        elif self._button_lock_ms:
            return
        elif base.button and not was_ms:
            self.start_cleaning({"do": "resume" if self.has_progress else "clean", "by_button": 1})
        elif was_ms < _HOLD_MS == self._pressed_ms:
            self.stop("", "sent home")
            self.start_cleaning({"do": "dock"})

    def _status(self) -> "dict[str, Any]":
        supervisor = self.supervisor
        base, pose = supervisor.base, supervisor.pose
        return {
            "state": self.state,
            "message": self.message,
            "notice": self.cleaning.notice if self.cleaning else self._notice,
            "can_resume": self.has_progress and not self._job,
            "steps": self.cleaning.steps if self.cleaning else 0,
            "calibration": self.measures,
            "pose": [pose.x, pose.y, pose.heading],
            "counts": [supervisor.left_counts, supervisor.right_counts],
            "strikes": supervisor.strikes,
            "bumps": base.bumps,
            "cliffs": base.cliffs,
            "beacon": base.beacon,
            "lifted": base.lifted,
            "button": base.button,
            "on_dock": base.on_dock,
            "charge_mah": [base.charge_mah, base.capacity_mah],
            "battery_mv": base.battery_mv,
            "flash_is_full": self._log.is_cut_short,
            "silent_ms": [base.silent_ms, supervisor.gyro_silent_ms],
            "silence_advice": base.silence_advice(),
            "has_gyro": supervisor.gyro is not None,
            "has_gauge": self.board["parts"]["battery_divider"],
            "tick_us_mean": self.tick_us_mean,
            "heap_bytes": self.heap_bytes,
            "network": self.network and self.network.status(),
        }
