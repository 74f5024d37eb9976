"""A bench file: targets, and cases with what is expected of them."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from gridvac.config.board_parts import OptionalPart
from gridvac.config.faults import MAX_FAULTS, Fault
from gridvac.config.files import naming
from gridvac.config.tables import Choice, OneOrMore, Table, checked
from gridvac.config.toml_file import read_toml
from gridvac.errors import InputError
from gridvac_hil.link.ports import USB_PREFIX

BUILT_IN_SUITE = Path(__file__).with_name("suite.toml")
_MAX_TARGETS = 64
_MAX_CASES = _MAX_SEEDS = 10_000

CheckName = Literal["imports", "frames", "boot", "inputs", "motors", "log", "zones", "leaks"]
_CHECKS_WITH_NO_ROBOT = ("imports", "frames")

_Text = Annotated[str, Field(min_length=1, max_length=1000)]
_Whole = Annotated[int, Field(strict=True)]
_Limit = Annotated[float, Field(strict=True, ge=0)]


class BenchTarget(Table):
    port: _Text | None = None  # anything that --target takes
    serial_number: _Text | None = None

    @model_validator(mode="after")
    def _one_of_the_two(self) -> Self:
        if (self.port is None) == (self.serial_number is None):
            raise InputError("give either port or serial_number")
        return self

    @property
    def name(self) -> str:
        return self.port or f"{USB_PREFIX}{self.serial_number}"


class Expectations(Table):
    min_score: Annotated[float, Field(strict=True)] | None = None
    at_dock: bool | None = None
    ended: Choice[Literal["clean", "stop", "steps"]] | None = None
    same_digest: bool = True
    max_agent_bytes: _Limit | None = None
    max_think_ms: _Limit | None = None
    error: _Text | None = None  # words from the link error that must end the run
    min_head_coverage: Annotated[_Limit, Field(le=1)] | None = None
    max_from_start_mm: _Limit | None = None  # at the end, of a robot with no dock
    min_swept: Annotated[_Limit, Field(le=1)] | None = None
    message: Annotated[str, Field(max_length=1000)] | None = None  # words from it; "" for none
    max_motors_off_ms: _Limit | None = None
    charging: bool | None = None
    min_presses: _Limit | None = None
    min_strikes: _Limit | None = None
    min_picked_up: Annotated[_Limit, Field(le=1)] | None = None  # a share of the dirt
    cleaning_at_fault: bool | None = None  # the wheels and the vacuum ran as the last event came
    max_tick_ms: _Limit | None = None  # the mean
    max_tick_gap_ms: _Limit | None = None
    max_heap_bytes: _Limit | None = None

    @model_validator(mode="after")
    def _error_stands_alone(self) -> Self:
        if self.error and (others := sorted(self.model_fields_set - {"error"})):
            raise InputError(f"a run that ends in an error has no result; remove {others[0]}")
        return self


class BenchCase(Table):
    name: _Text
    scenario: _Text = "home"
    board: _Text | None = None  # its robot is simulated physically
    # The case is left out unless the board's robot has, and lacks, these parts.
    needs: OneOrMore[Choice[OptionalPart]] = Field([])
    lacks: OneOrMore[Choice[OptionalPart]] = Field([])
    roomba_port: _Text | None = None  # where the board's own driver meets an emulated Roomba
    agent: OneOrMore[_Text] = Field([])  # several share the room
    seeds: OneOrMore[_Whole] = Field([0], min_length=1, max_length=_MAX_SEEDS)
    settings: dict[str, Any] = Field({})
    faults: OneOrMore[Fault] = Field([], max_length=MAX_FAULTS)
    expect: Expectations = Expectations()
    check: Choice[CheckName] | None = None  # a procedure of bench/checks, in place of a run

    @model_validator(mode="after")
    def _check_stands_alone(self) -> Self:
        if self.check is None:
            return self
        for key in ("expect", "faults", "roomba_port"):
            if key in self.model_fields_set:
                raise InputError(f"a check is a fixed procedure with its own verdict; remove {key}")
        if self.board is None and self.check not in _CHECKS_WITH_NO_ROBOT:
            raise InputError(f"the {self.check} check needs a board, such as pico-diy")
        return self


class BenchFile(Table):
    description: str = ""
    targets: OneOrMore[BenchTarget] = Field([], max_length=_MAX_TARGETS)
    cases: OneOrMore[BenchCase] = Field([], max_length=_MAX_CASES)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        for name, times in Counter(case.name.lower() for case in self.cases).items():
            if times > 1:
                raise InputError(f"{times} cases are named {name!r}; give each its own name")
        if not (self.targets or self.cases):
            raise InputError("it has no [[targets]] and no [[cases]]")
        return self


def read_bench(path: Path) -> BenchFile:
    with naming(path):
        return checked(BenchFile, read_toml(path))
