"""Traces: JSON Lines, written as the run goes so that a killed run leaves a readable file."""

import json
import re
import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from pydantic import BaseModel

from gridvac.config.files import naming, require_file
from gridvac.config.outputs import OutputKind, first_bytes, open_growing, write_whole
from gridvac.config.tables import checked
from gridvac.errors import InputError
from gridvac.traces.records import FORMAT, Header, RunFailure, Step
from gridvac.traces.result import Result

_MAX_LINE_CHARACTERS = 64 << 20  # the header of the largest map, with dirt on every cell
_Record = TypeVar("_Record", bound=BaseModel)


def _is_trace(path: Path) -> bool:
    if (head := first_bytes(path)).startswith(b"{"):
        return bool(re.match(rb'{"format": ?\d+, ?"scenario":', head))
    return path.resolve().suffix.lower() == ".jsonl"  # a damaged one


TRACE_KIND = OutputKind("a trace", _is_trace)


@dataclass
class TraceEnd:
    """A trace's last line. A trace that was cut short has neither a result nor a failure."""

    result: dict[str, Any] | None = None
    failure: RunFailure | None = None


class TraceWriter:
    """Opens its file only when the run starts, so a run that cannot start loses no old trace."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file: BinaryIO | None = None

    def start(self, header: Header) -> None:
        self._file = open_growing(self._path, _line(_header_json(header)))

    def step(self, step: Step) -> None:
        self._write(step.to_json())

    def finish(self, result: Result) -> None:
        self._write(json.dumps({"result": result.to_dict()}))

    def fail(self, failure: RunFailure) -> None:
        if self._file:
            self._write(_failure_json(failure))

    def close(self) -> None:
        if self._file:
            with naming(self._path):
                self._file.close()

    def _write(self, line: str) -> None:
        assert self._file is not None
        with naming(self._path):
            self._file.write(_line(line))
            self._file.flush()


def save_trace(
    path: Path, header: Header, steps: Iterable[Step], failure: RunFailure | None
) -> None:
    """Writes the trace of a run that is over and has no result, such as a robot's log."""
    lines = [_header_json(header), *(step.to_json() for step in steps)]
    lines += [_failure_json(failure)] if failure else []
    write_whole(path, b"".join(map(_line, lines)))


def _header_json(header: Header) -> str:
    return json.dumps(header.model_dump(exclude=None if header.ground else {"ground"}))


def _failure_json(failure: RunFailure) -> str:
    return json.dumps({"failure": failure.model_dump()})


def _line(text: str) -> bytes:
    return f"{text}\n".encode()


def read_trace(path: Path, end: TraceEnd | None = None) -> tuple[Header, Iterator[Step]]:
    """The header, and the steps, which are read lazily. After the last, `end` is filled in."""
    end = end or TraceEnd()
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
                if isinstance(fields["result"], dict):
                    end.result = fields["result"]
                return
            with naming(path):
                if "failure" in fields:
                    end.failure = _record(RunFailure, fields["failure"], number)
                    if end.failure.step:
                        _check_robot(header, end.failure.step.robot, number)
                    return
                step = _record(Step, fields, number)
                _check_robot(header, step.robot, number)
            yield step

    return header, steps()


def _check_robot(header: Header, robot: int, number: int) -> None:
    if robot >= len(header.agents):
        raise InputError(f"line {number}: the header has no robot {robot}")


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
