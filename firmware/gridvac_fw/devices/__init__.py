"""Drivers. Each is handed a chip, real or stood in for, and touches no pin by itself."""
