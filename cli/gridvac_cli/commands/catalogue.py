"""`gridvac list`."""

import json
from pathlib import Path

from gridvac_cli import options


def list_command(as_json: options.Json = False) -> None:
    """List scenarios, studies, agents, boards and attached ports."""
    from rich.padding import Padding
    from rich.table import Table

    from gridvac.config.boards import built_in_boards
    from gridvac.config.scenario import built_in_scenarios
    from gridvac.config.toml_file import read_toml
    from gridvac.studies.file import built_in_studies
    from gridvac_cli.console import TextConsole
    from gridvac_fw.agents import BUILT_IN, agent_class
    from gridvac_hil.link.ports import usb_ports

    def descriptions(files: dict[str, Path]) -> dict[str, str]:
        return {name: read_toml(path)["description"] for name, path in files.items()}

    sections = {
        "scenarios": descriptions(built_in_scenarios()),
        "studies": descriptions(built_in_studies()),
        "agents": {
            name: (agent_class(name).__doc__ or "").partition("\n")[0].rstrip(".")
            for name in BUILT_IN
        },
        "boards": descriptions(built_in_boards()),
        "ports": usb_ports(),
    }
    if as_json:
        print(json.dumps(sections))
        return
    console = TextConsole()
    for title, entries in sections.items():
        table = Table.grid(padding=(0, 2))
        table.add_column(style="cyan", min_width=11, no_wrap=True)
        for name, description in entries.items():
            table.add_row(name, description)
        console.print(title.capitalize(), style="bold")
        console.print(Padding.indent(table if entries else "none", 2))
