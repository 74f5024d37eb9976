"""The stand-in names each call in text, which is the one part of `Chip` that mypy cannot check."""

import inspect
import json

import pytest

from gridvac_fw.devices.interfaces import Chip
from gridvac_fw.link import batch
from gridvac_fw.link.stand_in import StandInChip

NO_CHANNEL = ("ticks_ms", "was_reset_by_watchdog", "load")
OPENERS = [name for name in vars(Chip) if name[0] != "_" and name not in NO_CHANNEL]


@pytest.mark.parametrize("method", OPENERS)
def test_it_asks_the_host_for_the_same_call(method):
    _self, *parameters = inspect.signature(getattr(Chip, method)).parameters
    chip = StandInChip({})
    getattr(chip, method)(*parameters)  # each argument is its own name
    [(channel, call)] = batch.unpack(chip.give_outputs(), 0)
    assert (channel, json.loads(call)) == (batch.OPEN, [method, parameters])
