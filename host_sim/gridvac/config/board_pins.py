"""Which pins a robot needs, and which of a chip's pins can serve."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import PlainValidator

from gridvac.config.tables import plain_key
from gridvac.errors import InputError, unknown

_SIDES = ("left", "right")
_SLOW_INPUTS = (  # these change slowly enough to be read through an I2C port expander
    "button",
    "dock",
    *(f"{side}_{part}" for side in _SIDES for part in ("bump", "cliff")),
)
_PULLED_UP = ("button", "left_bump", "right_bump")
_ANALOG = ("battery", "piezo")
_OUTPUTS = (
    "uart_tx", "brc", "sda", "scl", "standby", "vacuum",
    *(f"{side}_{part}" for side in _SIDES for part in ("pwm", "in1", "in2")),
)  # fmt: skip
_NEEDED = {
    "create2": ("uart_tx", "uart_rx", "sda", "scl"),
    "diy": (
        "sda", "scl", "vacuum", *_SLOW_INPUTS, *_ANALOG,
        *(
            f"{side}_{part}"
            for side in _SIDES
            for part in ("pwm", "in1", "in2", "encoder_a", "encoder_b", "beacon")
        ),
    ),
}  # fmt: skip
_OPTIONAL = {"create2": ("brc",), "diy": ("standby",)}

# The GPIO numbers that a board may use. The ESP32's others serve its flash and console. Its
# strapping pins, which it reads as it boots, work with care and so are allowed.
_FREE = {
    "rp2": {*range(23), 26, 27, 28},
    "esp32": {0, 2, 4, 5, *range(12, 20), 21, 22, 23, 25, 26, 27, *range(32, 37), 39},
}
_ADC = {"rp2": range(26, 29), "esp32": range(32, 40)}
_ESP32_INPUT_ONLY = range(34, 40)
_ESP32_GLITCHING = (36, 39)  # an erratum: powering the ADC pulls them low for an instant
_RP2_PWM_CHANNELS = 16  # pins this far apart share one
_RP2_UARTS = ({0, 12, 16, 28}, {4, 8, 20})  # TX pins; RX is one higher


def _pin(given: object) -> int | str:
    """A GPIO's number, or a name such as "x3" for a pin of the port expander."""
    if type(given) is int:
        return given
    if found := re.fullmatch(r"(?:gp|gpio|io)? ?(\d{1,2})|(x[0-7])", str(given).strip().lower()):
        return found[2] or int(found[1])
    raise InputError(f"must be a GPIO number, or x0 to x7 on an MCP23008, not {given!r:.40}")


Pin = Annotated[int | str, PlainValidator(_pin)]


def checked_pins(given: Mapping[str, Pin], robot: str, chip: str) -> dict[str, Pin]:
    pins: dict[str, Pin] = {}
    for key, pin in given.items():
        name, known = plain_key(key), (*_NEEDED[robot], *_OPTIONAL[robot])
        if name not in known:
            raise unknown("pin", key, known)
        for other, taken in pins.items():
            if other == name or taken == pin:
                raise InputError(f"pins: {other} = {taken} clashes with {key} = {pin}")
        pins[name] = pin
    if missing := [name for name in _NEEDED[robot] if name not in pins]:
        raise InputError(f"pins, {missing[0]}: is missing")
    for name, pin in pins.items():
        if problem := _problem(name, pin, pins, chip):
            raise InputError(f"pins, {name} = {pin}: {problem}")
    return pins


def _problem(name: str, pin: Pin, pins: Mapping[str, Pin], chip: str) -> str | None:
    if isinstance(pin, str):
        return None if name in _SLOW_INPUTS else f"the expander takes {', '.join(_SLOW_INPUTS)}"
    if pin not in _FREE[chip]:
        return f"{chip} has no such free pin"
    if name in _ANALOG and pin not in _ADC[chip]:
        return f"choose an ADC pin, {_ADC[chip][0]} to {_ADC[chip][-1]}"
    return _esp32_problem(name, pin) if chip == "esp32" else _rp2_problem(name, pin, pins)


def _esp32_problem(name: str, pin: int) -> str | None:
    if pin in _ESP32_INPUT_ONLY and name in (*_OUTPUTS, *_PULLED_UP):
        return "34 to 39 are inputs with no pull-up"
    if pin in _ESP32_GLITCHING and name.endswith("_beacon"):
        return "36 and 39 give false pulses when the ADC is read; choose another pin"
    return None


def _rp2_problem(name: str, pin: int, pins: Mapping[str, Pin]) -> str | None:
    if name == "left_pwm" and pins["right_pwm"] in (
        pin - _RP2_PWM_CHANNELS,
        pin + _RP2_PWM_CHANNELS,
    ):
        return "it shares a PWM channel with right_pwm; choose pins that are not 16 apart"
    if name == "uart_tx" and not any(
        pin in uart and pins["uart_rx"] in {tx + 1 for tx in uart} for uart in _RP2_UARTS
    ):
        return "uart_tx and uart_rx must be a pair of one UART, such as 0 and 1"
    return None
