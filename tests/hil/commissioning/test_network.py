"""`gridvac robot network`, `--target mqtt://` and `gridvac emulate robot`, as a user runs them."""

import json
import subprocess
from pathlib import Path

import pytest
import trustme

from gridvac.errors import InputError
from gridvac_hil.link.broker import parse_broker
from helpers import wait_until
from mqtt_rig import PASSWORD, USER, free_port

ROOM = ["--board=pico-create2", "--set=map.kind=clear", "--set=map.size=6", "--set=dock.at=[1,3]"]
ZONES = '[[rooms]]\nname = "Küche"\nareas = [800, -600, 1600, 600]\n'


@pytest.fixture
def emulate(spawn):
    def start(*arguments):
        process = spawn("emulate", "robot", *ROOM, *arguments)
        return process.stdout.readline().strip(), process

    return start


@pytest.mark.slow
def test_set_up_names_a_wrong_password_and_shows_it_nowhere(cli, emulate, broker, monkeypatch):
    port, _ = emulate("--set=physics.flash=flash")
    url = f"mqtt://{USER}@127.0.0.1:{broker.login_port}"
    set_up = ["robot", "network", "--port", port, "--wifi", "", "--mqtt", url]
    assert "$GRIDVAC_MQTT_PASSWORD" in cli(*set_up).err
    monkeypatch.setenv("GRIDVAC_MQTT_PASSWORD", "mistyped")
    wrong, status = cli(*set_up), cli("robot", "status", "--port", port)
    assert wrong.status == 1
    assert all("user name or the password" in said.out for said in (wrong, status))
    monkeypatch.setenv("GRIDVAC_MQTT_PASSWORD", PASSWORD)
    right, remote = cli(*set_up, "--json"), cli("robot", "status", "--target", url, "--json")
    assert right.json["network"]["step"] == remote.json["network"]["step"] == "online"
    shown = "".join(each.out + each.err for each in (wrong, status, right, remote))
    shown += "".join(file.read_text() for file in Path("flash").iterdir())
    assert (PASSWORD in shown, "mistyped" in shown) == (False, False)
    assert cli("robot", "network", "--port", port, "--mqtt", "none").status == 0
    assert "offline" in cli("robot", "status", "--target", url).err


@pytest.mark.slow
def test_the_robot_command_works_through_a_broker(cli, emulate, broker, listener):
    emulate("--mqtt", broker.url, "--speed=40")
    wait_until(lambda: listener.all("availability"))

    def robot(*arguments):
        return cli("robot", *arguments, "--target", broker.url, "--json")

    assert robot("clean").json["state"] == "cleaning"
    assert robot("pause").json["state"] == "paused"
    assert robot("resume", "--wait").json["cleans"][0]["ended"] == "finished"
    assert robot("map").json["floor_m2"] == pytest.approx(1.8**2, rel=0.25)
    assert robot("clean").status == robot("dock").status == robot("stop").status == 0
    assert (robot("pause").status, robot("calibrate").status) == (3, 2)


def test_a_broker_that_is_not_there_is_named(cli):
    outcome = cli("robot", "status", "--target", f"mqtt://a:hidden@127.0.0.1:{free_port()}")
    assert (outcome.status, "cannot reach" in outcome.err, "hidden" in outcome.err) == (3, 1, 0)


@pytest.mark.parametrize(
    "url",
    [
        "http://a:hidden@b",
        "mqtt://a:hidden@",
        "mqtt://a:hidden/x@b",
        "mqtt://b:0",
        "b/#",
        "1.2.3",
        "b/+",
    ],
)
def test_a_malformed_url_is_refused_and_not_repeated(url):
    with pytest.raises(InputError, match="write the broker as") as refusal:
        parse_broker(url)
    assert "hidden" not in str(refusal.value)


def test_a_certificate_is_read_as_people_save_it(tmp_path):
    pem, file = trustme.CA().cert_pem.bytes(), tmp_path / "ca"
    file.write_bytes(pem)
    der = parse_broker("MQTTS://b", file).certificate
    for content in (der, b"\xef\xbb\xbfMy authority\r\n\r\n" + pem.replace(b"\n", b"\r\n")):
        file.write_bytes(content)
        assert parse_broker("b", file).certificate == der
    for content, why in (
        (pem * 2, "2 certificates"),
        (b"", "no certificate"),
        (pem[:99], "no cert"),
    ):
        file.write_bytes(content)
        with pytest.raises(InputError, match=why):
            parse_broker("b", file)


@pytest.mark.slow
def test_home_assistant_finds_it_and_drives_it(cli, emulate, broker, home_assistant_folder):
    port, _ = emulate("--mqtt", broker.url, "--speed=10")
    Path("zones.toml").write_text(ZONES, "utf-8")
    assert cli("robot", "zones", "zones.toml", "--port", port).status == 0
    script = Path(__file__).with_name("in_home_assistant.py")
    command = [
        home_assistant_folder / "bin/python",
        "-I",
        script,
        str(broker.port),
        str(free_port()),
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=150)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout.splitlines()[-1])
    assert (seen["devices"], seen["segments"], seen["image"]) == (1, ["Küche"], "PNG")
    assert seen["states"][-1] == "docked"
    assert 90 < float(seen["sensors"]["battery"]) <= 100
    assert 0.5 < float(seen["sensors"]["cleaned_area"]) < 3
    assert (int(seen["sensors"]["cleaning_time"]) > 30, seen["sensors"]["error"]) == (True, "none")
    assert seen["complaints"] == []
