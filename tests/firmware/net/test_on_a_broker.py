"""The firmware's network code on a simulated robot, against a real Mosquitto."""

import json
import signal
import socket
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from io import BytesIO
from types import SimpleNamespace

import numpy as np
import pytest
import trustme
from PIL import Image

from gridvac.config.boards import built_in_boards
from gridvac.config.zones import Zones
from gridvac_fw.app.store import NETWORK_FILE
from gridvac_fw.drive.odometry import TICK_MS
from gridvac_fw.net.client import _SILENCE_MS, _STEP_MS, Client
from gridvac_hil.commissioning.network import network_file
from gridvac_hil.commissioning.simulated_operator import simulated
from gridvac_hil.link.broker import parse_broker
from mqtt_rig import PASSWORD, USER, free_port

ROOM = {"map.kind": "clear", "map.size": 9, "dock.at": [1, 5]}
REAL_TIME_AFTER_MS = min(_SILENCE_MS, _STEP_MS) - 2000  # the last 2 s of a wait for the broker
KITCHEN = 'Küche "1"/#'
both_targets = pytest.mark.parametrize("target", ["host", "micropython"])
both_targets_one_slow = pytest.mark.parametrize(
    "target", ["host", pytest.param("micropython", marks=pytest.mark.slow)]
)


class Rig:
    """On `host`, the network's clock is the simulated one, so that its waits pass quickly."""

    def __init__(self, client, operator, listener):
        self.client, self.robot, self.world = client, operator._robot, operator._world
        self.listener = listener

    def until(self, holds, step_s=0.1):
        deadline_s = time.monotonic() + 40
        while not holds():
            assert time.monotonic() < deadline_s, (self.listener.state, self.client.status())
            self.robot.sleep(step_s)
            time.sleep(0.001)

    def until_state(self, state, step_s=0.1):
        self.until(lambda: self.listener.state.get("state") == state, step_s)

    def join(self, url, certificate=None, wifi=(), **changes):
        broker = replace(parse_broker(url, certificate), robot_id="r", **changes)
        self.client.do("network", content=network_file(broker, *wifi))
        self.until(lambda: self.network and self.network.has_tried)
        if self.network.is_online:
            self.until(lambda: self.listener.all("availability")[-1:] == [b"online"])
        return self.network

    @property
    def network(self):
        return self.client.status().network

    def start(self):
        self.listener.send("command", "start")
        self.until(lambda: self.client.status().steps > 2)


def take_patient_turn(client, take_turn=Client.take_turn):
    """The end of a wait passes in real time, or TCP's 40 ms delayed ACK would outlast all of it."""
    began_ms = client._heard_ms if client.step == "online" else client._stepped_ms
    if client._stream and client.since_ms(began_ms) > REAL_TIME_AFTER_MS:
        time.sleep(TICK_MS / 1000)
    take_turn(client)


@pytest.fixture
def switch_on(listener, monkeypatch, request):
    monkeypatch.setattr(Client, "take_turn", take_patient_turn)

    def switch(target="host", board="pico-create2", settings=ROOM):
        if target != "host":
            request.getfixturevalue("micropython")
        rig = Rig(*stack.enter_context(simulated(board, settings, 0, target)), listener)
        monkeypatch.setattr("gridvac.targets.in_process._real_ms", lambda: rig.world.now_ms)
        rig.client.wake()
        return rig

    with ExitStack() as stack:
        yield switch


@pytest.fixture
def rig(switch_on, broker):
    online = switch_on()
    assert online.join(broker.url).is_online
    return online


@both_targets_one_slow
def test_it_starts_pauses_resumes_and_goes_home(switch_on, broker, listener, target):
    rig = switch_on(target)
    rig.join(broker.url)
    assert (listener.state["state"], listener.state["battery"] > 90) == ("docked", True)
    rig.start()
    for command, state in (
        ("pause", "paused"),
        ("start", "cleaning"),
        ("return_to_base", "returning"),
    ):
        listener.send("command", command)
        rig.until_state(state)
    rig.until_state("docked", 1)
    assert rig.world.at_dock


def test_a_whole_clean_shows_no_other_states_and_gives_its_figures_and_map(rig, listener):
    rig.start()
    rig.until_state("docked", 1)
    states = [json.loads(state)["state"] for state in listener.all("state")]
    assert set(states) <= {"docked", "cleaning", "returning"}
    assert 2.3**2 < listener.state["area_m2"] < 2.7**2  # the cells that its centre can reach
    assert listener.state["seconds"] > 150
    rig.robot.sleep(20)
    time.sleep(0.1)
    image = Image.open(BytesIO(listener.all("map")[-1]))
    assert set(np.unique(image)) == {0, 1, 2, 4, 5}  # with the dock and the robot
    assert 2.3**2 < (np.array(image) >= 2).sum() / 16 * 0.22**2 < 2.8**2


