"""The page's server, with no browser."""

import json
import socket

import pytest

import gridvac
from gridvac.config.scenario import built_in_scenarios
from gridvac.config.settings import MapSettings
from gridvac.errors import InputError
from gridvac.maps import floor_plan
from gridvac.maps.write import write_map
from gridvac.viewer import server
from gridvac.viewer.viewer import Viewer
from page_server import messages_of, steps_in, upload
from page_server import serve as serve

HOME = {"scenario": "home", "agents": ["cleaner"], "size": [10, 8], "seed": 3}
MAPPER = """
from gridvac_fw.agent import Belief
class Mapper:
    def __init__(self, briefing):
        pass
    def act(self, percept):
        return "idle"
    def offer_belief(self):
        belief = Belief("<b>thinking</b>", (0, 0))
        belief.cells, belief.width = bytes([3, 1]), WIDTH
        return belief
"""


def believed_rows(messages):
    """The first robot's map at the end, over the room."""
    header, canvas, cells = messages[0]["header"], messages[0]["canvas"], {}
    for belief in (step["belief"] for step in steps_in(messages)):
        if belief["fresh"]:
            cells.clear()
        cells.update(zip(belief["cells"][::2], belief["cells"][1::2], strict=True))
    left, top = canvas["transform"][4:]
    return [
        "".join(
            "?O--"[cells.get((y - top) * canvas["width"] + x - left, 0) & 3]
            for x in range(len(row))
        )
        for y, row in enumerate(header["rows"])
    ]


@pytest.mark.parametrize("world", [HOME, HOME | {"scenario": "room"}, HOME | {"size": [30, 9]}])
def test_with_exact_walls_the_belief_is_the_truth(serve, world):
    messages = messages_of(serve(), world)
    header = messages[0]["header"]
    steps = steps_in(messages)
    rows = believed_rows(messages)
    for believed, true in zip("".join(rows), "".join(header["rows"]), strict=True):
        assert believed in ("?", true)
    assert "".join(rows).count("-") > 50
    left, top = messages[0]["canvas"]["transform"][4:]
    places = [header["starts"][0], *(step["at"] for step in steps[:-1])]
    assert [[s["belief"]["at"][0] + left, s["belief"]["at"][1] + top] for s in steps] == places


def test_a_new_map_is_drawn_where_the_robot_was_put_down(serve):
    carried = {"faults": [{"kind": "world.carried", "at": 30}]}
    messages = messages_of(serve(settings=carried), HOME | {"size": [16, 12]})
    last, (left, top) = steps_in(messages)[-1], messages[0]["canvas"]["transform"][4:]
    assert sum(step["belief"]["fresh"] for step in steps_in(messages)) > 1
    assert [last["belief"]["at"][0] + left, last["belief"]["at"][1] + top] == last["at"]


@pytest.mark.parametrize("noise", [{}, {"missed_wall": 0.1, "steps": 60}])
def test_beliefs_cross_the_link_unchanged(serve, micropython, noise):
    world = HOME | noise
    assert messages_of(serve(target="micropython"), world) == messages_of(serve(), world)


def test_asking_for_beliefs_changes_no_action_and_a_trace_gives_the_same(serve, tmp_path):
    trace = tmp_path / "run.jsonl"
    result = gridvac.run(seed=3, settings={"map.size": [10, 8]}, trace=trace)
    live = messages_of(serve(), HOME)
    assert messages_of(serve(trace)) == live
    assert steps_in(live)[-1]["score"] == pytest.approx(result.score, abs=1e-5)


def test_only_changed_readings_come_with_the_truth(serve):
    world = {"scenario": "room", "agents": ["random"], "steps": 400, "size": [30, 30]}
    assert not any("truth" in step for step in steps_in(messages_of(serve(), world)))
    noisy = [
        s for s in steps_in(messages_of(serve(), world | {"wrong_dirt": 0.25})) if "truth" in s
    ]
    assert 60 < len(noisy) < 140
    assert all(
        step["truth"] == step["percept"] | {"dirt": 1 - step["percept"]["dirt"]} for step in noisy
    )


