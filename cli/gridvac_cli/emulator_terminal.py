"""The terminal of `gridvac emulate`: a status line, and keys that handle the robot."""

import os
import select
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import degrees
from time import monotonic

from rich.live import Live

from gridvac.errors import InputError
from gridvac.physical.world import PhysicalWorld
from gridvac.printing import say
from gridvac_cli.console import TextConsole
from gridvac_hil.commissioning.operator import Task
from gridvac_hil.commissioning.placing import place_for_task
from gridvac_hil.emulators.create2 import Create2Emulator
from gridvac_hil.emulators.served_pico import ServedPico
from gridvac_hil.emulators.served_robot import ServedRobot

if sys.platform != "win32":
    import termios
    import tty

_REFRESH_S = 0.1
_SPEED_REFRESHES = 20  # the speed is the mean over this many
_PRESS_MS = 300
_TASKS = {
    "l": Task.LEFT_BUMP,
    "r": Task.RIGHT_BUMP,
    "1": Task.LEFT_CLIFF,
    "2": Task.RIGHT_CLIFF,
    "3": Task.LEFT_BEACON,
    "4": Task.RIGHT_BEACON,
    "u": Task.WHEEL_DROP,
    "d": Task.DOCK,
    "o": Task.OPEN_FLOOR,
    " ": Task.MOTORS,
}
_KEYS_HELP = (
    "b button, t tap dirt sensor, l/r bumper, 1/2 cliff, u lift, space let go\n"
    "o to open floor, d to dock, 3/4 to where the dock is on its left/right"
)


def follow_create2(emulator: Create2Emulator) -> None:
    with _status_line() as show:
        while True:
            with emulator.paused() as world:
                status = _robot_status(world)
            show(status)
            emulator.wait(_REFRESH_S)


def follow_pico(pico: ServedPico) -> None:
    times: deque[tuple[float, int]] = deque([(monotonic(), pico.now_ms)], _SPEED_REFRESHES)
    hands = KeyboardHands()
    with _status_line() as show, _keyboard() as typed:
        while True:
            pico.wait(_REFRESH_S)
            with pico.paused() as world:
                then_s, then_ms = times[0]
                times.append((monotonic(), pico.now_ms))
                speed = (pico.now_ms - then_ms) / 1000 / (monotonic() - then_s)
                lines = [f"Pico at {pico.now_ms / 1000:.1f} s, {min(speed, 1):.0%} of real time"]
                if world:
                    hands.obey(typed(), world)
                    lines += [_robot_status(world), hands.refusal or _KEYS_HELP]
            show("\n".join(lines))


def follow_robot(robot: ServedRobot) -> None:
    """It also prints each change of the network's state."""
    hands, told = KeyboardHands(), ""
    with _status_line() as show, _keyboard() as typed:
        while True:
            with robot.paused() as world:
                hands.obey(typed(), world)
                lines = [_robot_status(world), hands.refusal or _KEYS_HELP]
                network = robot.network()
            if network and network.has_tried and str(network) != told:
                told = str(network)
                say(f"The robot is {told}.", file=sys.stderr)
            show("\n".join(lines))
            robot.wait(_REFRESH_S)


class KeyboardHands:
    """Does to the robot what the keys say."""

    def __init__(self) -> None:
        self.refusal = ""  # of the last key
        self._release_ms: int | None = None

    def obey(self, keys: str, world: PhysicalWorld) -> None:
        if self._release_ms is not None and world.now_ms >= self._release_ms:
            self._release_ms = None
            world.hands.press_button(False)
        for key in keys.lower():
            self.refusal = ""
            if key == "b":
                world.hands.press_button()
                self._release_ms = world.now_ms + _PRESS_MS
            elif key == "t":
                world.hands.tap_piezo()
            elif key in _TASKS:
                try:
                    place_for_task(world, _TASKS[key])
                except InputError as error:  # the room is too small, which must not end the chip
                    self.refusal = str(error)


@contextmanager
def _status_line() -> Iterator[Callable[[str], None]]:
    console = TextConsole(stderr=True)
    # Transient, so that it writes nothing unless standard error is a terminal.
    with Live(console=console, auto_refresh=False, transient=True) as live:
        yield lambda status: live.update(status, refresh=True)


@contextmanager
def _keyboard() -> Iterator[Callable[[], str]]:
    """Gives a function that returns the keys typed since its last call, without waiting."""
    if sys.platform == "win32" or not _has_keyboard():
        yield lambda: ""
        return

    def typed() -> str:
        is_ready = _has_keyboard() and select.select([sys.stdin], [], [], 0)[0]
        return os.read(sys.stdin.fileno(), 64).decode(errors="ignore") if is_ready else ""

    before = termios.tcgetattr(sys.stdin)
    try:
        tty.setcbreak(sys.stdin, termios.TCSANOW)
        yield typed
    finally:
        if _has_keyboard():
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)


def _has_keyboard() -> bool:
    """False in a shell's background, where touching the terminal would suspend this process."""
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    with suppress(OSError):  # this terminal has no job control
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    return True


def _robot_status(world: PhysicalWorld) -> str:
    mode = ""
    if roomba := world.roomba:
        mode = f"{roomba.core.mode.name.title() if roomba.power.awake else 'Asleep':7}  "
    facts = {
        "left bump": world.chassis.bumps[0],
        "right bump": world.chassis.bumps[1],
        "wheel drop": any(world.chassis.dropped),
        "docked": world.at_dock,
        "vacuum on": world.base.vacuuming,
    }
    return (
        f"{mode}x {world.x_mm:5.0f}  y {world.y_mm:5.0f} mm  {degrees(world.heading):4.0f}°  "
        f"battery {world.base.battery.share:4.0%}  "
        + ", ".join(fact for fact in facts if facts[fact])
    )
