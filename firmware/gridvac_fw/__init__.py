"""What goes on the board. Runs unchanged on MicroPython and CPython."""

try:  # on a computer, this swaps in the compiled copies
    import gridvac_compiled  # type: ignore[import-not-found]  # noqa: F401
except ImportError:
    pass
