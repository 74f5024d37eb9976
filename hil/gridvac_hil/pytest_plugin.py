"""Runs users' tests on any target. pytest loads this in every run, so it imports little."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

import pytest

import gridvac

if TYPE_CHECKING:
    from gridvac.targets.target import Target


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("gridvac").addoption(
        "--gridvac-target",
        action="append",
        metavar="T",
        help="host, micropython, rp2040 or a serial port. Repeat it to run the tests on each.",
    )
    parser.addini(
        "gridvac_targets", "the default for --gridvac-target", type="args", default=["host"]
    )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "gridvac_target" in metafunc.fixturenames:
        names = metafunc.config.getoption("gridvac_target") or metafunc.config.getini(
            "gridvac_targets"
        )
        metafunc.parametrize(
            "gridvac_target", list(dict.fromkeys(names)), indirect=True, scope="session"
        )


@pytest.fixture(scope="session")
def gridvac_target(request: pytest.FixtureRequest) -> Iterator["Target"]:
    """For the `target` of gridvac.run and gridvac.study. A board that is missing is an error."""
    from gridvac.config.settings import Settings
    from gridvac.targets.find import find_target
    from gridvac_hil.targets.link_target import LinkTarget

    with _failing_without_traceback():
        target = find_target(request.param)
    if not isinstance(target, LinkTarget):
        yield target
        return
    with target.kept_on():
        with _failing_without_traceback():
            target.identify(Settings())
        yield target


@pytest.fixture(scope="session")
def gridvac_run(gridvac_target: "Target") -> Callable[..., "gridvac.Result"]:
    """gridvac.run on the chosen target. Each call starts a fresh agent."""
    return partial(gridvac.run, target=gridvac_target)


@contextmanager
def _failing_without_traceback() -> Iterator[None]:
    try:
        yield
    except gridvac.GridvacError as error:
        raise pytest.fail.Exception(f"gridvac: {error}", pytrace=False) from None
