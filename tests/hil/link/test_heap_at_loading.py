"""Code that is loaded among garbage ends up scattered, and a Pico then has no gap of 2 KB left."""

import pytest

import gridvac

pytestmark = pytest.mark.usefixtures("micropython")

# Loading the file itself makes some garbage, as the unix port compiles it.
AGENT = """
import sys

if sys.implementation.name == "micropython":
    import gc

    allocated_bytes = gc.mem_alloc()
    gc.collect()
    garbage_bytes = allocated_bytes - gc.mem_alloc()
    assert garbage_bytes < 8192, garbage_bytes


def agent(dirty):
    return "suck"
"""


@pytest.mark.parametrize(
    "case",
    [
        {"settings": {"run.steps": 1}},
        {"board": "pico-diy", "settings": {"physics.minutes": 0.05}},
    ],
    ids=["grid", "robot"],
)
def test_an_agent_is_loaded_into_a_heap_without_garbage(tmp_path, case):
    agent = tmp_path / "mine.py"
    agent.write_text(AGENT)
    assert gridvac.run(agent=str(agent), target="micropython", **case).steps > 0
