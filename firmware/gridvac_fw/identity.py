"""The hash that tells one installed firmware from another. The host computes it the same way."""

import hashlib
import os

HASH_BYTES = 8


def code_files(folder: str) -> list[str]:
    """The paths of the code below `folder`, relative to it and in a fixed order."""
    paths = []
    for name in sorted(os.listdir(folder)):
        if name.endswith(".py") or name.endswith(".mpy"):
            paths.append(name)
        elif "." not in name and name != "__pycache__":
            paths.extend([name + "/" + path for path in code_files(folder + "/" + name)])
    return paths


def firmware_hash(folder: str) -> bytes:
    digest = hashlib.sha256()
    for path in code_files(folder):
        digest.update(path.encode())
        with open(folder + "/" + path, "rb") as file:
            while chunk := file.read(512):
                digest.update(chunk)
    return bytes(digest.digest()[:HASH_BYTES])
