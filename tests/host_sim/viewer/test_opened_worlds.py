"""Scenario files and traces that the page opens."""

import json

import pytest

import gridvac
from gridvac.config.boards import built_in_boards
from gridvac.config.scenario import load_scenario
from gridvac.viewer.worlds import MAX_SEED
from page_server import messages_of, upload
from page_server import serve as serve

FLAT = "OOOOOO\nO--2-O\nO-A--O\nOOOOOO\n"
TELLTALE = "open(__file__ + '.ran', 'w').close()\ndef act(bumpers, dirty):\n    return 'idle'\n"


def opened(client, files):
    return upload(client, {name: text.encode() for name, text in files.items()}, "/api/worlds")


def digest_of_download(client, request, cli, tmp_path):
    request = {key: value for key, value in request.items() if key != "trace"}
    file = client.post("/api/scenarios", json=request).json
    (tmp_path / file["name"]).write_text(file["text"])
    return cli(*file["command"].split()[1:], "--json").json["digest"]


@pytest.mark.parametrize(
    "run",
    [
        {"scenario": "arena", "agent": ["reflex", "cleaner"], "settings": {"map.size": 5}},
        {"scenario": "home", "settings": {"map.file": "flat.txt", "run.think_s": "none"}},
        {"scenario": "room", "settings": {"map.file": "bare.txt", "dirt.placement": "every"}},
        {"board": "pico-diy", "settings": {"map.kind": "clear", "map.size": 5, "run.steps": 3}},
    ],
)
def test_beside_a_trace_the_download_repeats_its_run(serve, cli, tmp_path, run):
    (tmp_path / "flat.txt").write_text(FLAT)
    (tmp_path / "bare.txt").write_text("OOOO\nO--O\nOOOO\n")
    result = gridvac.run(**run, seed=11, trace=tmp_path / "run.jsonl")
    (tmp_path / "flat.txt").unlink()
    client = serve(tmp_path / "run.jsonl")
    request = client.get("/api/offer").json["trace"]
    assert request == opened(client, {"run.jsonl": (tmp_path / "run.jsonl").read_text()}).json
    assert messages_of(client, request)[-1]["result"]["steps"] == result.steps
    assert digest_of_download(client, request, cli, tmp_path) == result.digest


def test_a_download_opens_as_the_run_that_it_saved(serve):
    client = serve()
    world = {"scenario": "arena", "agents": ["reflex", "nearest"], "seed": -4, "size": [4, 3]}
    file = client.post("/api/scenarios", json=world).json
    request = opened(client, {file["name"]: file["text"]}).json
    assert messages_of(client, request)[1:] == messages_of(client, world)[1:]


def test_a_scenario_never_chooses_a_file_or_code(serve, tmp_path):
    (tmp_path / "flat.txt").write_text(FLAT)
    (tmp_path / "mine.py").write_text(TELLTALE)
    client, folder = serve(), tmp_path.as_posix()
    scenario = f'map.file = "{folder}/flat.txt"\nrun.agent = "{folder}/mine.py"\n'
    scenario += f'physics.flash = "{folder}/flash"\n'
    assert "its map is flat.txt; choose that file" in opened(client, {"s.toml": scenario}).text
    request = opened(client, {"FLAT.TXT": "OOOO\nO-1O\nOOOO", "s.toml": scenario}).json
    header = messages_of(client, request)[0]["header"]
    assert (header["rows"][1], header["agents"]) == ("O--O", ["cleaner"])
    described = client.get("/api/offer").json["scenarios"]["s.toml"]
    assert "cleaner stands in for mine.py" in described["description"]
    assert "physics.flash is left out" in described["description"]
    assert f"{folder}/flash" not in client.post("/api/scenarios", json=request).json["text"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["flat.txt", "mine.py"]

    given = serve(settings={"map.file": f"{folder}/flat.txt"}, agents=[f"{folder}/mine.py"])
    assert opened(given, {"s.toml": scenario}).json["agents"] == ["mine.py:act"]


def test_errors_name_the_users_file(serve, tmp_path):
    client = serve()
    assert opened(client, {"s.toml": "map.sise = 3"}).text.startswith("s.toml: unknown setting")
    assert opened(client, {"t.jsonl": "{}"}).text.startswith("t.jsonl: this is not a trace")
    assert "choose one" in opened(client, {"a.jsonl": "{}", "b.jsonl": "{}"}).text
    gridvac.run("two-cell", trace=tmp_path / "t.jsonl")
    *lines, _ = (tmp_path / "t.jsonl").read_text().splitlines(keepends=True)
    for ending in ("garbage\n", json.dumps({"result": {"ended": 3}})):
        request = opened(client, {"t.jsonl": "".join(lines) + ending}).json
        last = messages_of(client, request)[-1]
        assert (last["error"].startswith("t.jsonl: "), last["figures"]["steps"]) == (True, 3)


def test_a_files_warnings_go_to_the_page(serve, capsys):
    client = serve()
    scenario = upload(client, {"s.toml": 'description = "Küche"'.encode("cp1252")}, "/api/worlds")
    (warning,) = scenario.json["warnings"]
    assert (warning.startswith("s.toml: description"), "Windows-1252" in warning) == (True, True)
    (warning,) = upload(client, {"m.txt": b"1 2 3\n- - O\n- O -\n"}).json["warnings"]
    assert warning.startswith("m.txt: line 1 is read as cells")
    assert capsys.readouterr().err == ""


def test_a_download_holds_all_that_another_folder_needs(serve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.toml").write_text(built_in_boards()["pico-diy"].read_text())
    (tmp_path / "mine.py").write_text(TELLTALE)
    settings = {"physics.errors": "rough", "physics.skid_mm": 0, "physics.flash": "flash"}
    settings |= {"agent.own_option": 1, "map.kind": "clear"}
    client = serve("home", settings, ["mine.py"], "micropython", "own.toml")
    file = client.post("/api/scenarios", json={"scenario": "home", "agents": ["reflex"]}).json
    (tmp_path / "downloads").mkdir()
    (path := tmp_path / "downloads" / file["name"]).write_text(file["text"])
    saved = load_scenario(path).settings
    assert (saved.physics.skid_mm, saved.physics.flash) == (0, str(tmp_path / "flash"))
    assert not saved.agent.model_extra  # which gridvac run refuses beside a built-in agent
    assert file["command"].endswith(f"--board {tmp_path / 'own.toml'} --target micropython")
    for server, has_note in ((client, False), (serve(), True)):
        opened(server, {"s.toml": file["text"]})
        described = server.get("/api/offer").json["scenarios"]["s.toml"]
        assert ("own.toml, needs --board" in described["description"]) == has_note


def test_the_largest_seed_comes_back_from_a_download(serve):
    client, world = serve(), {"scenario": "room", "agents": ["reflex"], "seed": MAX_SEED}
    text = client.post("/api/scenarios", json=world).json["text"]
    assert opened(client, {"s.toml": text}).json["seed"] == MAX_SEED


def test_a_trace_is_played_even_if_its_world_cannot_be_made(serve, tmp_path):
    gridvac.run("maze", settings={"run.steps": 2}, trace=tmp_path / "t.jsonl")
    text = (tmp_path / "t.jsonl").read_text().replace("O A -", "O ? -")
    client = serve()
    request = opened(client, {"t.jsonl": text}).json
    assert request == {"trace": "t.jsonl"}
    assert messages_of(client, request)[-1]["result"]["steps"] == 2
