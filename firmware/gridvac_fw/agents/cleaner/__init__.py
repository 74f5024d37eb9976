"""The agent that covers a floor once, recharges, and parks."""

from gridvac_fw.agents.cleaner.agent import Cleaner

__all__ = ["Cleaner"]
