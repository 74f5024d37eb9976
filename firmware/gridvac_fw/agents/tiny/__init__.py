"""The agent that has no map."""

from gridvac_fw.agents.tiny.agent import Tiny

__all__ = ["Tiny"]
