"""MicroPython's littlefs filesystem in a Pico's flash."""

from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from littlefs import LittleFS, UserContext

# These are MicroPython's for the board RPI_PICO: the last 1408 KB of 2 MB.
FILESYSTEM_OFFSET = 0xA0000
_BLOCK_BYTES = 4096
_BLOCKS = 352


def filesystem_image(files: Mapping[str, bytes]) -> bytes:
    """An image with these files, which is far quicker than copying them to an emulated chip."""
    # A small write size keeps folders quick to search, and every MicroPython reads version 2.0.
    flash = LittleFS(
        block_size=_BLOCK_BYTES,
        block_count=_BLOCKS,
        prog_size=16,
        read_size=16,
        disk_version=0x20000,
    )
    for path, content in files.items():
        flash.makedirs(str(PurePosixPath("/", path).parent), exist_ok=True)
        with flash.open(path, "wb") as file:
            file.write(content)
    flash.unmount()
    return bytes(flash.context.buffer)


def read_files(chip_flash: bytearray, names: Iterable[str]) -> dict[str, bytes]:
    """Those of these files in the top folder that the chip's flash now holds."""
    image = bytearray(chip_flash[FILESYSTEM_OFFSET : FILESYSTEM_OFFSET + _BLOCK_BYTES * _BLOCKS])
    flash = LittleFS(UserContext(buffer=image), block_size=_BLOCK_BYTES, block_count=_BLOCKS)
    files = {}
    for name in set(names) & set(flash.listdir("/")):
        with flash.open(name, "rb") as file:
            files[name] = file.read()
    return files
