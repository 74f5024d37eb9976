"""Judges a result by what its case expects."""

from collections.abc import Sequence

from gridvac.config.faults import Fault
from gridvac.config.physics_settings import PhysicalFault
from gridvac.traces.result import Result
from gridvac_hil.bench.file import Expectations


def unmet_expectations(expect: Expectations, result: Result) -> list[str]:
    """A message for each expectation that the result fails. The runner compares the digest."""
    if expect.error:
        return [f"the run finished, and should have ended with {expect.error!r}"]
    problems = []
    if expect.min_score is not None and result.score < expect.min_score:
        problems.append(f"score {result.score:.4g} is below {expect.min_score:g}")
    if expect.at_dock not in (None, result.at_dock):
        problems.append(f"the robot ended {'on' if result.at_dock else 'off'} the dock")
    if expect.ended not in (None, result.ended):
        problems.append(f"the run ended by {result.ended!r}, not {expect.ended!r}")
    if expect.max_agent_bytes is not None and (result.agent_bytes or 0) > expect.max_agent_bytes:
        problems.append(
            f"the agent kept {result.agent_bytes:,} bytes, over {expect.max_agent_bytes:,.0f}"
        )
    think_ms = (result.think_us_max or 0) / 1000
    if expect.max_think_ms is not None and think_ms > expect.max_think_ms:
        problems.append(f"a decision took {think_ms:g} ms, over {expect.max_think_ms:g}")
    for what, least, count in (
        ("presses of the bumper", expect.min_presses, result.real_presses or 0),
        ("strikes on the dirt sensor", expect.min_strikes, result.real_strikes or 0),
    ):
        if least is not None and count < least:
            problems.append(f"the board felt {count} {what}, fewer than {least:g}")
    if result.board:
        problems += _unmet_by_a_robot(expect, result)
    return problems


def _unmet_by_a_robot(expect: Expectations, result: Result) -> list[str]:
    problems = []
    if result.fell:
        problems.append("the robot fell down a drop")
    if result.motors_running:
        problems.append("a motor was left running")
    swept = result.swept or 0
    message = result.message or ""
    off_ms = result.motors_off_ms or 0
    if expect.min_swept is not None and swept < expect.min_swept:
        problems.append(f"swept {swept:.4g} is below {expect.min_swept:g}")
    if expect.message is not None and not _says(message, expect.message):
        said, wanted = (repr(text) if text else "nothing" for text in (message, expect.message))
        problems.append(f"the firmware said {said}, and should have said {wanted}")
    if expect.max_motors_off_ms is not None and off_ms > expect.max_motors_off_ms:
        problems.append(f"the motors ran on for {off_ms:,} ms, over {expect.max_motors_off_ms:g}")
    if expect.charging not in (None, result.charging):
        problems.append(f"the robot ended {'' if result.charging else 'not '}charging")
    return problems


def _says(message: str, words: str) -> bool:
    """Whether the message holds the words. No words means that there must be no message."""
    return words.lower() in message.lower() if words else not message


def unreached_faults(
    faults: Sequence[Fault], physical_faults: Sequence[PhysicalFault], result: Result
) -> list[str]:
    """A message for each fault that the run ended before, and so proved nothing about."""
    return [
        f"the run ended after {result.steps} steps, before its {fault.kind} at step {fault.at}"
        for fault in faults
        if fault.at >= result.steps
    ] + [
        f"the run ended after {result.seconds:g} s, before its {fault.kind} at {fault.at_s:g} s"
        for fault in physical_faults
        if result.seconds is not None and fault.at_s > result.seconds
    ]
