"""A board's whole build on an emulated Pico, whose own pins are wired to the simulated robot.

Nothing stands in for any part of the firmware. The host sees what one on a USB cable would see:
the answers to its commands, and the lines that the robot prints.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gridvac.config.settings import Settings
from gridvac.errors import InputError, TargetError
from gridvac.physical.chip import SimulatedChip
from gridvac.physical.flash import FILES
from gridvac.printing import printable
from gridvac.targets.agents import AgentSource
from gridvac.targets.program import Status
from gridvac.traces.robot_log import read_report
from gridvac_fw.link import messages
from gridvac_fw.link.codec import TEXT, Decoder
from gridvac_hil.emulators.pico.chip import EmulatedPico
from gridvac_hil.emulators.pico.filesystem import read_files
from gridvac_hil.emulators.pico.tick_gap import TickGap
from gridvac_hil.emulators.pico.wired import WiredPico
from gridvac_hil.flashing.build import Files
from gridvac_hil.link.handshake import greet, say_goodbye
from gridvac_hil.link.lockstep import Link
from gridvac_hil.link.remote_agents import FirmwareError, ask, link_report, raise_failure
from gridvac_hil.link.serial_log import SerialLog
from gridvac_hil.link.serial_port import SerialPort
from gridvac_hil.link.user_agents import require_whole_options

_BOOT_MS = 20_000  # of the chip's time; a boot takes about a tenth of that
_CTRL_C = b"\x03"
_TRACEBACK = b"Traceback "
_MAX_TRACEBACK_LINES = 50
_DEFAULT_AGENT = "cleaner"


class RobotOnPico:
    """A `FreeRunningProgram`. All its waits are in the chip's time."""

    def __init__(
        self,
        uf2: Path,
        build: Files,
        chip: SimulatedChip,
        agent: AgentSource,
        settings: Settings,
        log: SerialLog | None,
    ) -> None:
        if settings.physics.start == "button" and agent.built_in and agent.name != _DEFAULT_AGENT:
            raise InputError(f"the button starts {_DEFAULT_AGENT}; remove physics.start or --agent")
        require_whole_options(settings)
        self.state = "idle"
        self._chip = chip
        self._world = chip.world
        self._agent = agent
        stored = {name: bytes(data) for name, data in chip.flash.files.items() if data}
        self._pico = EmulatedPico(uf2, build | stored)
        self._wired = WiredPico(self._pico, self._world)
        self._gap = TickGap()
        self._link = Link(
            SerialPort(_UsbCable(self._pico, self._run_one_ms), log), settings.link.timeout_s
        )
        self._needs_ctrl_c = any(fault.kind == "ctrl_c" for fault in settings.physics.events)
        self._printed = Decoder()
        self._traceback: list[bytes] = []
        self._believed_mm = [0, 0]
        self._firmware = ""
        self._status: Status = {}  # the last
        self._resets = 0
        self._steps = 0
        self._has_booted = False  # the world's time begins when it has, as on other targets
        self._in_session = False
        self._expects_traceback = False
        self._has_exited = False  # to the REPL

    def boot(self) -> None:
        self._connect()
        self._has_booted = True

    def tick(self) -> int:
        self._link.port.read(1)
        if self._pico.resets != self._resets:
            self._connect()
            self.command({"do": "status"})
        if self._traceback and self.state == "stopped" and not self._expects_traceback:
            raise_failure(self._agent, b"\n".join(self._traceback))
        return 0

    def inject(self, kind: str) -> None:
        if kind == "reset":
            self._pico.reset()
        elif kind == "hang":
            self._pico.hang()
        elif not self._has_exited:
            self._expects_traceback = True
            if kind == "crash":
                self.command({"do": "crash"})
            else:
                self._link.port.write(_CTRL_C)

    def command(self, request: dict[str, Any]) -> Status:
        if self._has_exited:
            return {"message": "KeyboardInterrupt", "pose": self._believed_mm}
        if request["do"] == "clean" and self._agent.built_in:
            request = request | {"agent": self._agent.name}
        answer = self._ask(request)
        if "state" in answer:  # `board`, `log` and `heap` answer with no status
            self._status = answer
            self.state = answer["state"]
        return answer

    def report(self) -> dict[str, Any]:
        self._copy_files_out()
        return link_report(self._link, self._firmware) | {
            "tick_us_mean": self._status.get("tick_us_mean"),
            "tick_gap_us_max": self._gap.longest_us or None,
            "heap_bytes": self._status.get("heap_bytes"),
        }

    def _run_one_ms(self) -> bytes:
        """Returns what the chip has written to its console."""
        self._wired.run_ms(1)
        if self._has_booted:
            self._world.advance(1)
        is_driven = self._world.base.wheels_driven
        self._gap.update(self._pico.now_us, self._wired.last_tick_us, is_driven)
        data = self._pico.receive()
        for _, kind, line in self._printed.feed(data) if data else ():
            if kind == TEXT:
                self._hear(line.rstrip())
        return data

    def _connect(self) -> None:
        self._resets = self._pico.resets
        self._in_session = False
        for _ in range(_BOOT_MS):
            if self._pico.console_is_up:
                break
            self._link.port.read(1)
        else:
            raise TargetError("MicroPython did not boot; take its UF2 file for RPI_PICO")
        self._ask({"do": "follow"})

    def _ask(self, request: dict[str, Any]) -> Status:
        if not self._in_session:
            self._firmware = greet(self._link)
        payload = json.dumps(request, separators=(",", ":")).encode()
        answer: Status = json.loads(ask(self._link, self._agent, messages.ROBOT, payload))
        self._in_session = not self._needs_ctrl_c  # which the board ignores during a session
        if self._needs_ctrl_c:
            say_goodbye(self._link)
        if "refused" in answer:
            raise FirmwareError(printable(str(answer["refused"])))
        return answer

    def _hear(self, line: bytes) -> None:
        if line.startswith(messages.STEP_PREFIX):
            self._hear_step(bytes.fromhex(line.removeprefix(messages.STEP_PREFIX).decode()))
        elif line.startswith(messages.STATE_PREFIX):
            self.state = printable(line.removeprefix(messages.STATE_PREFIX).split()[0])
        elif line.startswith(b"KeyboardInterrupt"):
            self.state = "stopped"
            self._has_exited = True
        elif line.startswith(_TRACEBACK) or 0 < len(self._traceback) < _MAX_TRACEBACK_LINES:
            self._traceback.append(line)

    def _hear_step(self, report: bytes) -> None:
        if not self._steps:
            self._copy_files_out()  # the log begins with the briefing, which the trace needs
        self._steps += 1
        self._believed_mm = list(read_report(report)[1])
        self._chip.reports.append(report)

    def _copy_files_out(self) -> None:
        for name, content in read_files(self._pico.mcu.flash, FILES).items():
            self._chip.flash.save(name, content)


class _UsbCable:
    """An `InProcessLine`. To wait for bytes is to let the chip run."""

    in_waiting = 0

    def __init__(self, pico: EmulatedPico, run_one_ms: Callable[[], bytes]) -> None:
        self._pico = pico
        self._run_one_ms = run_one_ms

    def now_s(self) -> float:
        return self._pico.now_us / 1e6

    def write(self, data: bytes) -> None:
        self._pico.send(data)

    def read(self, size: int) -> bytes:
        return self._run_one_ms()

    def close(self) -> None:
        pass
