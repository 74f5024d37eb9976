"""A user's agent on MicroPython: its file, its name there, and its own line in a traceback."""

import inspect
import linecache
import re
from pathlib import Path

from gridvac.errors import AgentError
from gridvac.targets.agents import AgentSource
from gridvac_fw.identity import USER_PACKAGE

_FRAME = re.compile(r'\s*File "(.*)", line (\d+)')


def class_file(source: AgentSource) -> Path:
    """The file that holds a user's agent, which must be one that MicroPython can run."""
    if source.is_function:
        raise AgentError(
            f"{source.name} is a plain function, and runs on the host only; "
            "for MicroPython, write a class with the firmware's Agent interface"
        )
    try:
        return source.file or Path(inspect.getfile(source.given))  # type: ignore[arg-type]
    except (OSError, TypeError):
        raise AgentError(f"save {source.name} in a .py file to run it on MicroPython") from None


def module_name(file: Path) -> str:
    return re.sub(r"\W", "_", file.stem, flags=re.ASCII)


def name_on_a_board(source: AgentSource) -> str:
    return f"gridvac_fw.{USER_PACKAGE}.{module_name(class_file(source))}:{source.attribute}"


def explain_agent_error(traceback: str, file: Path, class_name: str) -> str:
    """Shortens a board's traceback to the error and the line of the user's own file."""
    lines = traceback.splitlines()
    frames = [found for line in lines if (found := _FRAME.match(line))]
    error = " ".join(
        line.strip() for line in lines if not (_FRAME.match(line) or line.startswith("Traceback"))
    )
    linecache.checkcache(str(file))
    source = linecache.getlines(str(file))
    own_lines = [
        int(frame[2])
        for frame in frames
        if module_name(Path(frame[1])) == module_name(file) and "gridvac_fw/" not in frame[1]
    ]
    if not own_lines and f"no module named 'gridvac_fw.{USER_PACKAGE}" in error:
        return f"the board has no {file.name}; add it with gridvac flash BOARD --agent {file}"
    if own_lines:
        number = own_lines[-1]
    elif "is not an action" in error:
        # An unknown action is noticed after the user's code has returned, so no frame is theirs.
        number = _line_of_act(source, class_name)
    else:
        number = 0
    if not 0 < number <= len(source):
        return f"{error}\n  {file.name}, line {number}" if number else error
    return f"{error}\n  {file}, line {number}: {source[number - 1].strip()}"


def _line_of_act(source: list[str], class_name: str) -> int:
    in_class = False
    for number, line in enumerate(source, 1):
        in_class |= bool(re.match(rf"class {re.escape(class_name)}\b", line))
        if in_class and line.lstrip().startswith("def act("):
            return number
    return 0
