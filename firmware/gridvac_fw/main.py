"""The board's entry point. A copy of this file is the board's `main.py`."""

from gridvac_fw.link.serve import serve_console

serve_console()
