"""No command's output costs the user a file."""

import os
import stat
from pathlib import Path
from shutil import copytree
from tempfile import NamedTemporaryFile

import pytest

import gridvac
from gridvac.config.boards import built_in_boards
from gridvac.config.outputs import check_outputs, write_whole
from gridvac.traces.trace_file import TRACE_KIND

MAP = "O O O O\nO - 1 O\nO O O O\n"
IMAGE = "P2\n2 2\n255\n254 254 254 254\n"
ROS = "image: scan.pgm\nresolution: 0.3\n"
CASE = '[[cases]]\nname = "a"\nsettings = {"map.file" = "map.txt", "run.steps" = 2}\n'
FILES = {
    "map.txt": MAP,
    "scan.pgm": IMAGE,
    "scan.yaml": ROS,
    "s.toml": 'map.file = "map.txt"\n',
    "bench.toml": CASE + 'agent = "agent.py"\n',
    "agent.py": 'import helper\ndef f(bumpers, dirty): return "suck"\n',
    "helper.py": 'TABLE = "table.json"\n',
    "table.json": "",
    "board.toml": built_in_boards()["pico-diy"].read_text("utf-8"),
    "ca.pem": "",
    "data.jsonl": '{"format": "mine"}\n',
    "notes.txt": "Buy milk.\n",
    "ci.yaml": "jobs: []\n",
    "pom.xml": '<?xml version="1.0"?>\n<project/>\n',
    "text.png": MAP,
    "tables/summary.csv": "name,mark\n",
    "site/index.html": "<!doctype html><title>Me</title>\n",
    "built/main.py": "print('edited')\n",
    "built/gridvac_fw/board.json": "{}",
    "class/ann.py": 'def f(bumpers, dirty): return "suck"\n',
}
RUN = "run s.toml --set run.steps=2"
STUDY = "study s.toml --runs 1 --jobs 1 --set run.steps=2"
ROBOT = "--board board.toml --set map.size=4 --set physics.flash=flash"
USED = "this command already uses that file"


@pytest.fixture(autouse=True)
def _files(cli, monkeypatch):
    monkeypatch.setattr("gridvac_hil.flashing.build.firmware_sources", lambda _: {})  # for speed
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def contents():
    files = (path for path in Path().rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (f"{RUN} --trace s.toml", USED),
        (f"{RUN} --trace map.txt", USED),
        (f"{RUN} --map scan.yaml --trace scan.pgm", USED),
        (f"{RUN} --agent agent.py --trace helper.py", USED),
        (f"{RUN} --agent agent.py --trace table.json", USED),
        (f"{RUN} --trace new.png --picture NEW.png", USED),
        (f"run {ROBOT} --trace flash/gridvac_log.bin", USED),
        ("map scan.yaml --out scan.yml", f"scan.pgm: {USED}"),
        ("bench bench.toml --target host --junit bench.toml", USED),
        ("bench bench.toml --target host --junit table.json", USED),
        (f"robot log {ROBOT} --out board.toml", USED),
        (f"robot log {ROBOT} --set run.agent=agent.py --out helper.py", USED),
        ("robot log --port ./none --certificate ca.pem --out ca.pem", USED),
        ("run --trace s.toml", "s.toml: it exists, and is not a trace"),
        ("run --trace agent.py", "not a trace"),
        ("run --trace data.jsonl", "not a trace"),
        ("run --trace new/t.jsonl --picture text.png", "not a picture"),
        ("map map.txt --out scan.yml", "scan.pgm: it exists, and is not the image of"),
        ("map map.txt --out notes.txt", "not a text map"),
        ("map map.txt --out ci.yaml", "not a ROS map"),
        ("map map.txt --out text.png", "not an image"),
        ("bench bench.toml --target host --junit s.toml", "not a JUnit report"),
        ("bench bench.toml --target host --junit pom.xml", "not a JUnit report"),
        ("robot log --port ./none --out board.toml", "not a trace"),
        ("robot zones --port ./none --out board.toml", "not a zones file"),
        ("robot map --port ./none --out scan.yml", "not the image of"),
        (f"{STUDY} --out tables", "not a study's table"),
        (f"{STUDY} --out notes.txt/in", "notes.txt is a file"),
        ("grade class --runs 1 --out site", "not a page by gridvac"),
        ("build bare --out built", "main.py: it exists, and is not from gridvac build"),
    ],
)
def test_an_input_or_a_file_of_another_kind_is_refused_before_the_work(cli, command, why):
    before = contents()
    outcome = cli(*command.split())
    assert (outcome.status, outcome.out, contents()) == (2, "", before)
    assert why in outcome.err
    assert not Path("new").exists()


def test_a_boards_own_driver_is_an_input(cli):
    copytree(Path(__file__).parents[2] / "examples/own-driver", "mine")
    assert USED in cli("run", "--board", "mine", "--trace", "mine/bts7960.py").err


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_known_by_any_of_its_names(cli, link):
    link("map.txt", "other.txt")
    assert USED in cli("map", "map.txt", "--out", "other.txt").err


