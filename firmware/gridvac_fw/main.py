"""What the board's `main.py` calls."""

import sys

from gridvac_fw.identity import FOLDER, USER_PACKAGE
from gridvac_fw.link.serve import serve_console


def main() -> None:
    sys.path.append(FOLDER + "/" + USER_PACKAGE)
    serve_console()
