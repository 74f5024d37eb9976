"""The one way to write a user's file: `check_outputs` before the work, then `write_whole`."""

import errno
import os
import re
import stat
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import BinaryIO

from gridvac.config.files import naming
from gridvac.errors import InputError

_HEAD_BYTES = 4096  # enough to tell each kind by
_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+")


@dataclass(frozen=True)
class OutputKind:
    """What an existing file must be, for an output to replace it."""

    name: str  # as in "it is not a trace"
    recognises: Callable[[Path], object]  # false, or raises InputError, for any other file

    @staticmethod
    def starting(name: str, pattern: bytes) -> "OutputKind":
        return OutputKind(name, lambda path: re.match(pattern, first_bytes(path), re.DOTALL))


Output = tuple[Path, OutputKind]


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).removeprefix(BOM_UTF8).lstrip()


def check_outputs(outputs: Iterable[Output], inputs: Iterable[Path]) -> None:
    """Refuses what would lose a file or cannot be written, and makes the outputs' folders."""
    taken = {_identity(path) for path in inputs}
    files = []
    for path, kind in outputs:
        with naming(path):
            if path.is_dir():
                raise InputError("is a folder; give a file's name")
            if path.is_file() or not path.exists():  # a pipe or a device has nothing to lose
                if _identity(path) in taken:
                    raise InputError("this command already uses that file; choose another name")
                taken.add(_identity(path))
            if not _is_stream(path):
                _check_kind(path, kind)
                files.append(path)
    for path in files:
        with naming(path):
            _check_writable(path)


def check_folder(path: Path) -> None:
    """Refuses a file in the way of a folder for outputs, and makes nothing."""
    with naming(path):
        nearest = next(each for each in (path, *path.absolute().parents) if os.path.exists(each))
        if not nearest.is_dir():
            raise InputError(f"{nearest.name} is a file; give a folder's name")


def write_whole(path: Path, content: bytes) -> None:
    """A file that is there already stays as it is, unless all of `content` is on the disk."""
    with naming(path):
        if _is_stream(path):
            with path.open("ab") as stream:
                stream.write(content)
        elif path.is_file() and not path.stat().st_size:
            _fill(path, content)
        else:
            try:
                _replace(Path(os.path.realpath(path)), content)
            except OSError as error:
                # Its folder is closed to us, or it is mounted by itself, as in a container.
                if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY):
                    raise
                path.write_bytes(content)


def open_growing(path: Path, beginning: bytes) -> BinaryIO:
    """Opens a file to append to. An old one stays until the new one's `beginning` is whole."""
    with naming(path):
        if _is_stream(path):  # opened only once, as a pipe's reader leaves when it closes
            stream = path.open("ab")
            stream.write(beginning)
            return stream
    write_whole(path, beginning)
    with naming(path):
        return path.open("ab")


def _is_stream(path: Path) -> bool:
    """A pipe, a device, or a name for an open file, as /dev/stdout is under `>> log`."""
    return bool(_DESCRIPTOR.fullmatch(os.path.abspath(path))) or (
        path.exists() and not path.is_file()
    )


def _identity(path: Path) -> object:
    """Equal for two names of one file. Letter case may not set apart two that are yet to be."""
    with suppress(OSError):
        if (found := path.stat()).st_ino:  # some network drives number no files
            return found.st_dev, found.st_ino
    return os.path.realpath(path).casefold()


def _check_kind(path: Path, kind: OutputKind) -> None:
    if not path.is_file() or (path.stat().st_size < _HEAD_BYTES and not first_bytes(path)):
        return
    with suppress(InputError):
        if kind.recognises(path):
            return
    raise InputError(f"it exists, and is not {kind.name}; choose another name, or move it away")


def _check_writable(path: Path) -> None:
    try:
        path.stat()
    except FileNotFoundError:
        path.parent.mkdir(parents=True, exist_ok=True)
        probe = _temporary_beside(Path(os.path.realpath(path)))
        probe.touch(exist_ok=False)
        probe.unlink()
    else:
        if not os.access(path, os.W_OK):
            raise InputError("it cannot be written; choose another name")


def _fill(empty: Path, content: bytes) -> None:
    """In place, since whoever made it may hold it open, as NamedTemporaryFile does."""
    try:
        empty.write_bytes(content)
    except BaseException:
        os.truncate(empty, 0)
        raise


def _replace(real: Path, content: bytes) -> None:
    temporary = _temporary_beside(real)
    try:
        with temporary.open("xb") as file:
            if real.exists():
                _copy_access(real.stat(), temporary)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(real)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _copy_access(old: os.stat_result, new: Path) -> None:
    """As far as this user and this file system allow."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, old.st_gid)
            os.chown(new, old.st_uid, -1)
    with suppress(OSError):
        new.chmod(stat.S_IMODE(old.st_mode))


def _temporary_beside(real: Path) -> Path:
    return real.with_name(f".gridvac-{token_hex(6)}.tmp")  # mkstemp would ignore the umask
