"""Rules about the source that import-linter cannot state."""

import ast
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = ("firmware/gridvac_fw", "host_sim/gridvac", "hil/gridvac_hil", "cli/gridvac_cli")


@pytest.fixture(scope="module")
def nodes_by_module():
    found = {}
    for package in (ROOT / folder for folder in PACKAGES):
        for file in package.rglob("*.py"):
            if file.parent.name == "stand_in_chip":  # its names are MicroPython's
                continue
            name = ".".join(file.relative_to(package.parent).with_suffix("").parts)
            found[name.removesuffix(".__init__")] = list(ast.walk(ast.parse(file.read_bytes())))
    return found


def test_no_two_classes_share_a_name(nodes_by_module):
    modules_by_name = defaultdict(list)
    for module, nodes in nodes_by_module.items():
        for node in nodes:
            if isinstance(node, ast.ClassDef):
                modules_by_name[node.name.lstrip("_")].append(module)
    assert modules_by_name
    assert {name: modules for name, modules in modules_by_name.items() if len(modules) > 1} == {}


def test_no_import_cycle_passes_through_a_packages_init(nodes_by_module):
    """import-linter compares only siblings, so it misses a cycle between a package and its part."""
    imports = TopologicalSorter()
    for module, nodes in nodes_by_module.items():
        for node in nodes:
            if isinstance(node, ast.Import):
                imports.add(module, *(alias.name for alias in node.names))
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    submodule = f"{node.module}.{alias.name}"
                    imports.add(module, submodule if submodule in nodes_by_module else node.module)
    try:
        imports.prepare()
    except CycleError as error:
        pytest.fail("each of these is imported by the next: " + ", ".join(error.args[1]))


def test_only_json_is_printed_without_a_guard_against_escape_codes(nodes_by_module):
    unguarded = {
        f"{module}:{node.lineno}"
        for module, nodes in nodes_by_module.items()
        if not module.startswith(("gridvac_fw", "gridvac.printing"))
        for node in nodes
        if isinstance(node, ast.Call)
        and any(getattr(each, "id", "") == "print" for each in (node.func, *node.args))
        and not ast.unparse(node).startswith("print(json.dumps(")
    }
    assert unguarded == set()
