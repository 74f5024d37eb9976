"""Traces: JSON Lines, written as the run goes so that a killed run leaves a readable file."""

import json
import reprlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO, TypeVar

from pydantic import BaseModel

from gridvac.config.files import naming, require_file
from gridvac.config.tables import checked
from gridvac.errors import InputError
from gridvac.traces.records import FORMAT, Header, Step
from gridvac.traces.result import Result

_MAX_LINE_CHARACTERS = 64 << 20  # the header of the largest map, with dirt on every cell
_Record = TypeVar("_Record", bound=BaseModel)


class TraceWriter:
    """Opens its file only when the run starts, so a run that cannot start loses no old trace."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: TextIO | None = None

    def start(self, header: Header) -> None:
        with naming(self._path):
            self._file = self._path.open("w", buffering=1, encoding="utf-8")
        self._write(json.dumps(header.model_dump(exclude=None if header.ground else {"ground"})))

    def step(self, step: Step) -> None:
        self._write(step.model_dump_json(exclude_defaults=True))

    def finish(self, result: Result) -> None:
        self._write(json.dumps({"result": result.to_dict()}))

    def close(self) -> None:
        if self._file:
            with naming(self._path):
                self._file.close()

    def _write(self, line: str) -> None:
        assert self._file is not None
        with naming(self._path):
            self._file.write(line + "\n")


def read_trace(path: Path, result: dict[str, Any] | None = None) -> tuple[Header, Iterator[Step]]:
    """The header, and the steps, which are read lazily. After the last, `result` is filled in."""
    lines = _json_lines(path)
    number, first = next(lines, (1, {}))
    with naming(path):
        if "format" not in first:
            raise InputError("this is not a trace; record one with gridvac run --trace FILE")
        if first["format"] != FORMAT:
            found = reprlib.repr(first["format"])
            raise InputError(f"it has format {found}, and this gridvac reads {FORMAT}; upgrade it")
        header = _record(Header, first, number)
        if len(header.briefings) != len(header.agents):
            raise InputError(f"line {number}: each agent needs one briefing")

    def steps() -> Iterator[Step]:
        for number, fields in lines:
            if "result" in fields:
                if result is not None and isinstance(fields["result"], dict):
                    result.update(fields["result"])
                return
            with naming(path):
                step = _record(Step, fields, number)
                if step.robot >= len(header.agents):
                    raise InputError(f"line {number}: the header has no robot {step.robot}")
            yield step

    return header, steps()


def _json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    with naming(path):
        require_file(path)
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_CHARACTERS), ""), 1):
                if len(line) == _MAX_LINE_CHARACTERS:
                    raise InputError(f"line {number} is longer than any in a trace")
                if line.isspace():
                    continue
                try:
                    fields = json.loads(line)
                except (ValueError, RecursionError):
                    if number > 1 and not line.endswith("\n"):
                        return  # the run was killed in the middle of this line
                    fields = None
                if not isinstance(fields, dict):
                    raise InputError(
                        f"line {number} is not a JSON object in UTF-8, as a trace's are"
                    )
                yield number, fields


def _record(kind: type[_Record], fields: dict[str, Any], number: int) -> _Record:
    try:
        return checked(kind, fields)
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None
