"""A study file is a scenario file with a [study] table."""

import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from gridvac.errors import InputError, unknown
from gridvac.files import StrPath, naming, read_toml
from gridvac.scenario import built_in_scenarios, dotted, find_toml
from gridvac.studies.measures import MEASURES
from gridvac.tables import plain_key

MAX_RUNS = 1_000_000  # for each agent and case
_DEFAULT_RUNS = 100
_MAX_CHARTS = 20


def _measure(name: object) -> str:
    if plain_key(str(name)) not in MEASURES:
        raise unknown("measure", str(name), MEASURES)
    return plain_key(str(name))


def _plain_keys(table: object) -> object:
    return dotted(table) if isinstance(table, Mapping) else table


_Measure = Annotated[str, BeforeValidator(_measure)]
_Keyed = BeforeValidator(_plain_keys)


class Chart(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    y: _Measure
    x: _Measure | None = None  # with it, the chart shows a trade-off
    bars: bool = False  # even where the cases are numbers, which get lines

    @property
    def name(self) -> str:
        return f"{self.y}-vs-{self.x}" if self.x else self.y


class StudyTable(BaseModel):
    """A field's description completes "must be ..."."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    agents: list[str] = Field([], description="a list of names or FILE.py[:NAME]")
    runs: int = Field(
        _DEFAULT_RUNS, strict=True, ge=1, le=MAX_RUNS,
        description=f"a whole number from 1 to {MAX_RUNS}",
    )  # fmt: skip
    seed: int = Field(0, strict=True, description="a whole number")
    vary: Annotated[dict[str, list[Any]], _Keyed] = Field(
        {}, description="a table of lists, such as map.size = [5, 10]"
    )
    cases: list[Annotated[dict[str, Any], _Keyed]] = Field(
        [], description="[[study.cases]] tables of settings"
    )
    measures: list[_Measure] = Field([], description="a list of results, such as energy")
    charts: list[Annotated[Chart, _Keyed]] = Field(
        [], max_length=_MAX_CHARTS,
        description=f"up to {_MAX_CHARTS} [[study.charts]] tables with y, and perhaps x or bars",
    )  # fmt: skip


def built_in_studies() -> dict[str, Path]:
    folder = Path(__file__).with_name("built_in")
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def find_study(source: StrPath) -> Path:
    return find_toml("study", source, built_in_scenarios() | built_in_studies())


def read_study(path: Path) -> tuple[str, StudyTable]:
    """The file's description, and its [study] table."""
    with naming(path):
        values = dotted(read_toml(path))
        for name in StudyTable.model_fields:
            if any(key.partition(".")[0] == name for key in values):
                raise InputError(f"{name} belongs in the [study] table, as study.{name}")
        table = {
            key.removeprefix("study."): value
            for key, value in values.items()
            if key.startswith("study.")
        }
        return str(values.get("description", "")), _validated(table)


def _validated(table: dict[str, object]) -> StudyTable:
    try:
        return StudyTable.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
    name = str(first["loc"][0])
    if name not in StudyTable.model_fields:
        raise unknown("key", f"study.{name}", (f"study.{key}" for key in StudyTable.model_fields))
    if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
        raise cause
    must_be = StudyTable.model_fields[name].description
    raise InputError(f"study.{name} must be {must_be}, not {reprlib.repr(table[name])}")
