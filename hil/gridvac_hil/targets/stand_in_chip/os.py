"""The unix port's `os`, with an RP2040's `uname`."""

from collections import namedtuple

from uos import *  # noqa: F403


def uname():
    return namedtuple("uname", ["machine"])("a stand-in with RP2040")
