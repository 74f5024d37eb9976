import json
import os
import re
import select
import sys
from contextlib import ExitStack, closing
from itertools import pairwise
from threading import Event, Thread
from types import SimpleNamespace

import pytest

import gridvac
from custom_boards import CUSTOM, custom
from folder_board import FolderRepl, contents, quietly
from gridvac import InputError
from gridvac.config.boards import Board, built_in_boards, load_board
from gridvac.physical.flash import STORE_FILES
from gridvac.traces.trace_file import read_trace
from gridvac_fw.app.calibration import CALIBRATION_FILE
from gridvac_fw.app.log import LOG_FILE
from gridvac_fw.link import messages
from gridvac_fw.link.codec import Decoder
from gridvac_fw.link.responder import Responder
from gridvac_fw.link.session import Session
from gridvac_hil.commissioning.calibrate import calibrate
from gridvac_hil.commissioning.check import check
from gridvac_hil.commissioning.operator import Question, Task
from gridvac_hil.commissioning.simulated_operator import calibrate_simulated, simulated
from gridvac_hil.commissioning.typed_values import LENGTHS, amount, degrees_left
from gridvac_hil.flashing.build import build, write_files
from gridvac_hil.flashing.install import install
from gridvac_hil.link.lockstep import Link
from gridvac_hil.link.robot_client import RobotStoppedError
from gridvac_hil.targets.unix_port import Pty

ROOM = {"map.kind": "clear", "map.size": 10}
IN_THE_ROOM = ("--set", "map.kind=clear", "--set", "map.size=10")
DIY = ("pico-diy", "esp32-diy")
ROBOTS = ("pico-create2", *DIY)


def faults(board, settings=()):
    with simulated(board, ROOM | dict(settings), 0) as (robot, operator):
        findings = check(robot, operator)
        assert not operator._world.motors_running
    return [finding for finding in findings if finding.failed]


def both_sides(*parts):
    return [[f"left_{part}", f"right_{part}"] for part in parts]


@pytest.mark.parametrize("name", ROBOTS)
def test_a_right_robot_passes_and_an_upside_down_gyro_does_not(cli, name):
    right = cli("robot", "check", "--board", name, *IN_THE_ROOM, "--json")
    assert (right.status, {each["verdict"] for each in right.json["findings"]}) == (0, {"ok"})
    wrong = cli(
        "robot", "check", "--board", name, *IN_THE_ROOM, "--set", "physics.gyro_upside_down=true"
    )
    assert (wrong.status, "gyro_upside_down = true" in wrong.out) == (1, True)


@pytest.mark.parametrize("name", ROBOTS)
def test_each_cut_wire_is_named(name):
    for pin in load_board(name).settings.pins:
        (fault,) = faults(name, {"physics.cut": pin})
        assert (fault.verdict, pin in fault.pins, pin in fault.advice) == ("missing", True, True)


@pytest.mark.parametrize("name", CUSTOM)
def test_other_parts_pass_and_each_of_their_cut_wires_is_named(tmp_path, name):
    board = custom(tmp_path, name)
    assert faults(board) == []
    usual = load_board(CUSTOM[name][0]).settings.pins
    for pin in load_board(board).settings.pins:
        if pin not in usual or pin.startswith(("left_in", "left_pwm", "left_encoder", "sda")):
            (fault,) = faults(board, {"physics.cut": pin})
            assert (fault.verdict, pin in fault.pins) == ("missing", True), fault


def test_a_roomba_at_19200_baud_passes_with_a_slow_dock():
    assert (
        faults("pico-create2", {"physics.roomba_baud": 19200, "physics.dock_delay_ms": 2000}) == []
    )


def test_a_robot_with_no_gyro_is_calibrated_by_its_wheels(tmp_path):
    errors = {"physics.wheel_base_error": 0.1, "physics.random_signs": False}
    found = calibrate_simulated(custom(tmp_path, "plain-roomba"), ROOM | errors)
    assert (found.wheel_base_mm, found.gyro_scale) == (pytest.approx(1.1 * 235, rel=0.01), 1)