REPEATABLE = [
    (f"{RUN} --trace out.json", "out.json"),
    ("map map.txt --out out.txt", "out.txt"),
    ("map map.txt --out out.png", "out.png"),
    ("map map.txt --out out.yaml", "out.pgm"),
    ("bench bench.toml --target host --junit out.xml", "out.xml"),
    ("build bare --out out", "out/main.py"),
    pytest.param("map map.txt --picture out.svg", "out.svg", marks=pytest.mark.slow),
    pytest.param(f"{RUN} --picture out.png", "out.png", marks=pytest.mark.slow),
    pytest.param(f"{STUDY} --out out", "out/runs.csv", marks=pytest.mark.slow),
    pytest.param("grade class --runs 1 --out out", "out/grades.csv", marks=pytest.mark.slow),
]


@pytest.mark.parametrize(("command", "file"), REPEATABLE)
def test_an_earlier_output_is_replaced_but_only_by_a_whole_one(cli, monkeypatch, command, file):
    def fill_the_disk(_):
        raise OSError(28, "No space left")

    assert cli(*command.split()).status == 0
    before, first = contents(), Path(file).stat().st_ino
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fill_the_disk)
        outcome = cli(*command.split())
    assert (outcome.status, "No space left" in outcome.err, contents()) == (2, True, before)
    assert cli(*command.split()).status == 0
    assert Path(file).stat().st_ino != first


def test_ctrl_c_leaves_the_old_file_and_nothing_else(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    before = contents()
    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_whole(Path("map.txt"), b"new")
    assert contents() == before


def test_a_replaced_file_keeps_its_permissions_and_the_link_to_it():
    Path("map.txt").chmod(0o640)
    Path("link").symlink_to("map.txt")
    write_whole(Path("link"), b"new")
    assert (Path("link").is_symlink(), Path("map.txt").read_bytes()) == (True, b"new")
    assert stat.S_IMODE(Path("map.txt").stat().st_mode) == 0o640
    write_whole(Path("fresh"), b"new")
    assert Path("fresh").stat().st_mode == Path("notes.txt").stat().st_mode


def test_a_file_that_is_read_only_is_refused(monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: False)  # root may write any file
    with pytest.raises(gridvac.InputError, match="cannot be written"):
        check_outputs([(Path("ca.pem"), TRACE_KIND)], [])


def test_a_file_that_cannot_be_renamed_over_is_written_in_place(monkeypatch):
    def refuse(*_):
        raise OSError(16, "Device or resource busy")

    before = contents()
    monkeypatch.setattr(Path, "replace", refuse)
    write_whole(Path("map.txt"), b"new")
    assert contents() == before | {Path("map.txt"): b"new"}


@pytest.mark.parametrize(
    ("command", "file", "old"),
    [
        (f"{RUN} --trace t.jsonl", "t.jsonl", '{"format": 1, "scenario": "old"}\n'),
        (f"{STUDY} --out .", "runs.csv", "agent,case,seed\n"),
    ],
)
def test_a_run_that_never_starts_leaves_the_old_record(cli, command, file, old):
    Path(file).write_text(old)
    # A study starts each agent once to try it, and its first step is in its first run.
    broken = "__init__" if file == "t.jsonl" else "act"
    methods = {"__init__": "pass", "act": "return 0"} | {broken: "1 / 0"}
    lines = [f"    def {name}(self, given): {body}" for name, body in methods.items()]
    Path("broken.py").write_text("\n".join(["class Broken:", *lines]))
    assert "ZeroDivisionError" in cli(*command.split(), "--agent", "broken.py").err
    assert Path(file).read_text() == old


def test_a_trace_grows_as_the_run_goes():
    lines = []

    def count_lines(bumpers, dirty):
        lines.append(Path("t.jsonl").read_text().count("\n"))
        return "idle"

    gridvac.run("s.toml", count_lines, settings={"run.steps": 3}, trace="t.jsonl")
    assert lines == [1, 2, 3]


def test_an_empty_file_is_filled_for_whoever_holds_it_open():
    with NamedTemporaryFile(dir=".") as file:
        gridvac.run("s.toml", settings={"run.steps": 2}, trace=file.name)
        assert b'"result"' in file.read()


def test_devices_pipes_and_open_files_are_written_to_as_they_are(cli):
    assert cli(*RUN.split(), "--trace", os.devnull).status == 0
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert cli(*RUN.split(), "--trace", "pipe").status == 0
        assert pipe.read().startswith('{"format"')
    with open("notes.txt", "a") as log:
        assert cli(*RUN.split(), "--trace", f"/dev/fd/{log.fileno()}").status == 0
    assert Path("notes.txt").read_text().startswith('Buy milk.\n{"format"')


@pytest.mark.parametrize("setting", ["dirt.rate=0.5", "map.kind=flat", "map.file=scan.yaml"])
def test_map_refuses_a_setting_that_it_would_ignore(cli, setting):
    outcome = cli("map", "map.txt", "--set", "map.cell_mm=100", "--set", setting)
    assert outcome.status == 2
    assert f"{setting.partition('=')[0]} has no effect" in outcome.err
