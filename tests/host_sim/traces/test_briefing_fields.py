import json

import pytest

import gridvac
from gridvac.targets.host import HostTarget
from gridvac.traces.replay import replay

MAP = {"left": -1, "top": -1, "rows": ["000000"] * 3}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("trace") / "t.jsonl"
    gridvac.run("room", ["reflex", "reflex"], settings={"run.steps": 1}, trace=path)
    return [json.loads(line) for line in path.read_text().splitlines()[:2]]


@pytest.fixture
def replayed(recorded, tmp_path):
    def call(briefing, later=None, agents=("lanes",)):
        header, step = recorded
        briefings = [header["briefings"][0] | briefing] * len(agents)
        lines = [header | {"agents": agents, "briefings": briefings}, step | {"briefing": later}]
        (path := tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, lines)) + "\n")
        return replay(path, [], HostTarget(), {})

    return call


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("seed", -1),
        ("beacon_range_tenths", 10**30),
        ("move_cost", -5),
        ("wall_sensor", "sonar"),
        ("keep_out", [[1]]),
        ("rooms", [[0, 0, 10**30, 1]]),
        ("stored_map", {"x": 1}),
        ("stored_map", MAP | {"rows": 3}),
        ("stored_map", MAP | {"rows": ["00", "zz"]}),
        ("stored_map", MAP | {"rows": ["00", "0000"]}),
        ("stored_map", MAP | {"left": 50}),
        ("stored_map", MAP | {"x": 9, "y": 0}),
    ],
)
def test_a_briefing_out_of_range_is_refused(replayed, name, value):
    with pytest.raises(gridvac.InputError, match=f"t.jsonl: its briefing's {name} must be"):
        replayed({name: value})
    with pytest.raises(gridvac.InputError, match=f"t.jsonl: step 0: its briefing's {name}"):
        replayed({}, later={name: value})


def test_only_a_lone_robot_is_briefed_again(replayed):
    with pytest.raises(gridvac.InputError, match="lone robot"):
        replayed({}, later={"seed": 1}, agents=["reflex", "reflex"])


def test_a_built_in_agent_that_a_trace_trips_gives_an_error(replayed, monkeypatch):
    monkeypatch.setattr("gridvac.targets.think_limit.ThinkLimit.act_of", lambda *_: {}.pop)
    with pytest.raises(gridvac.InputError, match="may be damaged"):
        replayed({})