@pytest.mark.parametrize("name", DIY)
@pytest.mark.parametrize(
    ("pairs", "verdict"),
    [
        *((both_sides(part), "swapped") for part in ("bump", "cliff", "beacon", "pwm", "in1")),
        (both_sides("pwm", "in1", "in2"), "swapped"),
        (both_sides("encoder_a", "encoder_b"), "swapped"),
        ([["dock", "button"]], "swapped"),
        ([["left_in1", "left_in2"]], "reversed"),
        ([["right_encoder_a", "right_encoder_b"]], "reversed"),
    ],
)
def test_swapped_wires_are_named(name, pairs, verdict):
    (fault,) = faults(name, {"physics.swap": pairs})
    assert (fault.verdict, list(fault.pins)) == (verdict, [pin for pair in pairs for pin in pair])


@pytest.mark.parametrize(
    ("name", "pair"),
    [
        *((name, ("sda", "scl")) for name in ROBOTS),
        ("pico-create2", ("uart_tx", "uart_rx")),
        ("pico-diy", ("battery", "piezo")),
    ],
)
def test_a_swap_that_only_gives_silence_is_named_as_a_possibility(name, pair):
    (fault,) = faults(name, {"physics.swap": [pair]})
    assert (fault.pins, "swapped" in fault.advice) == (pair, True)


@pytest.mark.parametrize("name", DIY)
def test_a_board_file_that_is_wrong_about_the_robot_gets_the_right_lines(name, monkeypatch):
    def mistaken(board, agents=(), true=Board.for_firmware):
        flashed = true(board, agents)
        flashed["sensors"]["cliff_level"], flashed["battery"]["divider"] = 0, 6.7
        return flashed

    monkeypatch.setattr(Board, "for_firmware", mistaken)
    battery, left, right = faults(name)
    divider = float(re.search(r"divider = ([\d.]+)", battery.advice)[1])
    assert divider == pytest.approx(5.545, rel=0.01)
    assert all("cliff_level = 1" in cliff.advice for cliff in (left, right))


def test_a_roombas_own_cycle_does_not_outlast_the_buttons_check():
    with simulated("pico-create2", ROOM, 0) as (robot, operator):
        jobs = []
        check(robot, operator, lambda _: jobs.append(operator._world.roomba.core.job))
    assert set(jobs) == {None}


@pytest.mark.parametrize("name", ["pico-create2", "pico-diy"])
@pytest.mark.parametrize(
    ("base", "gyro"), [(0.17, 0.03), (-0.17, -0.03), (0.17, -0.17), (-0.17, 0.17)]
)
def test_calibration_finds_the_truth_and_finds_it_again(name, base, gyro):
    body = load_board(name).settings.body
    errors = {"wheel_base_error": base, "gyro_scale_error": gyro, "wheel_size_error": 0.03}
    physics = {"physics": errors | {"random_signs": False}}
    with simulated(name, ROOM | physics, 0) as (robot, operator):
        for _ in range(2):
            found = calibrate(robot, operator)
            assert robot.status().calibration == found
            assert found.wheel_mm == pytest.approx(body.wheel_mm * 1.03, rel=0.01)
            assert found.wheel_base_mm == pytest.approx(body.wheel_base_mm * (1 + base), rel=0.01)
            assert found.gyro_scale == pytest.approx(1 / (1 + gyro), rel=0.002)


def test_a_simulated_calibration_lasts_only_in_a_folder_and_says_so(cli, tmp_path):
    robot = ("--board", "pico-diy", *IN_THE_ROOM)
    assert "physics.flash=FOLDER" in cli("robot", "calibrate", *robot).out
    found = calibrate_simulated("pico-diy", ROOM | {"physics.flash": tmp_path / "f"}, 3)
    status = cli("robot", "status", *robot, "--set", "physics.flash=f", "--json")
    assert status.json["calibration"] == found.model_dump()


