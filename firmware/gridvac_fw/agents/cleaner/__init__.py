"""The agent that covers a floor once, recharges, and parks."""

# ruff: noqa: F401, I001
# Each module comes after those that it imports, so that imports do not nest. On a Pico, each level
# takes 576 bytes of a stack that may have under 3 KB left.
from gridvac_fw import dice
from gridvac_fw.mapping import grid, dead_reckoning, probability, search
from gridvac_fw.agents.cleaner import battery_filter, dirt_estimate, dock_search, localisation
from gridvac_fw.agents.cleaner import fault_checks, fault_monitor, states
from gridvac_fw.agents.cleaner import next_cell, return_budget, work_planner
from gridvac_fw.agents.cleaner.agent import Cleaner

__all__ = ["Cleaner"]
