"""The simulated board's files: in memory, or in the folder `physics.flash`, where they last."""

from collections import Counter
from pathlib import Path

from gridvac.config.files import naming
from gridvac.config.outputs import write_whole
from gridvac_fw.app.calibration import CALIBRATION_FILE
from gridvac_fw.app.job_marker import JOB_FILE
from gridvac_fw.app.log import LOG_FILE
from gridvac_fw.app.store import (
    DAMAGED_MAP_FILE,
    HISTORY_FILE,
    MAP_FILE,
    NETWORK_FILE,
    PROGRESS_FILE,
    ZONES_FILE,
)

STORE_FILES = (MAP_FILE, ZONES_FILE, PROGRESS_FILE, HISTORY_FILE)
FILES = (CALIBRATION_FILE, JOB_FILE, LOG_FILE, DAMAGED_MAP_FILE, *STORE_FILES)
_MAX_BYTES = 1 << 20  # about what a Pico has free


class Flash:
    def __init__(self, folder: str | None) -> None:
        self._folder = Path(folder).expanduser() if folder else None
        self.files = {name: bytearray() for name in (*FILES, NETWORK_FILE)}
        self.saves: Counter[str] = Counter()  # by file
        if self._folder:
            with naming(self._folder):
                self._folder.mkdir(parents=True, exist_ok=True)
                for name in FILES:
                    if (self._folder / name).exists():
                        with (self._folder / name).open("rb") as file:
                            self.files[name] += file.read(_MAX_BYTES)

    def save(self, name: str, data: bytes) -> None:
        self.files[name] = bytearray(data)
        self.saves[name] += 1
        if self._folder and name != NETWORK_FILE:  # its passwords stay in memory
            write_whole(self._folder / name, data)

    def append(self, name: str, data: bytes) -> None:
        self.files[name] += data
        if self._folder:
            with naming(self._folder), (self._folder / name).open("ab") as file:
                file.write(data)

    def paths(self) -> list[Path]:
        return [self._folder / name for name in FILES] if self._folder else []
