"""How well the whole robot cleans, by the simulator's truth."""

import json
from math import dist

import numpy as np
import pytest

import gridvac
from gridvac.config.boards import built_in_boards
from gridvac_fw.mapping import grid

both = pytest.mark.parametrize("robot", ["pico-create2", "pico-diy"])
TWO_ROOMS = """
OOOOOOOOOOO
O----O----O
OA--------O
O---------O
O----O----O
OOOOOOOOOOO
"""
# The two blocks leave 424 mm between their corners, and that is the only way to the east.
DIAGONAL_GAP = """
OOOOOOOOOO
O----O---O
OA---O---O
O--------O
O--O-----O
OOOOOOOOOO
"""
DOORWAY_MM = [1600, 600, 1700, 1200]


@pytest.fixture
def clean(tmp_path):
    def run(robot, rows, settings=None, **options):
        (tmp_path / "floor.txt").write_text(rows.lstrip())
        settings = {"map.file": tmp_path / "floor.txt"} | (settings or {})
        return gridvac.run(board=robot, settings=settings, **options)

    return run


def steps_of(trace):
    return [json.loads(line) for line in trace.read_text().splitlines()[1:-1]]


def path_of(steps):
    return np.array([place for step in steps for place in step["motion"]["path"]])


@both
def test_it_cleans_both_sides_of_a_doorway_with_a_threshold_on_rough_wheels(robot, clean):
    result = clean(
        robot, TWO_ROOMS, {"physics.errors": "rough", "physics.thresholds": [DOORWAY_MM]}
    )
    assert (result.at_dock, result.message) == (True, "")
    assert result.head_coverage > 0.93


@both
def test_it_finds_a_diagonal_gap(robot, clean):
    result = clean(robot, DIAGONAL_GAP)
    assert result.at_dock
    assert result.head_coverage > 0.93


@pytest.mark.parametrize(("robot", "radius_mm"), [("pico-create2", 174), ("pico-diy", 160)])
def test_it_follows_an_edge_closely_and_the_trace_replays(robot, radius_mm, cli, tmp_path):
    settings = {"map.kind": "clear", "map.size": [9, 4], "robot.start": [1, 2]}
    gridvac.run(board=robot, settings=settings, trace=tmp_path / "t.jsonl")
    steps = steps_of(tmp_path / "t.jsonl")
    path = path_of(step for step in steps if step["action"] == step["percept"].get("edge"))
    for wall_mm, side in ((300, 1), (1500, -1)):  # the two long walls
        along = path[(abs(path[:, 0] - 1800) < 800) & (side * (path[:, 1] - wall_mm) < 400)]
        assert np.ptp(along[:, 0]) > 1200
        assert np.mean(side * (along[:, 1] - wall_mm) - radius_mm) < 12
    assert cli("replay", "t.jsonl", "--json").json["matched"] == len(steps)


def test_it_recharges_in_mid_clean_and_finishes(clean, tmp_path):
    board = built_in_boards()["pico-create2"].read_text()
    (tmp_path / "small").mkdir()
    (tmp_path / "small/board.toml").write_text(board.replace("= 2600", "= 60"))
    result = clean(tmp_path / "small", TWO_ROOMS, trace=tmp_path / "t.jsonl")
    states = [step["motion"]["state"] for step in steps_of(tmp_path / "t.jsonl")]
    assert "cleaning" in states[states.index("charging") :]
    assert (result.at_dock, result.message) == (True, "")
    assert result.head_coverage > 0.93


@pytest.mark.slow
def test_walls_keep_the_pose_true_on_a_carpet_that_pushes_it_aside(tmp_path):
    settings = {"map.kind": "clear", "map.size": 9, "physics.carpets": [[700, 700, 2600, 2600]]}
    settings["physics.carpet_drift"] = 0.025
    errors_mm = []
    for seed in range(3):
        gridvac.run(board="pico-diy", settings=settings, seed=seed, trace=tmp_path / "t.jsonl")
        last = [s["motion"] for s in steps_of(tmp_path / "t.jsonl") if s["motion"]["path"]][-20:-2]
        errors_mm.append(min(dist(motion["believed"], motion["path"][-1]) for motion in last))
    assert np.median(errors_mm) < 300  # uncorrected, the drift comes to over half a metre


@pytest.mark.slow
def test_it_turns_back_from_a_threshold_that_is_too_high(clean):
    settings = {"physics.thresholds": [DOORWAY_MM], "physics.threshold_mm": 30}
    result = clean("pico-create2", TWO_ROOMS, settings)
    assert result.at_dock
    assert 0.4 < result.head_coverage < 0.7


@both
def test_it_backs_out_of_a_short_stall(robot):
    jam = {"kind": "jam", "at_s": 30, "seconds": 0.5}
    settings = {"map.kind": "clear", "map.size": 4, "physics.events": [jam]}
    result = gridvac.run(board=robot, settings=settings)
    assert (result.at_dock, result.message) == (True, "")


def test_a_finger_on_the_button_does_not_become_the_gyros_bias():
    settings = {"map.kind": "clear", "map.size": 5, "physics.button_jolt_deg_s": 3}
    result = gridvac.run(board="pico-diy", settings=settings | {"physics.start": "button"})
    assert result.at_dock
    assert result.head_coverage > 0.95


def test_a_dirty_floor_gets_further_passes():
    room = {"map.kind": "clear", "map.size": 6, "physics.pickup": 0.5}
    light, heavy = (
        gridvac.run(board="pico-diy", settings=room | {"dirt.rate": rate}) for rate in (0, 1)
    )
    assert (light.sucks, heavy.sucks > 3) == (0, True)


@pytest.mark.parametrize("agent", ["nearest", "random", "patrol"])
def test_any_grid_agent_drives_the_robot_and_the_body_brings_it_home(agent):
    settings = {"map.kind": "clear", "map.size": 5, "run.steps": 60}
    result = gridvac.run(board="pico-diy", agent=agent, settings=settings)
    assert (result.at_dock, result.message) == (True, "")
    assert result.moves > 10


def test_with_no_room_for_its_map_it_goes_home_and_says_why(monkeypatch):
    monkeypatch.setattr(grid, "_MAX_SIDE_CELLS", 16)
    result = gridvac.run(board="pico-diy", settings={"map.kind": "clear", "map.size": 12})
    assert (result.at_dock, "no room for a larger map" in result.message) == (True, True)


@pytest.mark.parametrize("error", [-0.17, -0.05, 0.17])
def test_it_measures_a_gyro_that_is_far_off_and_so_keeps_its_place(error):
    physics = {"random_signs": False, "gyro_scale_error": error}
    settings = {"map.kind": "clear", "map.size": 7, "physics": physics}
    result = gridvac.run(board="pico-create2", settings=settings)
    assert (result.message, result.at_dock) == ("", True)
    assert result.head_coverage > 0.95
