"""What a target needs of the simulated chip that it runs a robot's firmware on."""

from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import Chip
else:
    # When it runs, the firmware's `Chip` is a plain class, which a Protocol cannot extend.
    Chip = type(Protocol)("Chip", (Protocol,), {})


class TargetChip(Chip, Protocol):
    """The firmware's `Chip`, and what the simulator and the target tell each other through it."""

    reports: list[bytes]  # the agent's steps that the simulator has not yet taken
    injected_fault: BaseException | None  # the firmware's next tick is to raise it
