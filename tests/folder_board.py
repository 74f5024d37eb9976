"""A folder that stands in for a board's filesystem, for tests of flashing."""

import io
from contextlib import chdir, redirect_stdout

from mpremote.transport import Transport


class Unplugged(Exception):
    pass


class FolderRepl(Transport):
    """Runs in CPython what mpremote would send to a board."""

    def __init__(self, folder, commands=10**6):
        self._folder, self._commands, self._names = folder, commands, {}
        self.exec("import binascii, hashlib, os, sys")

    def exec(self, code):
        self._commands -= 1
        if self._commands < 0:
            if "f" in self._names:
                self._names["f"].close()
            raise Unplugged
        with chdir(self._folder), redirect_stdout(io.StringIO()) as printed:
            exec(code, self._names)
        return printed.getvalue().encode()

    def eval(self, expression):
        return eval(self.exec(f"print(repr({expression}))"))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def quietly(*_):
    pass
