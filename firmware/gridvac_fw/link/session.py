"""Runs agents for a host, and measures their heap and their time."""

import gc
import io
import json
import struct
import sys
import time

from gridvac_fw.agent import Agent, Percept, Unsuitable, briefing_from, checked_action
from gridvac_fw.agents import agent_class
from gridvac_fw.identity import USER_PACKAGE, description
from gridvac_fw.link import messages
from gridvac_fw.link.robot_session import RobotSession

_STEPS_PER_HEAP_SAMPLE = 128  # a collection takes milliseconds on a chip
_USER_PREFIX = "gridvac_fw." + USER_PACKAGE + "."


def _live_bytes() -> int:
    gc.collect()
    return gc.mem_alloc()


class Session:
    def __init__(self, boot_id: bytes, firmware_hash: bytes, robots: RobotSession) -> None:
        self._robots = robots
        self._hello = struct.pack(
            messages.HELLO_FORMAT, messages.PROTOCOL_VERSION, boot_id, firmware_hash
        )
        self._percept = Percept()
        self._boot_modules = list(sys.modules)
        self._reset()

    def _reset(self) -> None:
        """Forgets the agents, the simulated robot and the measurements."""
        self._agents: list[Agent] = []
        self._robots.end_simulation()
        for name in list(sys.modules):  # a user's agent starts fresh, from its file as it is now
            ours = name.startswith("gridvac_fw") and not name.startswith(_USER_PREFIX)
            if not ours and name not in self._boot_modules:
                del sys.modules[name]
        self._steps = 0
        self._bytes_before = 0  # the live heap before the first agent was made
        self._most_bytes = 0
        self._think_us_max = 0

    def handle(self, kind: int, payload: bytes) -> tuple[int, bytes]:
        try:
            return messages.OK, self._answer(kind, payload)
        except Unsuitable as reason:
            return messages.UNSUITABLE, str(reason).encode()
        except (Exception, SystemExit) as error:
            self._reset()  # frees the heap, which may be what ran out
            text = io.StringIO()
            sys.print_exception(error, text)
            return messages.FAULT, text.getvalue().encode()

    def _answer(self, kind: int, payload: bytes) -> bytes:
        if kind in (messages.STEP, messages.BRIEF):
            self._robots.keep_outputs_off()
        if kind == messages.STEP:
            return self._step(payload)
        if kind == messages.BRIEF:
            self._add_agent(payload)
            return b""
        if kind == messages.REPORT:
            return self._report()
        if kind in (messages.TICK, messages.ROBOT, messages.SIMULATE):
            return self._robots.answer(kind, payload)
        if kind == messages.BELIEF:
            from gridvac_fw.link import belief  # its code takes heap, so only when asked

            return belief.answer(self._agents[payload[0]], payload[1:])
        if kind == messages.IMPORT:
            from gridvac_fw.link import imports

            self._robots.keep_outputs_off()  # an import holds up the control tick
            return imports.answer(payload.decode().split())
        if kind == messages.INPUTS:
            return self._robots.real_inputs()
        if kind == messages.DESCRIBE:
            return description()
        if kind in (messages.HELLO, messages.BYE):
            self._reset()
            return self._hello if kind == messages.HELLO else b""
        raise ValueError("unknown request")

    def _add_agent(self, payload: bytes) -> None:
        name, fields = json.loads(payload.decode())
        make, briefing = agent_class(name), briefing_from(fields)
        if not self._agents:
            self._bytes_before = _live_bytes()
        self._agents.append(make(briefing))

    def _step(self, payload: bytes) -> bytes:
        agent = self._agents[messages.unpack_percept(payload, self._percept)]
        started_us = time.ticks_us()
        answer = agent.act(self._percept)
        think_us = time.ticks_diff(time.ticks_us(), started_us)
        if think_us > self._think_us_max:
            self._think_us_max = think_us
        if self._steps % _STEPS_PER_HEAP_SAMPLE == 0:
            self._sample_heap()
        self._steps += 1
        return bytes((checked_action(answer),))

    def _sample_heap(self) -> None:
        self._most_bytes = max(self._most_bytes, _live_bytes())

    def _report(self) -> bytes:
        """Ends the agents, and gives the most heap and time that they took."""
        self._sample_heap()
        ran_out = any(getattr(agent, "out_of_memory", False) for agent in self._agents)
        self._agents.clear()
        # The collector is conservative, so a stale pointer can inflate the heap without agents,
        # either before or after them. The lower of the two is the truer.
        agent_bytes = self._most_bytes - min(self._bytes_before, _live_bytes())
        return struct.pack(messages.REPORT_FORMAT, agent_bytes, self._think_us_max, ran_out)
