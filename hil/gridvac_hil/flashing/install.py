"""Makes a board's files equal to a build's. Cut off at any point, it can be run again."""

import hashlib
from base64 import b64encode
from collections.abc import Iterator
from itertools import count
from pathlib import PurePosixPath

from gridvac_hil.flashing.build import MAIN, PACKAGE, Files
from gridvac_hil.flashing.phases import COMPARE, COPY, Progress
from gridvac_hil.flashing.repl import READY, Repl

_UNFINISHED_MAIN = f"{PACKAGE}/main.tmp"
_FOLDER = "folder"
_CHUNK_BYTES = 4096  # of base64; a larger one saves round trips, and needs more of the heap

# Runs on the board, and prints a line for each file and folder; 0x4000 is the type of a folder.
# A file whose size is not among the build's cannot be right, so it is not hashed.
_SURVEY = f"""
def survey(path, entry):
    if entry[1] == 0x4000:
        for inner in os.ilistdir(path):
            survey(path + "/" + inner[0], inner)
        print("{_FOLDER}", path)
    elif entry[3] in sizes:
        digest = hashlib.sha256()
        with open(path, "rb") as file:
            while chunk := file.read(1024):
                digest.update(chunk)
        print(binascii.hexlify(digest.digest()[:8]).decode(), path)
    else:
        print("other", path)
"""

# Runs on the board, and stores the files that arrive on its standard input, where they cost its
# compiler nothing. They come as base64, which holds no Ctrl-C, so that key can stay on: it ends
# this program if the host has gone. The board asks for each piece only when it can read all of
# it at once, as a UART's buffer is small.
_RECEIVE = f"""
def receive(stdin, buffer):
    while True:
        print(end={READY.decode()!r})
        left, path = stdin.readline().decode()[:-1].split(" ", 1)
        if not path:
            return
        left = int(left)
        try:
            with open(path, "wb") as file:
                while left:
                    chunk = buffer[:left]
                    print(end={READY.decode()!r})
                    left -= stdin.readinto(chunk)
                    file.write(binascii.a2b_base64(chunk))
        except OSError as error:
            raise OSError(error.errno, path)
receive(sys.stdin.buffer, memoryview(bytearray({_CHUNK_BYTES})))
"""
_NO_MORE_FILES = b"0 \n"


def install(repl: Repl, files: Files, progress: Progress) -> tuple[int, str | None]:
    """Makes the board's firmware equal to `files`, and leaves its other files alone.

    main.py is removed first and put back last, so that half a firmware never runs. Returns the
    number of files copied, and the new name of a main.py that was the user's own.
    """
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents[:-1]}
    wanted = dict.fromkeys(sorted(folders), _FOLDER)
    wanted |= {path: hashlib.sha256(content).hexdigest()[:16] for path, content in files.items()}
    progress(COMPARE, 0, len(wanted))
    present = _survey(repl, files, len(wanted), progress)
    if present == wanted:
        return 0, None

    main_now = present.pop(MAIN, None)
    missing = [path for path, what in wanted.items() if present.get(path) != what]
    to_copy = {path: files[path] for path in missing if path in files}
    progress(COPY, 0, sum(map(len, to_copy.values())))
    backup = None
    if main_now == wanted[MAIN]:
        repl.exec(f"os.remove({MAIN!r})")
    elif main_now:
        taken = repl.eval("os.listdir()")
        names = (f"main_backup_{number}.py" for number in count(1))
        backup = next(name for name in names if name not in taken)
        repl.exec(f"os.rename({MAIN!r}, {backup!r})")
    for path, what in present.items():  # what a folder holds comes before it
        is_folder = what == _FOLDER
        if path not in wanted or is_folder != (path in folders):
            repl.exec(f"os.rmdir({path!r})" if is_folder else f"os.remove({path!r})")
    if new_folders := [path for path in missing if path in folders]:
        repl.exec(f"for path in {new_folders!r}: os.mkdir(path)")
    repl.exec_with_input(_RECEIVE, _pieces(to_copy, progress))
    repl.exec(f"os.rename({_UNFINISHED_MAIN!r}, {MAIN!r})")
    return len(to_copy), backup


def _survey(repl: Repl, files: Files, expected_lines: int, progress: Progress) -> dict[str, str]:
    """What _SURVEY says of each file and folder that is the firmware's to replace."""
    entries = [entry for entry in repl.eval("list(os.ilistdir())") if entry[0] in (MAIN, PACKAGE)]
    if not entries:
        return {}
    printed = bytearray()

    def hear(data: bytes) -> None:
        printed.extend(data)
        if b"\n" in data:
            progress(COMPARE, min(printed.count(b"\n"), expected_lines), expected_lines)

    sizes = tuple({len(content) for content in files.values()})
    calls = "".join(f"survey({entry[0]!r}, {entry!r})\n" for entry in entries)
    repl.exec(f"sizes = {sizes!r}\n{_SURVEY}{calls}", hear)
    text = printed.rpartition(b"\n")[0].decode(errors="replace")  # the REPL's end mark follows
    lines = (line.partition(" ") for line in text.splitlines())
    return {path: what for what, _, path in lines}


def _pieces(files: Files, progress: Progress) -> Iterator[bytes]:
    """What _RECEIVE reads: for each file, a line with its length and path, and then its chunks."""
    total_bytes = sum(map(len, files.values()))
    done_bytes = 0
    for path, content in files.items():
        encoded = b64encode(content)
        yield f"{len(encoded)} {_UNFINISHED_MAIN if path == MAIN else path}\n".encode()
        for start in range(0, len(encoded), _CHUNK_BYTES):
            yield encoded[start : start + _CHUNK_BYTES]
        done_bytes += len(content)
        progress(COPY, done_bytes, total_bytes)
    yield _NO_MORE_FILES
