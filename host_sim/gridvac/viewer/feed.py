"""Carries a run's messages from its thread to the page. The run keeps only a batch ahead."""

import json
import traceback
from collections.abc import Callable
from threading import Condition, Thread

from gridvac.errors import GridvacError

Send = Callable[[str], None]  # takes one message, as JSON

_POLL_S = 0.25


class _Cancelled(BaseException):
    """Unwinds the run, which releases its port and its processes."""


class Feed:
    """A bounded queue. The job runs in a thread, and waits while a batch lies unread."""

    def __init__(self, job: Callable[[Send], None]) -> None:
        self._changed = Condition()
        self._messages: list[str] = []
        self._batch = 1
        self._is_over = self._is_cancelled = False
        self._thread = Thread(target=self._work, args=(job,), daemon=True)
        self._thread.start()

    def take(self, count: int) -> list[str]:
        """About that many messages, or those that came within a moment."""
        with self._changed:
            self._batch = count
            self._changed.notify_all()
            self._changed.wait_for(lambda: len(self._messages) >= count or self._is_over, _POLL_S)
            taken, self._messages = self._messages, []
            self._changed.notify_all()
        return taken

    def cancel(self, wait_s: float) -> None:
        with self._changed:
            self._is_cancelled = True
            self._changed.notify_all()
        self._thread.join(wait_s)

    def _send(self, message: str) -> None:
        with self._changed:
            self._messages.append(message)
            while len(self._messages) >= self._batch and not self._is_cancelled:
                self._changed.notify_all()
                self._changed.wait()
            if self._is_cancelled:
                raise _Cancelled

    def _work(self, job: Callable[[Send], None]) -> None:
        error = ""
        try:
            job(self._send)
        except _Cancelled:
            pass
        except GridvacError as failure:
            error = str(failure)
        except Exception as bug:  # in gridvac; the page must still hear that the run is over
            traceback.print_exc()
            error = f"gridvac failed with {type(bug).__name__}; its terminal has the details"
        with self._changed:
            if error:
                self._messages.append(json.dumps({"error": error}))
            self._is_over = True
            self._changed.notify_all()
