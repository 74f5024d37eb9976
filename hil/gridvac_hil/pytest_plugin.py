"""Runs users' tests on any target. pytest loads this in every run, so it imports little."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import gridvac

if TYPE_CHECKING:
    from gridvac.targets.target import Target
    from gridvac_hil.bench.run_recorder import RunRecorder

# The recorder of the target that the tests are now using.
_RECORDER: "pytest.StashKey[RunRecorder]" = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("gridvac").addoption(
        "--gridvac-target",
        action="append",
        metavar="T",
        help="host, micropython, rp2040 or a serial port. Repeat it to run the tests on each.",
    )
    parser.getgroup("gridvac").addoption(
        "--gridvac-out",
        default="bench-failures",
        metavar="DIR",
        help="Where the traces and serial logs of failed tests are kept.",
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
    from gridvac_hil.bench.run_recorder import RunRecorder
    from gridvac_hil.targets.link_target import LinkTarget

    with _failing_without_traceback():
        target = find_target(request.param)
    with ExitStack() as stack:
        if isinstance(target, LinkTarget):
            stack.enter_context(target.kept_on())
            with _failing_without_traceback():
                target.identify(Settings())
        request.config.stash[_RECORDER] = stack.enter_context(closing(RunRecorder(target)))
        yield target
        del request.config.stash[_RECORDER]


@pytest.fixture(scope="session")
def gridvac_run(
    gridvac_target: "Target", pytestconfig: pytest.Config
) -> Callable[..., "gridvac.Result"]:
    """gridvac.run on the chosen target. Each call starts a fresh agent."""
    return pytestconfig.stash[_RECORDER].run


@pytest.hookimpl(hookwrapper=True, tryfirst=True)  # first, so that it sees the verdict of xfail
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Keeps the evidence of a test that failed, and names it in the test's report."""
    report: pytest.TestReport = (yield).get_result()
    recorder = item.config.stash.get(_RECORDER, None)
    if recorder is None or "gridvac_target" not in getattr(item, "fixturenames", ()):
        return
    if report.failed:
        out = Path(item.config.getoption("gridvac_out")).expanduser()
        if lines := recorder.keep(item.name, item.config.invocation_params.dir / out):
            _add_section(report, "\n".join(lines))
    if report.failed or report.when == "teardown":
        recorder.restart()


def _add_section(report: pytest.TestReport, text: str) -> None:
    """A section of the traceback also reaches pytest's JUnit file, which the others do not."""
    title = "gridvac evidence"
    if add_to_traceback := getattr(report.longrepr, "addsection", None):
        add_to_traceback(title, text)
    else:
        report.sections.append((title, text))


@contextmanager
def _failing_without_traceback() -> Iterator[None]:
    try:
        yield
    except gridvac.GridvacError as error:
        raise pytest.fail.Exception(f"gridvac: {error}", pytrace=False) from None
