"""Picks the driver for the kind of robot that the board's settings name."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.base import Base
    from gridvac_fw.devices.interfaces import BoardConfig, Chip


def open_base(chip: "Chip", board: "BoardConfig") -> "Base":
    """Opens the robot's hardware, which stops its motors. Only its own driver takes heap."""
    if board["robot"] == "create2":
        from gridvac_fw.devices.create2 import Create2Base

        return Create2Base(chip, board)
    from gridvac_fw.devices.diy import DiyBase

    return DiyBase(chip, board)
