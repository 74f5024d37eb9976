"""Adds the step, and what the agent sensed there, to an error from a run or a replay."""

from gridvac.errors import AgentError, TargetError
from gridvac.targets.agents import AgentSource
from gridvac.targets.limited_call import OutOfTimeError
from gridvac.traces.records import Readings
from gridvac_fw.agent import Percept


def at_step(
    error: AgentError | TargetError, agent: AgentSource, t: int, sensed: Percept
) -> Exception:
    if isinstance(error, TargetError):
        return type(error)(f"at step {t}: {error}")
    kind = OutOfTimeError if isinstance(error, OutOfTimeError) else AgentError
    return kind(f"{agent.name} failed at step {t} ({Readings.of(sensed)}): {error}")
