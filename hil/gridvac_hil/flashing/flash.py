"""Puts a build on a board. Cut off at any point, it leaves the REPL and can be run again."""

import hashlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from gridvac.config.boards import Board
from gridvac.errors import TargetError
from gridvac_hil.flashing.build import MAIN, PACKAGE, Files, hash_of
from gridvac_hil.flashing.repl import Repl, raw_repl
from gridvac_hil.link.handshake import Identity, identify
from gridvac_hil.link.lockstep import Link
from gridvac_hil.link.ports import INSTALL_MICROPYTHON
from gridvac_hil.link.reset import soft_reset
from gridvac_hil.link.robot_channel import client_on_link
from gridvac_hil.link.serial_port import SerialPort

OLDEST_MICROPYTHON = (1, 21)
_UNFINISHED_MAIN = f"{PACKAGE}/main.tmp"
_CHUNK_BYTES = 1024
_BOOT_S = 60  # enough for an emulated chip

# The last four arguments of check_interpreter, as the board evaluates them.
_FACTS = (
    "sys.implementation.name, sys.implementation.version[:3], sys.platform, "
    "getattr(sys.implementation, '_mpy', 0) & 255"
)

# Runs on the board, and lists each file with its hash; 0x4000 is the mode bit of a folder.
# It prints as it goes, which shows the host that it is alive.
_SURVEY = """
def survey(path):
    if os.stat(path)[0] & 0x4000:
        for name in os.listdir(path):
            survey(path + "/" + name)
        print("folder", path)
        return
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while chunk := file.read(512):
            digest.update(chunk)
    print(binascii.hexlify(digest.digest()[:8]).decode(), path)
"""
_FOLDER = "folder"

Progress = Callable[[int, int], None]  # bytes copied, of how many


@dataclass(frozen=True)
class FlashResult:
    identity: Identity
    copied: int  # files; the others were already right
    backup: str | None  # where the board's own main.py now is


def flash(
    port: str, board: Board, files: Files, progress: Progress = lambda *_: None
) -> FlashResult:
    with raw_repl(port) as repl:
        repl.exec("import binascii, hashlib, os, sys")
        check_interpreter(board, files, *repl.eval(f"({_FACTS})"))
        copied, backup = install(repl, files, progress)
    with closing(SerialPort(port)) as serial_port:
        soft_reset(serial_port, _BOOT_S)
        return FlashResult(verify(Link(serial_port, _BOOT_S), files), copied, backup)


def verify(link: Link, files: Files) -> Identity:
    """A board answers even if its drivers failed, so a robot is asked for its status too."""
    try:
        identity = identify(link)
        if identity.robot:
            with client_on_link(link) as robot:
                robot.status()
    except TargetError as error:
        raise TargetError(f"the firmware was copied, and did not start: {error}") from None
    if identity.firmware != (expected := hash_of(files)):
        raise TargetError(
            f"the board runs firmware {identity.firmware}, not the {expected} just copied; "
            "check that its boot.py starts no other copy, and flash again"
        )
    return identity


def check_interpreter(
    board: Board, files: Files, name: str, version: tuple[int, ...], chip: str, mpy_version: int
) -> None:
    found = f"{name} {'.'.join(map(str, version))}"
    if name != "micropython" or version < OLDEST_MICROPYTHON:
        oldest = ".".join(map(str, OLDEST_MICROPYTHON))
        raise TargetError(
            f"the board has {found}, and needs MicroPython {oldest} or later.\n"
            f"{INSTALL_MICROPYTHON}"
        )
    ours = files[f"{PACKAGE}/main.mpy"][1]  # the second byte of a .mpy file is its version
    if mpy_version != ours:
        raise TargetError(
            f"the board's {found} loads .mpy version {mpy_version}, and gridvac makes {ours}; "
            "upgrade gridvac, or put MicroPython 1.29 on the board"
        )
    if board.settings.chip not in ("any", chip):
        raise TargetError(
            f"{board.name} is for {board.settings.chip}, and this board is {chip}; "
            "choose another from gridvac list"
        )


def install(repl: Repl, files: Files, progress: Progress) -> tuple[int, str | None]:
    """Makes the board's firmware equal to `files`, and leaves its other files alone.

    main.py is removed first and put back last, so that half a firmware never runs. Returns the
    number of files copied, and the new name of a main.py that was the user's own.
    """
    top_level = repl.eval("os.listdir()")
    present = _survey(repl, [name for name in (MAIN, PACKAGE) if name in top_level])
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents[:-1]}
    wanted = dict.fromkeys(sorted(folders), _FOLDER)
    wanted |= {path: hashlib.sha256(content).hexdigest()[:16] for path, content in files.items()}
    if present == wanted:
        return 0, None
    backup = None
    if present.get(MAIN) == wanted[MAIN]:
        repl.fs_rmfile(MAIN)
    elif MAIN in present:
        names = (f"main_backup_{number}.py" for number in count(1))
        backup = next(name for name in names if name not in top_level)
        repl.exec(f"os.rename({MAIN!r}, {backup!r})")
    present.pop(MAIN, None)

    for path, what in present.items():  # what a folder holds comes before it
        is_folder, should_be_folder = what == _FOLDER, path in folders
        if path in wanted and is_folder == should_be_folder:
            continue
        if is_folder:
            repl.fs_rmdir(path)
        else:
            repl.fs_rmfile(path)
    missing = [path for path, what in wanted.items() if present.get(path) != what]
    total_bytes = sum(len(files.get(path, b"")) for path in missing)
    done_bytes = 0
    for path in missing:
        if path in folders:
            repl.fs_mkdir(path)
            continue
        repl.fs_writefile(_UNFINISHED_MAIN if path == MAIN else path, files[path], _CHUNK_BYTES)
        done_bytes += len(files[path])
        progress(done_bytes, total_bytes)
    repl.exec(f"os.rename({_UNFINISHED_MAIN!r}, {MAIN!r})")
    return len(set(missing) - folders), backup


def _survey(repl: Repl, paths: list[str]) -> dict[str, str]:
    """The hash of each file at or below `paths`, or _FOLDER."""
    printed = repl.exec(_SURVEY + "".join(f"survey({path!r})\n" for path in paths))
    lines = (line.partition(" ") for line in printed.decode(errors="replace").splitlines())
    return {path: what for what, _, path in lines}
