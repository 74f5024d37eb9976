"""The hardware-in-the-loop bench: cases, run on targets and judged."""
