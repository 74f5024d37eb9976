"""Every agent's targets, each with its baseline and our figure.

Usage: python benchmarks/agents.py [cleaner] [patrol] [tiny] [chip]
"""

import sys
from importlib import import_module

from report import Report

PARTS = ("cleaner", "patrol", "tiny", "chip")


def main() -> int:
    chosen = sys.argv[1:] or PARTS
    if not set(chosen) <= set(PARTS):
        sys.exit(__doc__)
    report = Report()
    for part in chosen:
        import_module(part).add_cases(report)
    return report.finish()


if __name__ == "__main__":
    sys.exit(main())