@pytest.mark.parametrize("target", ["host", "micropython"])
def test_a_users_agent_offers_a_belief_or_is_told_what_is_wrong(
    serve, tmp_path, micropython, target
):
    for name, width in (("good", "2"), ("bad", "3")):
        (tmp_path / f"{name}.py").write_text(MAPPER.replace("WIDTH", width))
    client = serve(agents=[str(tmp_path / "good.py"), str(tmp_path / "bad.py")], target=target)
    good, bad = (
        messages_of(client, HOME | {"agents": [f"{name}.py:Mapper", "reflex"], "steps": 3})
        for name in ("good", "bad")
    )
    assert steps_in(good)[0]["belief"]["mode"] == "<b>thinking</b>"
    assert steps_in(good)[0]["belief"]["cells"][1::2] == [3, 1]
    assert bad[-1]["error"].startswith("the belief of bad.py:Mapper failed at step 0")
    assert "whole rows" in bad[-1]["error"]


def test_a_trace_never_chooses_code_and_survives_damage(serve, tmp_path):
    (tmp_path / "mine.py").write_text(MAPPER.replace("WIDTH", "2"))
    trace = tmp_path / "run.jsonl"
    gridvac.run(agent=tmp_path / "mine.py", settings={"run.steps": 5}, trace=trace)
    assert "name its file with --agent" in messages_of(serve(trace))[1]["note"]
    assert "belief" in messages_of(serve(trace, agents=[str(tmp_path / "mine.py")]))[1]
    lines = trace.read_text().splitlines()
    trace.write_text("\n".join([*lines[:3], "garbage", *lines[3:]]))
    messages = messages_of(serve(trace))
    assert (len(steps_in(messages)), "line 4" in messages[-1]["error"]) == (2, True)
    trace.write_text("\n".join([*lines[:3], json.dumps(json.loads(lines[3]) | {"at": [30, 0]})]))
    assert "step 2 has the cell [30, 0]" in messages_of(serve(trace))[-1]["error"]
    trace.write_text(json.dumps(json.loads(lines[0]) | {"dirt": [[-1, 2, 1]]}))
    with pytest.raises(InputError, match="off the map"):
        serve(trace)


@pytest.mark.parametrize("scenario", built_in_scenarios())
def test_a_download_repeats_the_run(serve, cli, tmp_path, scenario):
    faults = {"faults": [{"kind": "sensor.dead", "sensor": "dirt"}]} if scenario == "home" else {}
    client = serve(scenario, faults | {"sensors.beacon_sigma": "none"})
    agents = client.get("/api/offer").json["agents_at_start"] + ["reflex"] * (scenario == "arena")
    world = {"scenario": scenario, "agents": agents, "seed": 5, "steps": 40, "wrong_dirt": 0.1}
    file = client.post("/api/scenarios", json=world).json
    (tmp_path / file["name"]).write_text(file["text"])
    assert cli(*file["command"].split()[1:], "--trace", "t.jsonl").status == 0
    ran = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
    shown = [
        {k: v for k, v in s.items() if k not in ("belief", "figures")}
        for s in steps_in(messages_of(client, world))
    ]
    assert steps_in(ran) == shown


def test_each_kind_of_map_uploads_and_a_name_in_it_is_never_opened(serve, tmp_path):
    client, plan = serve(), floor_plan(MapSettings(kind="room"), None)
    for name in ("m.yaml", "m.txt"):
        write_map(plan, tmp_path / name, 300, [])
    read = {name: (tmp_path / name).read_bytes() for name in ("m.pgm", "m.yaml", "m.txt")}
    for names in (["m.pgm", "m.yaml"], ["m.txt"], ["m.pgm"]):
        files = {name.upper(): read[name] for name in names}
        assert upload(client, files, pixel_mm="300").json["rows"] == plan.rows()
    pointer = f"image: {tmp_path / 'm.pgm'}\nresolution: 0.3\n".encode()
    assert "two files" in upload(client, {"m.yaml": pointer}).text
    misnamed = upload(client, {"m.yaml": pointer, "other.pgm": read["m.pgm"]})
    assert misnamed.text == "m.yaml: it describes the image m.pgm, not other.pgm"
    assert "not an image" in upload(client, {"m.yaml": pointer, "m.pgm": b"no"}).text
    assert upload(client, {"../a.txt": b"O?O\nO-O\n"}).text.startswith("../a.txt: line 1")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"agents": ["mine.py"]}, "unknown agent"),
        ({"agents": ["os:system"]}, "unknown agent"),
        ({"agents": ["cleaner"] * 11}, "at most 10"),
        ({"scenario": "mine.toml"}, "unknown scenario"),
        ({"target": "micropython"}, "target: Extra"),
        ({"size": [5000, 1]}, "map.size must be"),
        ({"missed_wall": 2}, "from 0 to 1"),
        ({"drawing": {"rows": ["OO"]}, "size": None}, "no floor"),
    ],
)
def test_a_request_chooses_only_among_what_is_offered(serve, change, message):
    refused = serve().post("/api/runs", json=HOME | change)
    assert (refused.status_code, refused.mimetype) == (400, "text/plain")
    assert message in refused.text


