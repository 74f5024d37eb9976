"""A Pico's small stack, where it is deepest: in an agent of a robot that a host simulates."""

import pytest

import gridvac
from gridvac.config.boards import load_board
from gridvac.targets.agents import find_agent
from gridvac_hil.emulators.served_pico import served_pico
from gridvac_hil.flashing.build import build

SUBCLASS = "from gridvac_fw.agents.{0} import {1}\n\n\nclass Mine({1}):\n    pass\n"


@pytest.mark.slow
@pytest.mark.timeout(600)
@pytest.mark.parametrize("name", ["cleaner", "patrol"])
def test_a_subclass_of_a_built_in_agent_loads_and_acts_as_on_the_host(uf2, tmp_path, name):
    agent = tmp_path / "mine.py"
    agent.write_text(SUBCLASS.format(name, name.title()))
    case = {"agent": str(agent), "board": "pico-diy", "settings": {"physics.minutes": 0.1}}
    with served_pico(uf2, build(load_board("pico-diy"), [find_agent(str(agent))])) as pico:
        on_chip = gridvac.run(target=pico.port, **case)
    assert on_chip.steps > 0
    assert on_chip.digest == gridvac.run(**case).digest
