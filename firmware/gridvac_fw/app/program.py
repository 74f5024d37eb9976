"""The robot's program: one job at a time, a tick at a time, with the motors off after each."""

import binascii

from gridvac_fw.agent import Agent, Briefing
from gridvac_fw.agents import agent_class
from gridvac_fw.app import calibration, diagnostic_jobs
from gridvac_fw.app.cleaning_job import Mission
from gridvac_fw.app.log import LOG_FILE, Log
from gridvac_fw.devices.base import Base
from gridvac_fw.devices.mpu6050 import Gyro
from gridvac_fw.drive.motion import TICK_MS, Motion
from gridvac_fw.drive.odometry import Odometry
from gridvac_fw.drive.supervisor import Halt, Platform

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gridvac_fw.devices.interfaces import BoardConfig, Chip
    from gridvac_fw.drive.motion import Ticks

_PARKED_TICK_MS = 60
_TICKS_MASK = (1 << 30) - 1
STEP_LIMIT = 100_000
_LOG_CHUNK_BYTES = 768
_HOST_MS = 10_000  # after a host's request, the button starts nothing for this long


def _new_agent(name: str, briefing: Briefing) -> Agent:
    return agent_class(name)(briefing)


class Robot:
    def __init__(
        self,
        chip: "Chip",
        board: "BoardConfig",
        base: Base,
        new_agent: "Callable[[str, Briefing], Agent]" = _new_agent,
    ) -> None:
        self._chip, self._board, self._new_agent = chip, board, new_agent
        self._log, self._save_calibration = Log(chip), chip.saver(calibration.CALIBRATION_FILE)
        self.message = ""  # why the last job ended early
        try:
            self._measures = calibration.load(chip, board)
        except ValueError:
            self._measures = None
            self.message = "the stored calibration is damaged; run gridvac robot calibrate"
        self.platform = Platform(base, Gyro(chip, board), self._new_pose(), chip.watchdog())
        self._job: Ticks[None] | None = None
        self._mission: Mission | None = None
        self._ticked_ms = -1
        self._host_ms = 0
        self._was_pressed = True  # a button that is held at boot starts nothing

    @property
    def state(self) -> str:
        if self._job is None:
            return "stopped" if self.message else "idle"
        return self._mission.state if self._mission else "testing"

    def tick(self) -> int:
        """Returns the milliseconds until the next. Any exception leaves the motors off."""
        try:
            self._advance()
        except BaseException as error:
            self.stop("the firmware failed")  # first, as the heap may have no room for the reason
            self.message = f"{type(error).__name__}: {error}"
            raise
        waits = self.state == "charging" and self.platform.pose.still_ms > 1000
        return _PARKED_TICK_MS if waits or not (self._job or self._host_ms) else TICK_MS

    def stop(self, message: str = "") -> None:
        """It takes no heap until the motors are off, and frees the job's for what follows."""
        was_busy = self.is_busy()
        self._job = self._mission = None
        self.platform.end()
        if was_busy or message:
            self.message = message
            self._log.flush()

    def is_busy(self) -> bool:
        return self._job is not None

    def note_host(self) -> None:
        self._host_ms = _HOST_MS

    def command(self, request: "dict[str, Any]") -> "dict[str, Any]":
        """Every answer but the board and the log is the status, with `refused` if it was."""
        self.note_host()
        self.platform.base.wake()
        verb = request["do"]
        if verb == "board":
            return self._board
        if verb == "log":
            chunk = self._chip.load(LOG_FILE, request["offset"], _LOG_CHUNK_BYTES)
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
        elapsed_ms = now_ms - self._ticked_ms & _TICKS_MASK if self._ticked_ms >= 0 else 0
        self._ticked_ms, self._host_ms = now_ms, max(self._host_ms - elapsed_ms, 0)
        self.platform.sense(elapsed_ms)
        self._obey_button()
        try:
            if self._job and self.platform.may_go_on():
                next(self._job)
        except StopIteration:
            self.stop()
        except Halt as reason:
            self.stop(str(reason))

    def _carry_out(self, verb: str, request: "dict[str, Any]") -> None:
        if verb == "status":
            return
        if verb == "stop":
            self.stop()
        elif verb == "dock" and self._mission:
            self._mission.recalled = True
        elif self._job:
            raise ValueError("the robot is " + self.state + "; run gridvac robot stop first")
        elif verb == "calibrate":
            measures = calibration.checked(request["measures"], self._board)
            self._save_calibration(calibration.encoded(measures))
            self._measures, self.message = measures, ""
            self.platform.pose = self._new_pose()
        else:
            self._start(verb, request)

    def _start(self, verb: str, request: "dict[str, Any]") -> None:
        motion = Motion(self.platform, self._board["body"]["speed_mm_s"])
        if verb in ("clean", "dock"):
            self._mission = Mission(motion, self._board, self._log)
            self._job = (
                self._clean(self._mission, request) if verb == "clean" else self._mission.go_home()
            )
        else:
            self._job = diagnostic_jobs.start(verb, motion, request)
        self.message = ""
        self.platform.begin(request.get("gyro", True), verb != "pulse")

    def _clean(self, mission: Mission, request: "dict[str, Any]") -> "Ticks[None]":
        flashed = self._board["agents"]
        name = request.get("agent") or (flashed[0] if flashed else "cleaner")
        return mission.clean(
            name,
            lambda briefing: self._new_agent(name, briefing),
            request.get("seed", 0),
            request.get("options", {}),
            request.get("steps", STEP_LIMIT),
        )

    def _obey_button(self) -> None:
        base = self.platform.base
        if base.silent_ms:
            return
        if base.button and not self._was_pressed:
            if self._job:  # a host must not take a trial that was cut short for a whole one
                self.stop("" if self._mission else "the button was pressed")
            elif not self._host_ms:
                self._start("clean", {})
        self._was_pressed = base.button

    def _new_pose(self) -> Odometry:
        measures = self._measures or calibration.nominal(self._board)
        return Odometry(self._board["body"]["counts_per_turn"], measures)

    def _status(self) -> "dict[str, Any]":
        platform, base, pose = self.platform, self.platform.base, self.platform.pose
        return {
            "state": self.state,
            "message": self.message,
            "steps": self._mission.steps if self._mission else 0,
            "calibration": self._measures,
            "pose": [pose.x, pose.y, pose.heading],
            "counts": [platform.left_counts, platform.right_counts],
            "strikes": platform.strikes,
            "bumps": base.bumps,
            "cliffs": base.cliffs,
            "beacon": base.beacon,
            "lifted": base.lifted,
            "button": base.button,
            "on_dock": base.on_dock,
            "charge_mah": [base.charge_mah, base.capacity_mah],
            "battery_mv": base.battery_mv,
            "flash_is_full": self._log.is_cut_short,
            "silent_ms": [base.silent_ms, platform.gyro.silent_ms],
        }
