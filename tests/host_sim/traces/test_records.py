"""A step's record as JSON."""

import pytest

import gridvac
from gridvac.traces.records import Readings
from gridvac.traces.trace_file import read_trace


def test_ctrl_c_while_a_step_is_written_stays_a_keyboard_interrupt(tmp_path, monkeypatch):
    path = tmp_path / "trace.jsonl"
    gridvac.run(settings={"run.steps": 50}, trace=path)
    noisy_step = next(step for step in read_trace(path)[1] if step.truth)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Readings, "__eq__", interrupt)  # pydantic compares it with its default
    with pytest.raises(KeyboardInterrupt):
        noisy_step.to_json()