@pytest.mark.parametrize("mistake", ["wrong side", "far too long", "button"])
def test_a_calibration_that_goes_wrong_stores_nothing(mistake):
    with simulated("pico-diy", ROOM | {"physics.gyro_scale_error": 0.1}, 0) as (robot, operator):
        good, ask, sleep = calibrate(robot, operator), operator.ask, robot.sleep

        def mistaken(question, hint):
            typed = ask(question, hint)
            if mistake == "far too long":
                return "2 m"
            return typed.replace("left", "r").replace("right", "l")

        def press(seconds):
            sleep(seconds)
            operator._hands.press_button(operator._world.motors_running)

        operator.ask = mistaken
        robot.sleep = press if mistake == "button" else sleep
        with pytest.raises(RobotStoppedError if mistake == "button" else InputError):
            calibrate(robot, operator)
        assert (robot.status().calibration, operator._world.motors_running) == (good, False)


def test_typed_values_are_read_as_meant_or_refused_with_a_reason():
    for typed in ("1,005", "1.005", "1 005", "100.5 cm", "100,5", "1005MM", "1,005 m", '39.567"'):
        assert amount(typed, LENGTHS, 770, 1300) == pytest.approx(1005, abs=0.01)
    for typed, reason in {
        "39.5": "unit",
        "1005 cm": "between",
        "": "number",
        "nan": "number",
    }.items():
        with pytest.raises(InputError, match=reason):
            amount(typed, LENGTHS, 770, 1300)
    typed = ("3 left", "Right 2,5°", "0", "4 degrees cw", "7l")
    assert [degrees_left(each, 0, 10) for each in typed] == [3, -2.5, 0, -4, 7]
    for typed, reason in {"-3": "either side", "-3 left": "not an", "11 left": "over 10"}.items():
        with pytest.raises(InputError, match=reason):
            degrees_left(typed, 0, 10)


def test_a_new_flash_leaves_the_calibration_and_the_log(tmp_path):
    kept = {CALIBRATION_FILE: b"{}", LOG_FILE: b"log"} | dict.fromkeys(STORE_FILES, b"x")
    write_files(kept | {"gridvac_fw/stale.mpy": b""}, tmp_path)
    for name in ("pico-diy", "bare"):
        files = build(load_board(name))
        install(FolderRepl(tmp_path), files, quietly)
        assert contents(tmp_path) == files | kept


@pytest.fixture(scope="module")
def a_log(tmp_path_factory):
    folder = tmp_path_factory.mktemp("flash")
    settings = ROOM | {"physics.flash": folder, "run.steps": 60, "agent.dirt_price": 7}
    result = gridvac.run(board="pico-diy", settings=settings)
    return (folder / LOG_FILE).read_bytes(), result


def fetch_log(cli, tmp_path, log):
    write_files({LOG_FILE: log, "run.jsonl": b"old"}, tmp_path)
    flash = ("--set", "physics.flash=.")
    return cli("robot", "log", "--board", "pico-diy", *IN_THE_ROOM, *flash, "--trace", "run.jsonl")


def test_the_log_is_a_trace_that_replays(cli, tmp_path, a_log):
    log, result = a_log
    assert fetch_log(cli, tmp_path, log).status == 0
    assert cli("replay", "run.jsonl", "--json").json["matched"] == result.steps
    header, steps = read_trace(tmp_path / "run.jsonl")
    places = [header.starts[0], *(step.at for step in steps)]
    floor = {(x, y) for y, row in enumerate(header.rows) for x, c in enumerate(row) if c == "-"}
    assert (set(places), header.dock) == (floor, places[0])
    assert result.moves - sum(a != b for a, b in pairwise(places)) in (0, 1)
    assert header.settings["agent"]["dirt_price"] == 7

    assert "cut short" in fetch_log(cli, tmp_path, log[:-2]).out
    assert cli("replay", "run.jsonl", "--json").json["matched"] == result.steps - 1


