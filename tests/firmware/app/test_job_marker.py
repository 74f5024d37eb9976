"""What a robot says after its board has restarted."""

import pytest

import gridvac

ROOM = {"map.kind": "clear", "map.size": 5}
WATCHDOG, RESET = "the watchdog restarted the board", "a reset or a power cut restarted the board"


@pytest.mark.parametrize("target", ["host", "micropython"])
@pytest.mark.parametrize(("kind", "words"), [("hang", WATCHDOG), ("reset", RESET)])
def test_it_names_what_cut_a_job_short(micropython, target, kind, words):
    settings = ROOM | {"physics.events": [{"kind": kind, "at_s": 5}]}
    assert words in gridvac.run(board="pico-diy", target=target, settings=settings).message


def test_it_goes_on_saying_so_after_a_restart_until_the_next_job(cli):
    robot = ("--board", "pico-create2", "--set", "physics.flash=flash", "--set", "map.size=8")
    hung = cli("robot", "clean", *robot, "--set", 'physics.events=[{kind="hang",at_s=20}]')
    assert (hung.status, WATCHDOG in hung.out) == (1, True)
    assert WATCHDOG in cli("robot", "status", *robot).out
    assert cli("robot", "clean", *robot, "--set", "run.steps=2").status == 0
    assert "The robot is idle" in cli("robot", "status", *robot).out


def test_a_reset_between_jobs_is_no_news(cli):
    reset = 'physics.events=[{kind="reset",at_s=0.1}]'
    assert (
        cli("robot", "status", "--board", "pico-create2", "--set", reset, "--json").json["message"]
        == ""
    )


def test_a_stop_by_the_button_is_not_put_down_to_the_agent(cli):
    press = 'physics.events=[{kind="press",at_s=8}]'
    shown = cli("run", "--board", "pico-diy", "--set", "physics.start=button", "--set", press).out
    assert "the button was pressed" in shown
    assert "the agent stopped" not in shown


def test_a_dead_button_is_named():
    dead = ROOM | {"physics.start": "button", "physics.cut": "button"}
    assert gridvac.run(board="pico-diy", settings=dead).message == "the button did not start it"
