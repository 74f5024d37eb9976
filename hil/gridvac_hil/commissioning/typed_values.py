"""Measurements as people type them."""

import re
from collections.abc import Mapping

from gridvac.errors import InputError

# The first of each is the unit of the result.
LENGTHS = {"mm": 1, "cm": 10, "m": 1000, "in": 25.4}
VOLTAGES = {"V": 1, "mV": 0.001}

_NEVER_IMPLIED = ("in",)
_SPELLINGS = {'"': "in", "inch": "in", "inches": "in", "volt": "v", "volts": "v"}
_NUMBER = r"\d{1,6}(?:[.,]\d{1,4})?"
_THOUSANDS = r"([1-9]\d{0,2})[., ](\d{3}(?:[.,]\d{1,4})?)"
_SIGNS = dict.fromkeys(("l", "left", "ccw"), 1) | dict.fromkeys(("r", "right", "cw"), -1)


def amount(
    typed: str, units: Mapping[str, float], low: float, high: float, remedy: str = "give the unit"
) -> float:
    """Reads a number with an optional unit, in the first way that lies in the range.

    For example, "1,005" is 1005 mm, whether it means that or 1.005 m.
    """
    number, unit = re.findall(r"^([\d., ]*)(.*)", typed.strip().lower())[0]
    number = number.strip()
    unit = _SPELLINGS.get(unit, unit)
    numbers = [_decimal(number)] if re.fullmatch(_NUMBER, number) else []
    if grouped := re.fullmatch(_THOUSANDS, number):
        numbers.append(_decimal(grouped[1] + grouped[2]))
    factors = [
        factor
        for name, factor in units.items()
        if (name.lower() == unit if unit else name not in _NEVER_IMPLIED)
    ]
    if not (numbers and factors):
        raise InputError(f"{typed[:40]!r} is not a number with one of " + ", ".join(units))
    for value in (number * factor for number in numbers for factor in factors):
        if low <= value <= high:
            return value
    raise InputError(
        f"{typed[:40]!r} is not between {low:.0f} and {high:.0f} {next(iter(units))}; "
        f"measure again and {remedy}"
    )


def degrees_left(typed: str, expected_deg: float, within_deg: float) -> float:
    """Reads an angle such as "3 left" or "2.5 right". Left is positive."""
    words = re.findall(rf"{_NUMBER}|[a-z]+|[^\s°]", typed.lower())
    numbers = [_decimal(word) for word in words if re.fullmatch(_NUMBER, word)]
    signs = [_SIGNS[word] for word in words if word in _SIGNS]
    if len(numbers) != 1 or len(signs) > 1 or (signs and "-" in words):
        raise InputError(f"{typed[:40]!r} is not an angle such as 3 left, 12.5 right or 0")
    if numbers[0] and not signs:
        raise InputError(f"{typed[:40]!r} could be to either side; add left or right")
    left_deg = numbers[0] * sum(signs)
    if abs(left_deg - expected_deg) > within_deg:
        raise InputError(
            f"{typed[:40]!r} is over {within_deg:g}° from where it should point; "
            "measure again, or start again if an earlier answer was wrong"
        )
    return left_deg


def _decimal(number: str) -> float:
    return float(number.replace(",", "."))
