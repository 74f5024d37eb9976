"""What every robot's hardware offers, whoever made it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import BoardConfig

# Bits of `bumps` and `cliffs`. In `beacon` they are the forward receivers that see the dock.
LEFT = 1
RIGHT = 2
BOTH = LEFT | RIGHT
# More bits of `beacon`, from a dock that sends them. The sides are as seen facing the dock.
LEFT_BUOY = 4
RIGHT_BUOY = 8
NEAR = 16


class Base:
    """`read` refreshes the attributes. Making one stops the motors."""

    release_lag_ms = 0  # from a bumper's release until `bumps` shows it

    def __init__(self, board: "BoardConfig") -> None:
        self.left_counts = self.right_counts = 0  # since the last read; forward is positive
        self.strikes = 0  # on the dirt sensor, since the last read
        self.bumps = self.cliffs = self.beacon = 0
        self.lifted = self.overloaded = self.button = self.on_dock = self.is_charged = False
        self.capacity_mah: float = board["battery"]["capacity_mah"]
        self.charge_mah = 0.0
        self.battery_mv: float | None = None  # where a divider measures it
        self.silent_ms = 1 << 20  # since the readings were last fresh

    def read(self, elapsed_ms: int) -> None:
        raise NotImplementedError

    def wake(self) -> None:
        pass

    def drive(self, left_mm_s: float, right_mm_s: float) -> None:
        """Call it at every tick. Let a wheel come to rest before it changes direction."""
        raise NotImplementedError

    def brushes(self, on: bool) -> None:
        raise NotImplementedError

    def halt(self) -> None:
        """Stops every motor before it takes any heap, and leaves the robot able to charge."""
        raise NotImplementedError


def count_step(new: int, old: int) -> int:
    """Between two readings of a 16-bit counter."""
    return (new - old + 0x8000 & 0xFFFF) - 0x8000
