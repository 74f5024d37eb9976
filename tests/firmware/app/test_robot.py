"""The drivers and the robot's body, on the physical simulation."""

import json
from contextlib import contextmanager

import pytest
from PIL import Image

import gridvac
from gridvac.api import find_agents
from gridvac.config.boards import load_board
from gridvac.config.scenario import load_scenario
from gridvac.physical.robot import SimulatedRobot
from gridvac.targets.host import HostTarget

ROOM = {"map.kind": "clear", "map.size": [7, 6]}
both = pytest.mark.parametrize("robot", ["pico-create2", "pico-diy"])


def run(robot, settings=None, **options):
    return gridvac.run(board=robot, settings=ROOM | (settings or {}), **options)


def fault(kind, at_s=20, **more):
    return {"physics.events": [{"kind": kind, "at_s": at_s, **more}]}


@contextmanager
def unattended(robot, settings):
    """Switched on, with no host to command it."""
    scenario = load_scenario("home", ROOM | settings)
    simulated = SimulatedRobot(load_board(robot), scenario.settings, 0)
    with simulated.switched_on(HostTarget(), find_agents(None, scenario)[0]):
        yield simulated


@pytest.mark.parametrize("robot", ["pico-create2", "pico-diy", "esp32-diy"])
def test_the_button_starts_a_run_that_covers_the_room_and_docks(robot):
    with unattended(robot, fault("press", 8)) as simulated:
        simulated.sleep(7)
        assert (simulated.state, simulated.world.motors_off_at_ms) == ("idle", 0)
        simulated.sleep(20)
        assert simulated.state == "cleaning"
        simulated.run_until(lambda: simulated.state in ("idle", "stopped"), 900_000)
        simulated.sleep(3)
        world = simulated.world
        assert world.swept > 0.9
        assert (world.at_dock, world.charging, world.motors_running) == (True, True, False)


@both
@pytest.mark.parametrize("held_s", [0.1, 2])
def test_a_second_press_stops_it(robot, held_s):
    presses = [{"kind": "press", "at_s": at_s, "seconds": held_s} for at_s in (8, 25)]
    with unattended(robot, {"physics.events": presses}) as simulated:
        simulated.sleep(40)
        assert simulated.command({"do": "status"})["message"] == "the button was pressed"
        assert 25_000 <= simulated.world.motors_off_at_ms < 25_300 + 1000 * held_s


def test_a_press_under_a_host_leaves_the_roomba_standing():
    with unattended("pico-create2", fault("press", 8) | {"robot.start": "random"}) as simulated:
        simulated.sleep(6)
        simulated.command({"do": "status"})
        simulated.sleep(10)
        assert simulated.state == "idle"
        assert simulated.world.motors_off_at_ms < 8500


@both
@pytest.mark.parametrize(
    ("kind", "more", "within_ms", "message"),
    [
        ("crash", {}, 60, "Error"),
        ("ctrl_c", {}, 60, "KeyboardInterrupt"),
        ("hang", {}, 900, "watchdog"),
        ("reset", {}, 400, "reset"),
        ("lift", {}, 1000, "put the robot"),
        ("jam", {}, 1600, "stalled"),
        ("cut", {"pin": "sda"}, 150, "no data from the gyro"),
    ],
)
def test_motors_stop(robot, kind, more, within_ms, message):
    result = run(robot, fault(kind, **more))
    assert not result.motors_running
    assert result.motors_off_ms <= within_ms
    assert message in result.message


def test_motors_stop_when_the_roomba_falls_silent():
    result = run("pico-create2", fault("cut", pin="uart_rx"))
    assert result.motors_off_ms <= 150
    assert "no data from the robot's sensors" in result.message


@both
def test_a_cliff_counts_as_a_wall(robot):
    result = run(robot, {"map.size": [8, 7], "physics.cliffs": [[0, 0, 700, 700]]})
    assert (result.fell, result.at_dock) == (False, True)
    assert result.swept > 0.9


@both
def test_it_finds_a_dock_that_it_did_not_start_on(robot):
    assert run(robot, {"robot.start": "random"}).at_dock


@both
def test_it_charges_a_low_battery_first(robot):
    with unattended(robot, {"physics.charge": 0.2}) as simulated:
        simulated.command({"do": "clean"})
        simulated.sleep(60)
        assert (simulated.state, simulated.world.charging) == ("charging", True)
        assert simulated.world.motors_off_at_ms == 0


@both
def test_a_dock_without_power_ends_in_a_message(robot):
    result = run(robot, fault("dock_off"))
    assert "cannot find its dock" in result.message
    assert not result.motors_running


@pytest.mark.parametrize(
    "settings",
    [
        {"physics.lost_bytes": 0.002, "physics.stray_bytes": 0.002},
        {"physics.mode_one_high": True, "physics.old_dock": True, "physics.mode_change_ms": 20},
    ],
)
def test_the_roomba_driver_copes(settings):
    result = run("pico-create2", settings)
    assert result.swept > 0.9
    assert result.charging


@both
def test_micropython_drives_as_the_host_does(robot, micropython):
    host, other = (run(robot, {"run.steps": 12}, target=name) for name in ("host", "micropython"))
    assert (other.digest, other.swept, other.at_dock) == (host.digest, host.swept, True)


def test_trace_replay_and_picture(cli, tmp_path):
    room = ["--set", "map.kind=clear", "--set", "map.size=6", "--board", "pico-diy"]
    result = cli("run", *room, "--trace", "t.jsonl", "--picture", "p.png", "--json").json
    lines = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
    assert len(lines) == result["steps"] + 2
    assert lines[0]["ground"]["board"] == "pico-diy"
    true, believed = next(
        (step["motion"]["path"][-1], step["motion"]["believed"])
        for step in reversed(lines[1:-1])
        if step["motion"]["path"]
    )
    assert believed == pytest.approx(true, abs=60)
    assert cli("replay", "t.jsonl").status == 0
    assert min(Image.open(tmp_path / "p.png").size) > 200


@both
def test_an_agent_that_keeps_heading_into_the_dock_stalls_no_wheel(robot, tmp_path):
    agent = tmp_path / "eastward.py"
    agent.write_text(
        "from gridvac_fw.agent import EAST, Agent\n"
        "class Eastward(Agent):\n    def act(self, percept): return EAST\n"
    )
    result = run(robot, {"run.steps": 80}, agent=agent)
    assert (result.message, result.steps, result.at_dock) == ("", 80, True)


def test_a_faulty_agent_is_reported_at_its_own_line(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from gridvac_fw.agent import Agent\n"
        "class Mine(Agent):\n"
        "    def act(self, percept):\n"
        "        return 1 // 0\n"
    )
    outcome = cli("run", "--board", "pico-diy", "--agent", "mine.py")
    assert outcome.status == 2
    assert "ZeroDivisionError" in outcome.err
    assert "line 4" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--board", "bare"], "no robot"),
        (["--board", "pico-diy", "--set", "robot.battery=50"], "no effect with a board"),
        (["--board", "pico-diy", "--agent", "cleaner", "--agent", "random"], "one robot"),
        (["--set", "physics.slip=0.1"], "board"),
    ],
)
def test_refusals(cli, arguments, message):
    outcome = cli("run", *arguments)
    assert outcome.status == 2
    assert message in outcome.err
