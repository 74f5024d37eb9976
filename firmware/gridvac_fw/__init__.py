"""What goes on the board. Runs unchanged on MicroPython and CPython."""
