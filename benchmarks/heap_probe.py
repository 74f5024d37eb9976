"""Runs on MicroPython: `cleaner`, writing the whole firmware's live heap to $GRIDVAC_HEAP_FILE."""

import gc
import os

from gridvac_fw.agent import Briefing, Percept
from gridvac_fw.agents.cleaner import Cleaner

_STEPS_PER_SAMPLE = 128


class Probed(Cleaner):
    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self._steps = 0

    def act(self, percept: Percept) -> int:
        action = super().act(percept)
        self._steps += 1
        if self._steps % _STEPS_PER_SAMPLE == 0:
            gc.collect()
            live_bytes = gc.mem_alloc()
            with open(os.getenv("GRIDVAC_HEAP_FILE"), "a") as file:
                print(live_bytes, file=file)
        return action
