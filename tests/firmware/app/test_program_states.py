"""Whatever is done to a robot, in whatever order, its motors run only during a job.

The motors' state is the simulator's truth, and not what the firmware believes of them.
"""

from contextlib import ExitStack

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)

from gridvac.api import find_agents
from gridvac.config.boards import load_board
from gridvac.config.scenario import load_scenario
from gridvac.physical.robot import SimulatedRobot
from gridvac.targets.host import HostTarget

STOPPING_MS = 60  # one tick of a robot that has no job
# A Roomba's Clean button starts its built-in behaviour, until the driver cancels that. The driver
# sees the button, or if the line from the Roomba is cut, it restarts the Roomba again and again.
CANCELLING_MS = 400
CANCELLING_UNSEEN_MS = 1500

SENSOR_WIRES = {
    "pico-create2": ["sda", "uart_rx"],
    "pico-diy": ["sda", "left_encoder_a", "right_bump", "left_cliff", "dock", "battery", "button"],
}
JOBS = [
    {"do": "pulse", "left": 200, "right": -100, "ms": 1500, "brushes": True, "gyro": False},
    {"do": "clean"},
    {"do": "clean", "steps": 2},
    {"do": "dock"},
    {"do": "straight", "mm": 300},
    {"do": "straight", "mm": -100},
    {"do": "spin", "degrees": 90},
]
ENDINGS = ["crash", "lift", "button", "jam", "stop"]
OTHER_REQUESTS = [
    {"do": "status"},
    {"do": "log", "offset": 0},
    {"do": "calibrate", "measures": {"wheel_mm": 70, "wheel_base_mm": 230, "gyro_scale": 1}},
    {"do": "calibrate", "measures": {}},
    {"do": "pulse", "left": 9999, "ms": 1000},
    {"do": "dance"},
]
# From within one tick to longer than a job stands still before it moves.
pauses_ms = st.sampled_from([0, 15, 120, 700, 1600, 3500])
presses_ms = st.sampled_from([120, 700])
wires = st.runner().flatmap(lambda machine: st.sampled_from(SENSOR_WIRES[machine.board]))
sides = st.sampled_from(["left", "right"])


