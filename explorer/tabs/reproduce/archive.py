"""The finished runs that all of a server's visitors and processes share."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

from htm.experiments import Result, Store, Trial

MOST_KEPT = 5_000  # Of a few kilobytes each.
_CLAIM_SECONDS = 5.0


class Archive:
    """It reads what the commands have stored, but writes and deletes only in a folder of its own.

    It only saves work, so a disk that is full or read-only stops nothing.
    """

    def __init__(self, most: int = MOST_KEPT) -> None:
        try:
            self._commands = Store()
            self._own = Store(self._commands.folder / "page")
        except OSError:
            self._passing = tempfile.TemporaryDirectory(prefix="htm-")
            self._commands = self._own = Store(self._passing.name)
        self._most, self._added = most, 0

    def get(self, trial: Trial) -> Result | None:
        return self._own.get(trial) or self._commands.get(trial)

    def put(self, trial: Trial, result: Result) -> None:
        with suppress(OSError):
            self._own.folder.mkdir(parents=True, exist_ok=True)  # A cache may be emptied any time.
            self._own.put(trial, result)
            if self._added % (1 + self._most // 50) == 0:
                oldest_first = sorted(self._own.folder.iterdir(), key=lambda p: p.stat().st_mtime)
                for path in oldest_first[: -self._most]:
                    path.unlink()
            self._added += 1

    # A claim keeps the server's other processes off a run. It lapses by itself if its owner dies.

    def is_claimed(self, trial: Trial) -> bool:
        try:
            return abs(time.time() - self._claim(trial).stat().st_mtime) < _CLAIM_SECONDS
        except OSError:
            return False

    def renew_claim(self, trial: Trial) -> None:
        with suppress(OSError):
            self._claim(trial).touch()

    def drop_claim(self, trial: Trial) -> None:
        with suppress(OSError):
            self._claim(trial).unlink()

    def _claim(self, trial: Trial) -> Path:
        return self._own.path(trial).with_suffix(".claim")