def test_charging_in_mid_clean_is_a_pause_that_start_ends(switch_on, broker, listener, tmp_path):
    board = built_in_boards()["pico-create2"].read_text()
    (tmp_path / "board.toml").write_text(board.replace("= 2600", "= 60"))
    rig = switch_on(board=tmp_path, settings=ROOM | {"map.size": 12})
    rig.join(broker.url)
    rig.start()
    rig.until_state("paused", 0.5)
    assert (listener.state["status"], rig.world.at_dock) == ("charging", True)
    listener.send("command", "start")
    rig.until_state("cleaning")
    assert listener.all("availability") == [b"online"]
    assert rig.robot._program._robot.cleaning.request["resumed"]


@pytest.mark.parametrize("start", ["dock", "random"])
def test_a_spot_clean_does_about_a_square_metre(switch_on, broker, listener, start):
    rig = switch_on(settings=ROOM | {"robot.start": start})
    rig.join(broker.url)
    listener.send("command", "clean_spot")
    rig.until_state("cleaning")
    rig.until_state("docked" if start == "dock" else "idle", 1)
    assert 0.5 < rig.world.head_mask.sum() * rig.world.room.pixel_mm**2 / 1e6 < 2
    assert listener.state["seconds"] < 120


def test_locate_plays_a_song_and_leaves_the_roomba_charging(rig, listener):
    listener.send("command", "locate")
    rig.until(lambda: rig.world.roomba.core.mode.name == "FULL", 0.01)
    rig.robot.sleep(5)
    assert rig.world.roomba.core.mode.name == "PASSIVE"
    rig.world.uart_write(0, 115_200, bytes([150, 0]))  # ends the stream
    rig.world.advance(50)
    rig.world.uart.clear()
    rig.world.uart_write(0, 115_200, bytes([142, 36]))  # the song that was last played
    rig.world.advance(20)
    assert rig.world.uart_read(1, 115_200) == b"\x01"


@both_targets_one_slow
def test_a_rooms_name_stays_text(switch_on, broker, listener, target):
    rig = switch_on(target)
    rig.join(broker.url)
    zones = Zones.model_validate({"rooms": {"name": KITCHEN, "areas": [[500, -500, 1500, 500]]}})
    rig.client.do("zones", content=zones.for_the_board().decode())
    rig.until(lambda: listener.state["segments"] == {KITCHEN: KITCHEN})
    listener.send("clean_rooms", '["hall"]')
    rig.until(lambda: listener.state["error"] == "refused: there is no such room")
    listener.send("clean_rooms", json.dumps([KITCHEN], ensure_ascii=False))
    rig.until_state("cleaning")
    assert not any("#" in topic for topic, _ in listener.messages)


def test_a_retained_start_is_ignored(switch_on, broker, listener):
    listener.send("command", "start", retain=True)
    rig = switch_on()
    rig.join(broker.url)
    rig.until(lambda: listener.all("map"))
    assert rig.client.status().state == "idle"


def test_it_announces_itself_again_when_home_assistant_restarts(rig, listener):
    listener.send("homeassistant/status", "online")
    rig.until(lambda: len(listener.all("config")) == 2)


def test_the_will_says_that_it_is_offline(rig, listener):
    rig.client.do("network", content="")
    rig.until(lambda: listener.all("availability")[-1] == b"offline")
    assert rig.network is None


@pytest.mark.parametrize("fate", ["dies", "stalls"])
def test_the_clean_goes_on_without_the_broker_and_it_comes_back(rig, broker, listener, fate):
    rig.start()
    broker.stop() if fate == "dies" else broker.process.send_signal(signal.SIGSTOP)
    rig.until(lambda: rig.network.problem)
    steps = rig.client.status().steps
    rig.robot.sleep(30)
    assert rig.client.status().steps > steps + 15
    broker.start() if fate == "dies" else broker.process.send_signal(signal.SIGCONT)
    rig.until(lambda: rig.network.is_online and len(listener.all("config")) > 1)
    listener.send("command", "stop")
    rig.until_state("idle")


