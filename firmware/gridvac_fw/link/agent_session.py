"""Runs agents for a host, and measures their heap and their time."""

import gc
import json
import struct
import time

from gridvac_fw.agent import Agent, Percept, briefing_from, checked_action
from gridvac_fw.agents import agent_class
from gridvac_fw.link import messages
from gridvac_fw.link.percept_codec import unpack_percept

_STEPS_PER_HEAP_SAMPLE = 128  # a collection takes milliseconds on a chip
# Between collections, what an agent keeps is scattered among its garbage, until no gap in the heap
# can hold a large map. So the heap is collected more often for agents that keep much.
_LARGE_AGENT_BYTES = 16_384
_LARGE_AGENT_STEPS_PER_SAMPLE = 8


def _live_bytes() -> int:
    gc.collect()
    return gc.mem_alloc()


class AgentSession:
    def __init__(self) -> None:
        self._agents: list[Agent] = []
        self._percept = Percept()
        self._has_own_agent = False
        self._steps = 0
        self._steps_per_sample = _STEPS_PER_HEAP_SAMPLE
        self._bytes_before = 0  # the live heap before the first agent was made
        self._most_bytes = 0
        self._think_us_max = 0

    def answer(self, kind: int, payload: bytes) -> bytes:
        """Answers STEP, BRIEF, REPORT or BELIEF."""
        if kind == messages.STEP:
            return self._step(payload)
        if kind == messages.BRIEF:
            self._add_agent(payload)
            return b""
        if kind == messages.REPORT:
            return self._report()
        from gridvac_fw.link import belief  # its code takes heap, so only when asked

        return belief.answer(self._agents[payload[0]], payload[1:])

    def _add_agent(self, payload: bytes) -> None:
        name, fields = json.loads(payload.decode())
        briefing = briefing_from(fields)
        gc.collect()  # so that the agent's code is not scattered among garbage
        if ":" in name:
            from gridvac_fw.own_agent import load

            make = load(name, briefing)
            self._has_own_agent = True
        else:
            make = agent_class(name, briefing.on_wheels)
        if not self._agents:
            self._bytes_before = _live_bytes()
        self._agents.append(make(briefing))

    def _step(self, payload: bytes) -> bytes:
        agent = self._agents[unpack_percept(payload, self._percept)]
        started_us = time.ticks_us()
        answer = agent.act(self._percept)
        think_us = time.ticks_diff(time.ticks_us(), started_us)
        if think_us > self._think_us_max:
            self._think_us_max = think_us
        if self._steps % self._steps_per_sample == 0:
            self._sample_heap()
        self._steps += 1
        return bytes((checked_action(answer),))

    def _sample_heap(self) -> None:
        self._most_bytes = max(self._most_bytes, _live_bytes())
        if self._most_bytes - self._bytes_before > _LARGE_AGENT_BYTES:
            self._steps_per_sample = _LARGE_AGENT_STEPS_PER_SAMPLE

    def _report(self) -> bytes:
        """Ends the agents, and gives the most heap and time that they took."""
        self._sample_heap()
        ran_out = any(getattr(agent, "out_of_memory", False) for agent in self._agents)
        self._agents.clear()
        if self._has_own_agent:
            from gridvac_fw.own_agent import release

            release()  # so that what its modules and classes hold is counted too
        # The collector is conservative, so a stale pointer can inflate the heap without agents,
        # either before or after them. The lower of the two is the truer.
        agent_bytes = self._most_bytes - min(self._bytes_before, _live_bytes())
        return struct.pack(messages.REPORT_FORMAT, agent_bytes, self._think_us_max, ran_out)
