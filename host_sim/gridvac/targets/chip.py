"""What a target needs of the simulated chip that it runs a robot's firmware on."""

from typing import TYPE_CHECKING, Protocol

from gridvac_fw.devices.interfaces import Chip

if TYPE_CHECKING:

    class TargetChip(Chip, Protocol):
        """The firmware's `Chip`, and what the simulator and a target tell each other through it."""

        reports: list[bytes]  # the agent's steps that the simulator has not yet taken
        injected_fault: BaseException | None  # the firmware's next tick is to raise it

else:
    TargetChip = Chip  # `Chip` is a Protocol only to mypy, so nothing can extend it as one here