@both_targets_one_slow
def test_stop_works_behind_garbage_a_megabyte_and_a_flood(switch_on, broker, listener, target):
    rig = switch_on(target)
    rig.join(broker.url)
    rig.start()
    nonsense = [b"", b"\xff\xfe", b"[" * 450, b"[[]]", b'{"id": 1, "do": []}', b"7", bytes(1 << 20)]
    nonsense += [b'{"id": 1, "do": "clean", "rooms": 7}', b'{"id": 1, "do": "file", "name": {}}']
    for topic in ("command", "clean_rooms", "request"):
        for payload in nonsense:
            listener.send(topic, payload)
        rig.robot.sleep(1.1)
    for number in range(2000):
        listener.send("command", ("start", "dance")[number % 2])
        if number % 15 == 0:  # a thousand a second
            rig.robot.sleep(0.015)
    listener.send("command", "stop")
    rig.until_state("idle")
    assert (rig.client.status().message, listener.all("availability")) == ("", [b"online"])


def test_it_refuses_to_move_while_lifted_or_on_the_bench(rig, listener):
    rig.client.run_motion("pulse", left=0, right=0, ms=50)
    listener.send("command", "start")
    rig.until(lambda: listener.state["error"] == "refused: the robot is on the bench")
    rig.world.hands.lift()
    rig.robot.sleep(11)
    listener.send("command", "start")
    rig.until(lambda: "lifted" in listener.state["error"])
    assert not rig.client.status().is_busy


def test_the_network_cannot_drive_the_motors_or_read_the_passwords(rig, listener):
    requests = [
        {"do": "pulse", "left": 200, "ms": 500},
        {"do": "file", "name": NETWORK_FILE, "offset": 0},
        {"do": "clean", "agent": "os:remove"},
    ]
    for request in requests:
        listener.send("request", json.dumps(request | {"id": "x"}))
    rig.until(lambda: len(listener.all("reply")) == len(requests))
    assert all(list(json.loads(reply)["reply"]) == ["refused"] for reply in listener.all("reply"))
    assert "data" not in rig.robot.command(requests[1])


@both_targets
def test_each_step_that_fails_is_named(switch_on, broker, listener, tmp_path, target):
    rig, login = switch_on(target), f"mqtt://{USER}@127.0.0.1:{broker.login_port}"
    assert rig.join(f"mqtt://127.0.0.1:{free_port()}").problem.startswith("connection: nothing")
    assert "password" in rig.join(login, password="wrong").problem
    assert rig.join(login, password=PASSWORD).is_online
    assert rig.join(broker.url, wifi=["home"]).problem.startswith("Wi-Fi: this board")
    trustme.CA().cert_pem.write_to_path(tmp_path / "other.pem")
    secure = f"mqtts://localhost:{broker.tls_port}"
    assert rig.join(secure, tmp_path / "other.pem").problem.startswith("TLS: ")
    assert rig.join(secure, broker.authority, host="127.0.0.1").problem.startswith("TLS: ")
    assert rig.join(secure, broker.authority).is_online
    assert not any(PASSWORD.encode() in payload for _, payload in listener.messages)


def test_a_failing_lookup_holds_a_clean_once_a_minute_with_the_motors_off(switch_on, monkeypatch):
    rig, lookups = switch_on(), []

    def fail(*_):
        lookups.append((rig.world.now_ms, rig.world.motors_running))
        raise socket.gaierror

    monkeypatch.setattr("socket.getaddrinfo", fail)
    assert rig.join("mqtt://broker.invalid").problem == "name lookup: that host was not found"
    rig.client.do("clean")
    lookups.clear()
    status = rig.client.wait(lambda status: not status.is_busy, 900, 5)
    times_ms, running = zip(*lookups[:-1], strict=True)
    assert (len(times_ms) > 2, any(running), min(np.diff(times_ms)) >= 59_000) == (
        True,
        False,
        True,
    )
    assert (status.message, status.on_dock) == ("", True)
    assert rig.world.head_mask.sum() > 0.93 * rig.world.head.reach.sum()


def test_a_wrong_wifi_password_is_named_and_a_right_one_joins(switch_on, broker, monkeypatch):
    class Station:
        PM_NONE = 0
        password = None

        def __init__(self, _):
            self.active = self.config = self.disconnect = lambda *_, **__: None

        def connect(self, ssid, password):
            self.password = password

        def isconnected(self):
            return self.password == "right one"

        def status(self):
            return -3

    radio = SimpleNamespace(WLAN=Station, STA_IF=0, STAT_WRONG_PASSWORD=-3)
    monkeypatch.setitem(sys.modules, "network", radio)
    rig = switch_on()
    try:
        problem = rig.join(broker.url, wifi=["home", "wrong one"]).problem
        assert problem == "Wi-Fi: the password is wrong"
        assert rig.join(broker.url, wifi=["home", "right one"]).is_online
    finally:
        sys.modules.pop("gridvac_fw.net.wifi", None)
