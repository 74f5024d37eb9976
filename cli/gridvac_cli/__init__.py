"""The `gridvac` command: it parses, wires and prints."""