class RobotProgram(RuleBasedStateMachine):
    def __init__(self, board):
        super().__init__()
        self.board = board
        self.stack = ExitStack()
        self.cut_wires = set()
        self.may_run_until_ms = 0  # with no job

    @initialize(start=st.sampled_from(["random", "dock"]), booted_ms=st.sampled_from([3000, 0]))
    def switch_on(self, start, booted_ms):
        scenario = load_scenario("home", {"map.kind": "clear", "map.size": 6, "robot.start": start})
        self.robot = SimulatedRobot(load_board(self.board), scenario.settings, 0)
        self.world, self.hands = self.robot.world, self.robot.world.hands
        agent = find_agents(None, scenario)[0]
        self.stack.enter_context(self.robot.switched_on(HostTarget(), agent))
        self.wait(booted_ms)

    def teardown(self):
        self.stack.close()

    def has_job(self):
        return self.robot.state not in ("idle", "stopped")

    def is_moving_or_done(self):
        self.check_motors()
        return self.world.motors_running or not self.has_job()

    def allow_motors(self, duration_ms):
        self.may_run_until_ms = max(self.may_run_until_ms, self.world.now_ms + duration_ms)

    def check_motors(self):
        if self.has_job():
            self.allow_motors(STOPPING_MS)
        assert self.robot.world.motors_off_at_ms <= self.may_run_until_ms

    @rule(duration_ms=pauses_ms)
    def wait(self, duration_ms):
        """The check comes after every tick, so that it sees each job begin and end."""
        self.robot.run_until(self.check_motors, self.world.now_ms + duration_ms)

    @rule(request=st.sampled_from(JOBS), then_ms=pauses_ms)
    def ask_for_a_job(self, request, then_ms):
        self.robot.command(request)
        assert self.has_job()
        self.wait(then_ms)

    @rule(request=st.sampled_from(JOBS), ending=st.sampled_from(ENDINGS))
    def end_a_job_while_it_moves(self, request, ending):
        """Jobs stand still at first, so the other rules alone would seldom meet a running motor."""
        self.ask_for_a_job(request, 0)
        self.robot.run_until(self.is_moving_or_done, self.world.now_ms + 4000)
        if ending == "stop":
            self.ask_to_stop()
        elif ending == "button":
            self.press_the_button(120, 700)
        elif ending == "crash":
            self.crash_in_a_tick()
        else:
            self.suffer_a_passing_fault(ending, "left", 1600)

    @rule(request=st.sampled_from(OTHER_REQUESTS), then_ms=pauses_ms)
    def ask_for_something_else(self, request, then_ms):
        had_job = self.has_job()
        self.robot.command(request)
        assert self.has_job() == had_job
        self.wait(then_ms)

    @rule()
    def ask_to_stop(self):
        self.robot.command({"do": "stop"})
        assert not self.has_job()
        self.wait(3 * STOPPING_MS)

    @rule(held_ms=presses_ms, then_ms=pauses_ms)
    def press_the_button(self, held_ms, then_ms):
        if self.board == "pico-create2":
            unseen = "uart_rx" in self.cut_wires
            self.allow_motors(held_ms + (CANCELLING_UNSEEN_MS if unseen else CANCELLING_MS))
        self.hands.press_button()
        self.wait(held_ms)
        self.hands.press_button(False)
        self.wait(then_ms)

    @rule(wire=wires, then_ms=pauses_ms)
    def cut_or_mend_a_wire(self, wire, then_ms):
        (self.hands.restore if wire in self.cut_wires else self.hands.cut)(wire)
        self.cut_wires ^= {wire}
        self.wait(then_ms)

    @rule(wire=wires, held_ms=presses_ms, then_ms=pauses_ms)
    def press_the_button_and_jolt_a_wire(self, wire, held_ms, then_ms):
        self.cut_or_mend_a_wire(wire, 0)
        self.press_the_button(held_ms, 0)
        self.cut_or_mend_a_wire(wire, then_ms)

    @rule(
        fault=st.sampled_from(["lift", "jam", "bumper", "cliff", "dock_off"]),
        side=sides,
        lasts_ms=pauses_ms,
    )
    def suffer_a_passing_fault(self, fault, side, lasts_ms):
        hands = self.hands
        switch = {
            "lift": lambda on: hands.lift() if on else hands.put_down(),
            "jam": hands.jam,
            "bumper": lambda on: hands.press_bumper(side, on),
            "cliff": lambda on: hands.cliff_under(side, on),
            "dock_off": lambda on: hands.power_dock(not on),
        }[fault]
        switch(True)
        self.wait(lasts_ms)
        switch(False)

    @rule()
    def crash_in_a_tick(self):
        self.robot.chip.injected_fault = RuntimeError("a crash")
        self.wait(3 * STOPPING_MS)
        assert self.robot.state == "stopped"


@pytest.mark.parametrize("board", SENSOR_WIRES)
def test_motors_run_only_during_a_job(board):
    # An example simulates several seconds, so this takes a share of the profile's number.
    fewer = settings(max_examples=max(settings().max_examples // 3, 1), stateful_step_count=15)
    run_state_machine_as_test(lambda: RobotProgram(board), settings=fewer)


@pytest.mark.parametrize("cut_before_press_ms", range(0, 1800, 120))
def test_a_roombas_own_cycle_is_cancelled_when_a_cut_wire_hid_the_press(cut_before_press_ms):
    machine = RobotProgram("pico-create2")
    machine.switch_on("random", 3000)
    machine.cut_or_mend_a_wire("uart_rx", cut_before_press_ms)
    machine.press_the_button(120, 0)
    machine.cut_or_mend_a_wire("uart_rx", 2000)
    machine.teardown()
    assert not machine.world.motors_running
