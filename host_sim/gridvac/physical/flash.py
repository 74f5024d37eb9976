"""The simulated board's files: in memory, or in the folder `physics.flash`, where they last."""

from pathlib import Path

from gridvac.config.files import naming
from gridvac_fw.app.calibration import CALIBRATION_FILE
from gridvac_fw.app.job_marker import JOB_FILE
from gridvac_fw.app.log import LOG_FILE

FILES = (CALIBRATION_FILE, JOB_FILE, LOG_FILE)
_MAX_BYTES = 1 << 20  # about what a Pico has free


class Flash:
    def __init__(self, folder: str | None) -> None:
        self._folder = Path(folder).expanduser() if folder else None
        self.files = {name: bytearray() for name in FILES}
        if self._folder:
            with naming(self._folder):
                self._folder.mkdir(parents=True, exist_ok=True)
                for name in FILES:
                    if (self._folder / name).exists():
                        with (self._folder / name).open("rb") as file:
                            self.files[name] += file.read(_MAX_BYTES)

    def save(self, name: str, data: bytes) -> None:
        self.files[name] = bytearray(data)
        self._keep(name, data, "wb")

    def append(self, name: str, data: bytes) -> None:
        self.files[name] += data
        self._keep(name, data, "ab")

    def _keep(self, name: str, data: bytes, mode: str) -> None:
        if self._folder:
            with naming(self._folder), (self._folder / name).open(mode) as file:
                file.write(data)