def test_other_sites_and_oversized_requests_are_refused(serve):
    client = serve()
    assert client.post("/api/runs", json=HOME, headers={"Origin": "http://localhost"}).json["id"]
    for origin in ("http://site.example", "http://localhost:1", "null"):
        assert client.post("/api/runs", json=HOME, headers={"Origin": origin}).status_code == 403
    for path in ("/", "/api/offer", "/static/main.js"):
        assert client.get(path, headers={"Host": "site.example"}).status_code == 400
    assert client.post("/api/runs", data=json.dumps(HOME)).status_code == 415
    assert client.get("/static/../server.py").status_code == 404
    for body, status in (("[" * 100_000, 400), (" " * (3 << 20), 413)):
        sent = client.post("/api/runs", data=body, content_type="application/json")
        assert sent.status_code == status


def test_bad_input_at_start_up_is_an_error_in_the_terminal(cli, tmp_path):
    (tmp_path / "t.jsonl").write_text("{}\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, message in {
            ("t.jsonl",): "not a trace",
            ("--agent", "nobody"): "unknown agent",
            ("--map", "none.txt"): "no such file",
            ("--listen", taken.getsockname()[1]): "--listen",
        }.items():
            outcome = cli("view", "--no-browser", *arguments)
            assert (outcome.status, outcome.out, message in outcome.err) == (2, "", True)


@pytest.mark.parametrize(
    "change", [{"drawing": {"rows": ["OOO-", "OOO-"]}}, {"size": [1, 1]}, {"kind": "bomberman"}]
)
def test_another_map_drops_the_scenarios_coordinates(serve, change):
    places = {"map.size": 3, "robot.start": [2, 2], "dock.at": [2, 2], "dirt.cells": [[2, 2]]}
    client, world = serve("two-cell", places, ["reflex"]), {"scenario": "two-cell"}
    world["agents"] = ["reflex"]
    assert messages_of(client, world)[0]["header"]["starts"] == [[2, 2]]
    assert "result" in messages_of(client, world | change)[-1]


def test_a_restart_takes_the_same_port_and_a_second_server_another(monkeypatch):
    def listening():
        return server.listening(Viewer("room", {}, [], "host", None, 0), None)

    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setattr(server, "USUAL_PORT", free.getsockname()[1])
    with listening() as (first, _), listening() as (second, _):
        assert first != second
    with listening() as (again, _):
        assert again == first


@pytest.mark.parametrize("rows", [["OOOOO", "O--2O", "OOOOO"], ["OOOOO", "O---O", "OOOOO"]])
def test_a_painted_download_keeps_its_places_and_dirt_to_its_own_map(serve, tmp_path, rows):
    drawing = {"rows": rows, "starts": [[3, 1], [1, 1]], "dock": [2, 1], "painted": True}
    world = {"scenario": "home", "agents": ["reflex"] * 2, "drawing": drawing, "steps": 0}
    (tmp_path / "my.toml").write_text(serve().post("/api/scenarios", json=world).json["text"])
    own = gridvac.run(tmp_path / "my.toml", ["reflex"] * 2)
    assert [robot["at"] for robot in own.robots] == drawing["starts"]
    assert own.dirt_initial == 2 * ("2" in rows[1])
    (tmp_path / "other.txt").write_text("OOOOOO\nOOOOOO\n" + "O----O\n" * 5)
    for other in ({"map.file": tmp_path / "other.txt"}, {"map.kind": "flat"}):
        elsewhere = gridvac.run(tmp_path / "my.toml", settings=other)
        assert (elsewhere.dirt_initial >= 4, elsewhere.at_dock) == (True, True)
