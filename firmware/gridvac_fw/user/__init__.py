"""On a board, the agents that `gridvac flash --agent` adds."""
