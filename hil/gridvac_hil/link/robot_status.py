"""A robot's answer to the status command."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, PositiveFloat

from gridvac.printing import printable
from gridvac_fw.devices.base import LEFT, RIGHT

Text = Annotated[str, AfterValidator(lambda text: printable(text))]

SIDES = {"left": LEFT, "right": RIGHT}
_SILENT_MS = 500  # a sensor that has been silent for this long counts as absent


class CalibrationValues(BaseModel, allow_inf_nan=False):
    wheel_mm: PositiveFloat
    wheel_base_mm: PositiveFloat
    gyro_scale: PositiveFloat

    def __str__(self) -> str:
        return (
            f"wheel {self.wheel_mm:.2f} mm, wheel base {self.wheel_base_mm:.1f} mm, "
            f"gyro scale {self.gyro_scale:.4f}"
        )


class NetworkStatus(BaseModel):
    step: Text
    problem: Text  # the step that last failed, and why
    broker: Text
    id: Text  # of the robot, in its topics

    @property
    def is_online(self) -> bool:
        return self.step == "online"

    @property
    def has_tried(self) -> bool:
        return self.is_online or bool(self.problem)

    def __str__(self) -> str:
        if self.is_online:
            return f"online at {self.broker}, as {self.id}"
        why = f"it failed at the {self.problem}" if self.problem else f"it is at the {self.step}"
        return f"not online at {self.broker}; {why}"


class RobotStatus(BaseModel, allow_inf_nan=False):
    state: Text
    message: Text  # why the last job ended early
    steps: int
    calibration: CalibrationValues | None
    pose: tuple[float, float, float]
    counts: tuple[int, int]  # of the left and right encoder
    strikes: int
    bumps: int
    cliffs: int
    beacon: int
    lifted: bool
    button: bool
    on_dock: bool
    charge_mah: tuple[float, float]  # the charge, and the capacity
    battery_mv: float | None  # through a divider
    flash_is_full: bool
    silent_ms: tuple[int, int]  # since the base's sensors last answered, and since the gyro did
    # The first release sends none of these.
    silence_advice: Text = "check the wiring"
    has_gyro: bool = True
    has_gauge: bool = True
    notice: Text = ""  # of the last clean, about something that did not stop it
    can_resume: bool = False
    network: NetworkStatus | None = None

    @property
    def is_busy(self) -> bool:
        return self.state not in ("idle", "stopped", "paused")

    @property
    def keeps_a_map(self) -> bool:
        """The first release's firmware has no map, zones, history or pause."""
        return "can_resume" in self.model_fields_set

    @property
    def base_answers(self) -> bool:
        return self.silent_ms[0] < _SILENT_MS

    @property
    def gyro_answers(self) -> bool:
        return self.silent_ms[1] < _SILENT_MS

    @property
    def active(self) -> set[str]:
        """The inputs that are on, by their names in board.toml."""
        paired = {"bump": self.bumps, "cliff": self.cliffs, "beacon": self.beacon}
        inputs = {"button": self.button, "dock": self.on_dock, "wheel_drop": self.lifted}
        for part, bits in paired.items():
            inputs |= {f"{side}_{part}": bool(bits & bit) for side, bit in SIDES.items()}
        return {name for name, is_on in inputs.items() if is_on}

    @property
    def headline(self) -> str:
        step = f", at step {self.steps:,}" if self.steps else ""
        place = ", on its dock" if self.on_dock and self.base_answers else ""
        return f"The robot is {self.state}{step}{place}" + (
            f": {self.message}." if self.message else "."
        )

    @property
    def remarks(self) -> list[str]:
        """Sentences to follow the headline."""
        remarks = [f"Note: {self.notice}."] if self.notice else []
        if self.can_resume:
            remarks.append("To go on with the clean, run gridvac robot resume or press the button.")
        return remarks

    def __str__(self) -> str:
        charge_mah, capacity_mah = self.charge_mah
        volts = f", {self.battery_mv / 1000:.1f} V" if self.battery_mv is not None else ""
        silent = "no data; run gridvac robot check"
        facts = {
            "Battery": f"{charge_mah:.0f} of {capacity_mah:.0f} mAh{volts}",
            "Inputs on": ", ".join(sorted(self.active)) or "none",
        }
        if not self.base_answers:
            facts = {"Sensors": f"no data; {self.silence_advice}; run gridvac robot check"}
        elif not self.has_gauge:
            facts["Battery"] = "not measured"
        facts["Gyro"] = ("answers" if self.gyro_answers else silent) if self.has_gyro else "none"
        facts["Calibration"] = str(self.calibration or "none; run gridvac robot calibrate")
        if self.network:
            facts["Network"] = str(self.network)
        lines = [f"{name:<12} {fact}" for name, fact in facts.items()]
        return "\n".join([self.headline, *self.remarks, *lines])
