"""The last run's percepts and actions, in flash: a line of JSON, then a record a step."""

import json
import struct

from gridvac_fw.agent import Briefing, Percept

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gridvac_fw.devices.interfaces import Chip

LOG_FILE = "gridvac_log.bin"
RECORD_FORMAT = "<Bhh"  # action | blocked << 3 | dirt << 4, battery, beacon
REPORT_FORMAT = "<Bhhii"  # the same, and the believed place in millimetres
_FLUSH_BYTES = 640


class Log:
    """Writing flash stops interrupts and loses serial bytes, so flush it only at rest."""

    def __init__(self, chip: "Chip") -> None:
        self._save, self._append = chip.saver(LOG_FILE), chip.appender(LOG_FILE)
        self._report = chip.reporter()
        self._records = bytearray()
        self.is_cut_short = False  # the flash is full

    def begin(self, agent: str, briefing: Briefing, steps: int) -> None:
        fields = {name: getattr(briefing, name) for name in briefing.__dict__}
        head = {"format": 1, "agent": agent, "briefing": fields, "steps": steps}
        self._records, self.is_cut_short = bytearray(), False
        try:
            self._save(json.dumps(head).encode() + b"\n")
        except OSError:
            self.is_cut_short = True

    def add(self, record: bytes, action: int, x_mm: float, y_mm: float) -> None:
        record = bytes((record[0] | action,)) + record[1:]
        self._records += record
        self._report(record + struct.pack("<ii", int(x_mm), int(y_mm)))

    def is_due(self) -> bool:
        return len(self._records) >= _FLUSH_BYTES

    def flush(self) -> None:
        records, self._records = self._records, bytearray()
        try:
            if records and not self.is_cut_short:
                self._append(bytes(records))
        except OSError:
            self.is_cut_short = True


def record_of(percept: Percept) -> bytes:
    """Take it before the agent has the percept, which it may change."""
    flags = percept.blocked << 3 | percept.dirt << 4
    return struct.pack(RECORD_FORMAT, flags, percept.battery, percept.beacon)
