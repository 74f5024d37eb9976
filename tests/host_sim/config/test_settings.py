import numpy as np
import pytest

import gridvac

SCENARIO = 'base = "home"\n\n[map]\nsize = [8, 6]\n\n[run]\nuntil = "stop"\n'


@pytest.mark.parametrize(
    ("assignment", "named"),
    [
        ("map.sise=3", "did you mean map.size?"),
        ("battery=3", "did you mean robot.battery?"),
        ("sensor.wrong_dirt=0", "did you mean sensors.wrong_dirt?"),
        ("agent.dirt_prize=1", "did you mean agent.dirt_price?"),
        ("map.size=0", "map.size must be"),
        ("map.size=1023", "map.size must be"),
        ("map.size=true", "map.size must be"),
        ("map.size=" + "[" * 5000, "map.size must be"),
        ("dirt.rate=1.5", "dirt.rate must be"),
        ("dirt.rate=nan", "dirt.rate must be"),
        ("robot.battery=-1", "robot.battery must be"),
        ("run.until=never", "clean, stop or steps"),
        ("robot.start=[0, 0]", "robot.start [0, 0] is a wall"),
        ("robot.start=[900, 1]", "robot.start [900, 1]"),
        ("dirt.regrow=[[0.1], [0.1, 0.2]]", "dirt.regrow needs"),
        ("map.file=gone.map", "gone.map: no such file"),
        ("map.file=~nobody-here/a.map", "no such file"),
        ("seed=1", "choose from map.*, dirt.*, "),
        ("map.size", "KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_refused_by_name(cli, assignment, named):
    outcome = cli("run", "--set", assignment)
    assert (outcome.status, outcome.out) == (2, "")
    assert named in outcome.err


@pytest.mark.parametrize(
    "content",
    [
        SCENARIO.encode("utf-8-sig"),
        SCENARIO.encode("utf-16"),
        SCENARIO.replace("\n", "\r").encode(),
        SCENARIO.upper().encode(),
        SCENARIO.replace(" ", "\xa0").encode(),
    ],
)
def test_a_scenario_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "mine.toml").write_bytes(content)
    expected = gridvac.run(settings={"map.size": [8, 6]})
    assert gridvac.run(tmp_path / "mine.toml").digest == expected.digest


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("[map]\nsise = 3", "did you mean map.size?"),
        ('base = "hom"', "did you mean home?"),
        ("[map\n", "line 1"),
        ("dirt.rate = 0,5", "\n  dirt.rate = 0,5"),
        (r'map.file = "C:\Users\flat.txt"', "with / in place of"),
        (r'map.file = "maps\flat.txt"', "with / in place of"),
        ("[map]\nsize = 3\nSize = 4", "given twice"),
    ],
)
def test_a_bad_scenario_file_is_refused_by_name(cli, tmp_path, content, named):
    (tmp_path / "mine.toml").write_text(content)
    outcome = cli("run", "mine.toml")
    assert outcome.status == 2
    assert "mine.toml" in outcome.err
    assert named in outcome.err


def test_a_map_is_found_beside_its_scenario(cli, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/a.txt").write_text("---")
    (tmp_path / "sub/mine.toml").write_text('base = "home"\nmap.file = "a.txt"')
    assert cli("run", "sub/mine.toml", "--json").json["reachable"] == 3


def test_settings_from_python_may_be_nested_or_numpy():
    plain = gridvac.run(seed=2, settings={"map.size": [7, 4]})
    assert gridvac.run(seed=np.int64(2), settings={"map": {"size": np.array([7, 4])}}) == plain
    assert gridvac.run(seed=2, settings={"map.size": (np.int64(7), np.int64(4))}) == plain


@pytest.mark.parametrize("command", ["run", "study"])
@pytest.mark.parametrize(("name", "option"), [("mine.py", "--agent"), ("flat.txt", "--map")])
def test_another_file_in_a_scenarios_place_is_shown_its_option(
    cli, tmp_path, command, name, option
):
    (tmp_path / name).write_text("O - O")
    assert option in cli(command, name).err


@pytest.mark.parametrize(
    "call",
    [
        lambda: gridvac.run(print),
        lambda: gridvac.run("room", trace=True),
        lambda: gridvac.run("room", picture=True),
        lambda: gridvac.run("room", settings="map.size=3"),
        lambda: gridvac.study("room", vary=["map.size"]),
        lambda: gridvac.study("room", out=True),
    ],
)
def test_an_argument_of_the_wrong_type_is_an_input_error(call):
    with pytest.raises(gridvac.InputError):
        call()
