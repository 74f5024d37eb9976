"""The link to a Dask scheduler, on which every wait has a deadline."""

import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Timer
from typing import Any
from urllib.parse import urlsplit

import dask.config
from dask.utils import parse_timedelta
from distributed import Client
from tqdm import tqdm

from gridvac.errors import InputError, TargetError

_SCHEMES = ("tcp", "tls", "ws", "wss")
_LOGGERS = ("distributed", "distributed.client", "tornado.application")
_SILENT_WAIT_S = 3
_POLL_S = 0.2
_CLOSE_S = 2
_GRACE_S = 0.5  # lets Dask's own error, which says more, come first


class _DaskClient(Client):  # type: ignore[misc]
    def start(self, timeout: float) -> None:
        """Dask's own timeout misses a port that accepts and then says nothing."""
        try:
            super().start(timeout=timeout, callback_timeout=timeout + _GRACE_S)
        except BaseException:
            self.leave()
            raise

    def leave(self) -> None:
        with suppress(Exception):  # the scheduler may be gone
            self.close(timeout=_CLOSE_S)

    def __del__(self) -> None:
        """Dask's would try to close again as Python exits, and hang."""


class DaskScheduler:
    def __init__(self, client: Any, address: str, timeout_s: float) -> None:
        self.client, self.address, self.timeout_s = client, address, timeout_s

    def lost(self) -> TargetError:
        return TargetError(f"lost the scheduler at {self.address}; see its log")

    def ask(self, method: Callable[[], Any]) -> Any:
        """Call a method of the client, with a deadline."""
        if self.client.status != "running":
            raise self.lost()
        try:
            return self.client.sync(method, callback_timeout=self.timeout_s)
        except Exception as error:  # Dask raises many kinds as a connection closes
            raise self.lost() from error

    def wait_for_threads(self) -> int:
        """How many the workers have between them, once there is a worker."""
        deadline_s, told = time.monotonic() + self.timeout_s, False
        while not (threads := int(sum(self.ask(self.client.nthreads).values()))):
            if time.monotonic() > deadline_s:
                raise TargetError(
                    f"the scheduler at {self.address} has had no workers for "
                    f"{self.timeout_s:g} s; start some with: dask worker {self.address}"
                )
            if not told:
                _say_waiting("a worker", self.timeout_s)
                told = True
            time.sleep(_POLL_S)
        return threads

    def check_python(self) -> None:
        """Tasks travel as bytecode, which would crash another Python."""
        versions = self.ask(self.client.get_versions)
        ours = "{}.{}.".format(*sys.version_info)
        for name, found in {self.address: versions["scheduler"], **versions["workers"]}.items():
            if not (theirs := found["host"]["python"]).startswith(ours):
                raise TargetError(f"{name} has Python {theirs}; start it with Python {ours}x")


@contextmanager
def connect(address: str) -> Iterator[DaskScheduler]:
    """Leaving the context cancels whatever was submitted."""
    _check_address(address)
    timeout_s = parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
    with _quiet():
        client = _client(address, timeout_s)
        try:
            scheduler = DaskScheduler(client, address, timeout_s)
            scheduler.wait_for_threads()
            scheduler.check_python()
            yield scheduler
        finally:
            client.leave()


def _check_address(address: object) -> None:
    with suppress(ValueError):
        if isinstance(address, str):
            parts = urlsplit(address if "://" in address else f"tcp://{address}")
            is_bare = address.endswith(parts.netloc) and " " not in address
            if parts.scheme in _SCHEMES and parts.hostname and parts.port and is_bare:
                return
    raise InputError(
        f"cluster must be a Dask scheduler's address, such as tcp://HOST:8786, not {address!r}"
    )


def _client(address: str, timeout_s: float) -> Any:
    note = Timer(_SILENT_WAIT_S, _say_waiting, (f"the scheduler at {address}", timeout_s))
    note.start()
    try:
        return _DaskClient(address, timeout=timeout_s, set_as_default=False, name="gridvac")
    except Exception as error:  # what answers may not be a scheduler
        reason = str(error).rstrip(".") or "no answer"
        raise TargetError(
            f"cannot reach a Dask scheduler at {address}: {reason}; "
            "check that it runs, and that the port is not its dashboard's"
        ) from error
    finally:
        note.cancel()


def _say_waiting(what: str, timeout_s: float) -> None:
    tqdm.write(f"waiting up to {timeout_s:g} s for {what}", sys.stderr)


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for each failure that is reported here in a line."""
    with ExitStack() as stack, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="distributed")
        for logger in map(logging.getLogger, _LOGGERS):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        yield
