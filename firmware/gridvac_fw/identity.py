"""What tells one installed firmware from another. The host computes the hash the same way."""

import hashlib
import json
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HASH_BYTES = 8
FOLDER = __file__.rsplit("/", 1)[0]
SETTINGS_FILE = "board.json"
USER_PACKAGE = "user"  # the agents that `gridvac flash --agent` adds, and what they import


def installed_files(folder: str) -> list[str]:
    """The paths of the code and settings below `folder`, relative to it and in a fixed order."""
    paths = []
    for name in sorted(os.listdir(folder)):
        if name.endswith(".py") or name.endswith(".mpy") or name == SETTINGS_FILE:
            paths.append(name)
        elif "." not in name and name != "__pycache__":
            paths.extend([name + "/" + path for path in installed_files(folder + "/" + name)])
    return paths


def firmware_hash(folder: str) -> bytes:
    """The start of a SHA-256 over the names and contents of the installed files."""
    digest = hashlib.sha256()
    for path in installed_files(folder):
        digest.update(path.encode())
        with open(folder + "/" + path, "rb") as file:
            while chunk := file.read(512):
                digest.update(chunk)
    return bytes(digest.digest()[:HASH_BYTES])


def board_settings() -> "dict[str, Any]":
    with open(FOLDER + "/" + SETTINGS_FILE) as file:
        settings: dict[str, Any] = json.load(file)
    return settings


def description() -> bytes:
    """JSON: the chip, its MicroPython, and the board, robot and agents that were flashed."""
    settings = board_settings()
    facts = {
        "machine": getattr(sys.implementation, "_machine", sys.platform),
        "micropython": ".".join([str(part) for part in sys.implementation.version[:3]]),
        "board": settings["name"],
        "robot": settings.get("robot"),
        "agents": settings["agents"],
    }
    return json.dumps(facts).encode()
