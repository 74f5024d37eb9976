"""benchmarks/broken_firmware.py keeps in step with the firmware and the suite."""

from importlib import import_module

import pytest

from conftest import ROOT
from gridvac_hil.bench.file import BUILT_IN_SUITE, read_bench


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("broken_firmware")


def test_every_fault_still_applies_and_names_a_case(benchmark):
    cases = {case.name for case in read_bench(BUILT_IN_SUITE).cases}
    faults = benchmark.deliberate_faults()
    assert len({fault.name for fault in faults}) == len(faults) >= benchmark.MIN_FAULTS
    for fault in faults:
        compile(fault.broken_source(), fault.name, "exec")
        assert fault.case in cases
        assert fault.new != fault.old


def test_only_a_failure_with_the_right_words_is_a_catch(benchmark):
    fault = benchmark.DeliberateFault("", "", "", "", "", says="vacuum")
    failure = benchmark.CaseFailure
    assert fault.is_named_by(failure("a", "fail", "the vacuum never ran"))
    assert not fault.is_named_by(None)
    assert not fault.is_named_by(failure("a", "fail", "digest 1 is not the host's 2"))
    assert not fault.is_named_by(failure("a", "error", "vacuum"))
    assert not fault.is_named_by(failure("a", "fail", "vacuum: no answer in 5 s"))
