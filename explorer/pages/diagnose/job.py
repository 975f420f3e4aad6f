"""Reads and diagnoses one trace on a thread of its own, so that the visitor's models run on."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Literal

from htm.errors import InputError
from htm.runs import traces
from htm.runs.diagnosis import Diagnosis, diagnose

MAX_UNPACKED_MEGABYTES = 150
LARGER_FILES = "`htm-explorer diagnose` reads larger traces."
_SECONDS_BETWEEN_NEWS = 0.2

Diagnosed = tuple[traces.Case, Diagnosis]
# "progress" comes with a phrase, "case" with its diagnosis, and "end" with the error, or "".
News = Callable[["Job", Literal["progress", "case", "end"], str | Diagnosed], None]

_log = logging.getLogger(__name__)


class _CancelledError(Exception):
    pass


class Job:
    """`tell` is called from the job's thread, and never again once it has been cancelled."""

    def __init__(self, name: str, content: Callable[[], bytes], tell: News) -> None:
        self.name, self._tell = name, tell
        self._cancelled = threading.Event()
        self._prefix, self._due = "", 0.0
        self.thread = threading.Thread(target=self._work, args=[content], daemon=True)

    def cancel(self) -> None:
        self._cancelled.set()

    def _progress(self, stage: str) -> None:
        if self._cancelled.is_set():
            raise _CancelledError
        if (now := time.monotonic()) >= self._due:
            self._due = now + _SECONDS_BETWEEN_NEWS
            self._tell(self, "progress", f"{self._prefix}{stage}…")

    def _work(self, content: Callable[[], bytes]) -> None:
        problem = ""
        try:
            cases = traces.from_bytes(
                content(), MAX_UNPACKED_MEGABYTES, LARGER_FILES, self._progress
            )
            for number, case in enumerate(cases, 1):
                self._prefix = f"Case {number:,} of {len(cases):,}: " if len(cases) > 1 else ""
                self._tell(self, "case", (case, diagnose(case, progress=self._progress)))
        except _CancelledError:
            return
        except InputError as error:
            problem = f"Cannot read {self.name}. {error}"
        except Exception as error:
            _log.exception("A diagnosis failed.")
            problem = f"That went wrong ({error!r}). The terminal has the details."
        self._tell(self, "end", problem)
