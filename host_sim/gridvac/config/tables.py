"""Tables in users' TOML files: keys in any letter case, and errors that name the place."""

import reprlib
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from gridvac.config.limits import MAX_COUNT, MAX_SIDE_CELLS
from gridvac.errors import InputError, unknown

_Model = TypeVar("_Model", bound=BaseModel)
_Value = TypeVar("_Value")


def plain_key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _plain_word(value: object) -> object:
    return plain_key(value) if isinstance(value, str) else value


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


Choice = Annotated[_Value, BeforeValidator(_plain_word)]  # a Literal, in any letter case
# Only the first problem is reported, and a record of millions would take gigabytes.
ListOf = Annotated[list[_Value], Field(fail_fast=True)]
OneOrMore = Annotated[ListOf[_Value], BeforeValidator(_listed)]  # one needs no brackets
Count = Annotated[int, Field(strict=True, ge=0, le=MAX_COUNT)]
Coordinate = Annotated[int, Field(strict=True, ge=0, lt=MAX_SIDE_CELLS)]
Share = Annotated[float, Field(strict=True, ge=0, le=1)]


class Table(BaseModel):
    """The base of a table's model. An unknown key is refused with the nearest known one."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        return known_keys(cls, given)


def known_keys(model: type[BaseModel], given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f"must be a table of keys and values, not {reprlib.repr(given)}")
    values = {}
    for key, value in given.items():
        name = plain_key(str(key))
        if name not in model.model_fields:
            raise unknown("key", str(key), model.model_fields)
        if name in values:
            raise InputError(f"{name} is given twice; remove one")
        values[name] = value
    return values


def checked(model: type[_Model], values: object) -> _Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise first_problem(error) from None


def first_problem(error: ValidationError) -> InputError:
    """Such as "cases #2, seeds #1: should be a valid integer, not 'x'"."""
    first = error.errors()[0]
    place = "".join(f" #{key + 1}" if isinstance(key, int) else f", {key}" for key in first["loc"])
    if first["type"] == "missing":
        problem = "is missing"
    elif isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        problem = str(cause)
    else:
        problem = f"{first['msg'].removeprefix('Input ')}, not {reprlib.repr(first['input'])}"
        if first["type"] in ("int_type", "float_type") and isinstance(first["input"], str):
            problem += "; write a number with no quotes or unit"
    return InputError(f"{place.removeprefix(', ')}: {problem}".removeprefix(": "))
