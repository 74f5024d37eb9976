"""Looks inside an agent, compiled or not."""

import io
import pickle
from array import array

SMALL_INTEGERS = range(-(1 << 30), 1 << 30)  # MicroPython keeps these without heap, on every chip


def numbers_in(agent):
    """Every number that it holds. A byte string counts as its length.

    A compiled class has no `__dict__`, but pickling reaches its C attributes too.
    """
    found = []

    class Collector(pickle.Pickler):
        def persistent_id(self, item):
            if isinstance(item, int | float):
                found.append(item)
            elif isinstance(item, array):
                found.extend(item)
            elif isinstance(item, bytes | bytearray):
                found.append(len(item))
            elif not isinstance(item, type):
                return None  # look inside it
            return "seen"

    Collector(io.BytesIO()).dump(agent)
    return found


def unportable_numbers_in(agent):
    return [n for n in numbers_in(agent) if isinstance(n, float) or n not in SMALL_INTEGERS]
