"""Turns a board's traceback into the error and the user's own line."""

import linecache
import re
from pathlib import Path

_FRAME = re.compile(r'\s*File "(.*)", line (\d+)')


def explain_fault(traceback: str, file: Path, class_name: str) -> str:
    lines = traceback.splitlines()
    frames = [found for line in lines if (found := _FRAME.match(line))]
    error = " ".join(
        line.strip() for line in lines if not (_FRAME.match(line) or line.startswith("Traceback"))
    )
    linecache.checkcache(str(file))
    source = linecache.getlines(str(file))
    own = [int(frame[2]) for frame in frames if Path(frame[1]).name == file.name]
    if not own and f"no module named '{file.stem}'" in error:
        return f"the board has no {file.name}; copy it there with: mpremote cp {file} :"
    # An unknown action is noticed after the user's code has returned, so no frame is theirs.
    returned = "is not an action" in error
    number = own[-1] if own else _line_of_act(source, class_name) if returned else 0
    if not 0 < number <= len(source):
        return error
    return f"{error}\n  {file}, line {number}: {source[number - 1].strip()}"


def _line_of_act(source: list[str], class_name: str) -> int:
    in_class = False
    for number, line in enumerate(source, 1):
        in_class |= bool(re.match(rf"class {re.escape(class_name)}\b", line))
        if in_class and line.lstrip().startswith("def act("):
            return number
    return 0
