"""The soak's measure of the heap, on runs short enough for every test run."""

from importlib import import_module
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"
SAMPLE = "            gc.collect()\n"
ONE_BLOCK_A_SAMPLE = "            self.kept = (getattr(self, 'kept', None),)\n"


@pytest.mark.usefixtures("micropython")
@pytest.mark.parametrize("leak", ["", ONE_BLOCK_A_SAMPLE], ids=["sound", "leaking"])
def test_the_least_heap_grows_only_with_a_leak(monkeypatch, tmp_path, leak):
    monkeypatch.syspath_prepend(BENCHMARKS)
    soak = import_module("soak")
    source = (BENCHMARKS / "heap_probe.py").read_text().replace("SAMPLE = 128", "SAMPLE = 4")
    (probe := tmp_path / "probe.py").write_text(source.replace(SAMPLE, leak + SAMPLE))
    result, samples = soak.soak(1600, f"{probe}:Probed")
    first, last = soak.heap_floors(samples[32:])  # from step 128, when the room is mapped
    assert result.link["retries"] > 0
    assert (last > first) == bool(leak)
