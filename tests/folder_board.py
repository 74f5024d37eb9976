"""A folder that stands in for a board's filesystem, for tests of flashing."""

import io
import os
from contextlib import chdir, redirect_stdout
from types import SimpleNamespace


class Unplugged(Exception):
    pass


def _ilistdir(path="."):
    for entry in os.scandir(path):
        yield entry.name, 0x4000 if entry.is_dir() else 0x8000, 0, entry.stat().st_size


class FolderRepl:
    """Runs in CPython what would be sent to a board. It is unplugged after so many messages."""

    def __init__(self, folder, messages=10**6):
        self._folder, self._messages = folder, messages
        self._names = {"os": SimpleNamespace(**vars(os), ilistdir=_ilistdir)}
        self.exec("import binascii, hashlib")

    def _count_message(self):
        self._messages -= 1
        if self._messages < 0:
            raise Unplugged

    def exec(self, code, data_consumer=lambda _: None):
        self._count_message()
        with chdir(self._folder), redirect_stdout(io.StringIO()) as printed:
            exec(code, self._names)
        data_consumer(printed.getvalue().encode() + b"\x04")
        return printed.getvalue().encode()

    def exec_with_input(self, code, pieces):
        def readline():
            self._count_message()
            return next(pieces)

        def readinto(buffer):
            buffer[:] = readline()
            return len(buffer)

        stdin = SimpleNamespace(buffer=SimpleNamespace(readline=readline, readinto=readinto))
        self._names["sys"] = SimpleNamespace(stdin=stdin)
        self.exec(code)

    def eval(self, expression):
        return eval(self.exec(f"print(repr({expression}))"))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def quietly(*_):
    pass
