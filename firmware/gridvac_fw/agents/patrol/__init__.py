"""The agent for floors on which dirt comes back."""

from gridvac_fw.agents.patrol.agent import Patrol

__all__ = ["Patrol"]
