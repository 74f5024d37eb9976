"""Which cases a target cannot run, and why."""

from gridvac.errors import InputError
from gridvac.targets.target import Target
from gridvac_hil.bench.expectations import CHIP_EXPECTATIONS
from gridvac_hil.bench.loaded_case import LoadedCase
from gridvac_hil.link.handshake import Identity
from gridvac_hil.link.line_faults import link_faults
from gridvac_hil.targets.board import BoardTarget
from gridvac_hil.targets.link_target import LinkTarget
from gridvac_hil.targets.unix_port import UnixPortTarget

_CHECKS_OF_MICROPYTHON = ("imports", "frames", "boot", "leaks")


def why_skipped(case: LoadedCase, target: Target, identity: Identity | None) -> str:
    """The reason, or "" if the case can run.

    The unix port and the emulated chip install the drivers themselves, but have no real pins.
    """
    settings = case.scenario.settings
    robot = identity.robot if identity else None
    if not isinstance(target, LinkTarget) and link_faults(settings):
        return "the case faults the link, and the host has none; use --target micropython"
    if case.check in _CHECKS_OF_MICROPYTHON and not isinstance(target, LinkTarget):
        return "the case tests the build on MicroPython; use --target micropython"
    if case.check == "boot" and not isinstance(target, UnixPortTarget):
        return "the boot check watches a stand-in chip, which only --target micropython has"
    expected = case.expect.model_fields_set
    if expected and expected <= set(CHIP_EXPECTATIONS) and target.name != "rp2040":
        return "the tick and the robot's heap are measured only on --target rp2040"
    if case.roomba_port and robot != "create2":
        return "roomba_port needs a board that was flashed for a Roomba, such as pico-create2"
    if settings.target.real_inputs and not robot:
        return "target.real_inputs needs a board that was flashed with a robot, such as pico-diy"
    if case.board and isinstance(target, BoardTarget) and identity and not robot:
        return f"a board flashed as {identity.board} has no drivers; flash one such as pico-diy"
    return ""


def all_skipped(reason: str) -> InputError:
    return InputError(f"every case would be skipped: {reason}")
