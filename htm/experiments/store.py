"""Finished runs on disk, a file each."""

import json
import os
from pathlib import Path

import platformdirs

from htm import atomic
from htm.experiments.tasks import Result
from htm.experiments.trial import Trial

KIND = "htm-explorer result"
FORMAT = 1
FOLDER_VARIABLE = "HTM_EXPLORER_RESULTS"


class Store:
    """Any number of processes may share a folder, and any of its files may be deleted."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        usual = platformdirs.user_cache_path("htm-explorer") / "results"
        self.folder = Path(folder or os.environ.get(FOLDER_VARIABLE) or usual).expanduser()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OSError(
                f"Cannot keep results in {self.folder} ({error.strerror}). Name another folder "
                f"with --store or {FOLDER_VARIABLE}."
            ) from None

    def path(self, trial: Trial) -> Path:
        return self.folder / f"{trial.key}.json"

    def get(self, trial: Trial) -> Result | None:
        """A file that is damaged, or is about another run, counts as none."""
        try:
            data = json.loads(self.path(trial).read_bytes())
            result = Result(**data.pop("result"))
        except (OSError, ValueError, TypeError, LookupError, AttributeError):
            return None
        return result if data == _heading(trial) else None

    def put(self, trial: Trial, result: Result) -> None:
        """Only what finished well is kept, so a failed run is tried again next time."""
        if result.finished and not result.error:
            atomic.write(
                self.path(trial),
                json.dumps({**_heading(trial), "result": result.to_dict()}).encode(),
            )


def _heading(trial: Trial) -> dict[str, object]:
    return {"kind": KIND, "format": FORMAT, "code": trial.version, "trial": trial.to_dict()}