@pytest.mark.parametrize(
    ("damage", "status", "said"),
    [
        (lambda log: b"", 2, "no log"),
        (lambda log: log.partition(b"\n")[0], 2, "no steps"),
        (lambda log: log[:40], 3, "first line"),
        (lambda log: b"[]\n" + log, 3, "first line"),
        (lambda log: log + b"\xff" * 6, 3, "step 60 is garbled"),
    ],
)
def test_a_bad_log_is_explained_and_the_old_trace_stays(cli, tmp_path, a_log, damage, status, said):
    outcome = fetch_log(cli, tmp_path, damage(a_log[0]))
    assert (outcome.status, said in outcome.err) == (status, True)
    assert (tmp_path / "run.jsonl").read_text() == "old"


def test_a_simulated_robot_on_micropython_cleans_to_the_end_and_keeps_its_log(cli, micropython):
    robot = ("--board", "pico-diy", "--target", "micropython", *IN_THE_ROOM, "--json")
    robot += ("--set", "physics.flash=f")
    ended = cli("robot", "clean", *robot, "--set", "run.steps=3").json
    assert (ended["state"], ended["on_dock"]) == ("idle", True)
    assert cli("robot", "log", *robot, "--out", "t").json["steps"] == 3


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("chek", "did you mean check"),
        ("log --board pico-diy", "--out"),
        ("status --board pico-diy --wait", "--wait"),
        ("status --board bare", "no robot"),
        ("status --target host", "--board"),
        ("check --board pico-diy --port /mock/a", "leave it out"),
        ("check --port /mock/a --set physics.cut=sda", "no effect"),
        ("calibrate --board pico-diy --set map.kind=clear --set map.size=4", "larger room"),
    ],
)
def test_bad_input_is_explained(cli, arguments, said):
    outcome = cli("robot", *arguments.split())
    assert (outcome.status, said in outcome.err) == (2, True)


def test_a_bare_board_refuses_with_its_reason(cli, board):
    board.boot()
    outcome = cli("robot", "status", "--port", board.pty.port)
    assert (outcome.status, "flashed as bare" in outcome.err) == (3, True)


class Cabled:
    """A simulated robot behind a pty and the firmware's own session, and a person beside it."""

    def __init__(self, stack, monkeypatch):
        self.robot, self.operator = stack.enter_context(simulated("pico-diy", ROOM, 0))
        self.pty, self.keyboard = (stack.enter_context(closing(Pty())) for _ in range(2))
        self.requests, self.on_request = [], lambda: None
        # A session forgets the modules that were loaded after it, which must not be ours.
        monkeypatch.setattr("gridvac_fw.link.session.sys", SimpleNamespace(modules={}))
        monkeypatch.setattr(
            "gridvac_hil.link.serial_port.SerialPort.sleep", staticmethod(self.robot.sleep)
        )
        monkeypatch.setattr("gridvac_hil.commissioning.terminal_operator.say", self.read)
        monkeypatch.setattr(sys, "stdin", stack.enter_context(open(self.keyboard.port)))  # noqa: SIM115
        self._done, thread = Event(), Thread(target=self._serve)
        thread.start()
        stack.callback(thread.join)
        stack.callback(self._done.set)

    def command(self, request):
        self.requests.append(request["do"])
        self.on_request()
        return self.operator.command(request)

    def read(self, prompt, **_):
        if prompt.startswith("Watch"):
            self.operator.watch(prompt)
        for task in Task:
            if prompt.startswith(task.value) and task is Task.BUTTON:
                self.operator._hands.press_button()
                self.robot.sleep(0.2)
            elif prompt.startswith(task.value):
                self.operator.do(task)
                self.type("")
        for question in Question:
            if prompt.startswith(question.value):
                self.type(self.operator.ask(question, ""))

    def type(self, line):
        os.write(self.keyboard.master, line.encode() + b"\n")

    def _serve(self):
        responder = Responder(Session(bytes(4), bytes(8), self).handle)
        decoder, master = Decoder(), self.pty.master
        while not self._done.is_set():
            if select.select([master], [], [], 0.02)[0]:
                for frame in decoder.feed(os.read(master, 256)):
                    os.write(master, responder.respond(*frame))


@pytest.fixture
def cabled(monkeypatch):
    with ExitStack() as stack:
        yield Cabled(stack, monkeypatch)


def test_a_person_checks_a_robot_on_a_port(cli, cabled):
    assert cli("robot", "check", "--port", cabled.pty.port, "--json").json["passed"]


def test_a_person_calibrates_a_robot_on_a_port(cli, cabled):
    found = cli("robot", "calibrate", "--port", cabled.pty.port, "--json").json
    assert found["wheel_mm"] == cabled.robot.status().calibration.wheel_mm
    assert found["wheel_mm"] == pytest.approx(65, rel=0.01)


def test_only_stop_stops_a_robot_that_is_cleaning(cli, cabled, monkeypatch):
    def robot(*arguments):
        return cli("robot", *arguments, "--target", cabled.pty.port)

    monkeypatch.setattr("gridvac_fw.app.log._FLUSH_BYTES", 10)
    assert "unplug" in robot("clean").out
    cabled.robot.wait(lambda status: status.steps > 3, 60)
    assert "is cleaning" in robot("status").out
    assert "still at work" in robot("log", "--out", "t").out
    assert cli("replay", "t").status == 0
    for refused in (robot("check"), robot("clean")):
        assert (refused.status, "robot stop first" in refused.err) == (3, True)
    assert cabled.robot.status().state == "cleaning"
    assert "driving to the dock" in robot("dock").out
    assert robot("stop", "--json").json["state"] == "idle"
    cabled.operator.do(Task.DOCK)
    assert robot("dock", "--wait", "--json").json["on_dock"]


def test_ctrl_c_within_a_request_still_stops_the_motors(cli, cabled, monkeypatch):
    def interrupted(link, kind, payload, exchange=Link._exchange):
        if kind == messages.MORE and cabled.operator._world.motors_running and not pressed:
            pressed.append(True)
            link._sequence += 1  # of a frame that never went out
            raise KeyboardInterrupt
        return exchange(link, kind, payload)

    pressed = []
    monkeypatch.setattr(Link, "_exchange", interrupted)
    assert cli("robot", "calibrate", "--port", cabled.pty.port).status == 130
    assert (cabled.requests[-1], cabled.robot.status().state) == ("stop", "idle")


def test_the_robot_is_polled_while_a_person_reads_and_stopped_when_they_leave(
    cli, cabled, monkeypatch
):
    def leave():
        if cabled.requests.count("status") == 5:
            with open(os.devnull) as nothing:
                os.dup2(nothing.fileno(), cabled.keyboard.master)

    monkeypatch.setattr("gridvac_hil.commissioning.terminal_operator._HEARTBEAT_S", 0.01)
    cabled.type, cabled.on_request = lambda line: None, leave
    outcome = cli("robot", "check", "--port", cabled.pty.port)
    assert (outcome.status, "input ended" in outcome.err, cabled.requests[-1]) == (2, True, "stop")
    monkeypatch.setattr(sys, "stdin", None)
    assert "at a terminal" in cli("robot", "check", "--port", cabled.pty.port).err


def test_a_boards_text_is_shown_as_text_and_nonsense_is_refused(cli, cabled):
    status = json.loads(cabled.robot.status().model_dump_json())
    for answer, exit_status in (
        (status | {"message": "\x1b[2Jgone"}, 0),
        ({"refused": "\x1b[2Jgone"}, 3),
        ({"state": 1}, 3),
        ([], 3),
    ):
        cabled.command = lambda request, answer=answer: answer
        outcome = cli("robot", "stop", "--port", cabled.pty.port)
        assert (outcome.status, "\x1b" in outcome.out + outcome.err) == (exit_status, False)


@pytest.mark.parametrize("name", ROBOTS)
def test_the_wiring_table_matches_the_board_file(name):
    page = built_in_boards()[name].with_name("README.md").read_text(encoding="utf-8")
    table = re.findall(r"^\| `(\w+)` \| (?:GP(?:IO)?)?(\w+) \|", page, re.MULTILINE)
    pins = load_board(name).settings.pins
    assert sorted(table) == sorted((name, str(pin)) for name, pin in pins.items())
