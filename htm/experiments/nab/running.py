"""A detector over NAB's files, on all cores."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from htm.draws import MAX_SEED
from htm.errors import InputError
from htm.experiments.nab.corpus import File
from htm.experiments.nab.scoring import PROFILES, Ledger, Score
from htm.fields import whole_number
from htm.pipeline import PipelineSettings
from htm.runs.series import detectors


def ledgers(
    files: Sequence[File], detector: str = detectors.DEFAULT, seed: int = 0, jobs: int | None = None
) -> Iterator[tuple[str, Ledger]]:
    """Each file's name and ledger, as it finishes. `jobs` is by default a process for each core."""
    import joblib

    detectors.settings_for(detector, PipelineSettings())
    whole_number("seed", seed, 0, MAX_SEED)
    jobs = joblib.cpu_count() if jobs is None else whole_number("jobs", jobs, 1, 1_024)
    if not any(file.spans.size for file in files):
        raise InputError("These files have no anomaly window, and NAB's score needs at least one.")
    # The longest first, so that no core is left with a long one at the end.
    queue = sorted(files, key=lambda file: -file.path.stat().st_size)
    pool = joblib.Parallel(min(jobs, len(queue)), return_as="generator_unordered", batch_size=1)
    return pool(joblib.delayed(_ledger)(file, detector, seed) for file in queue)


def _ledger(file: File, detector: str, seed: int) -> tuple[str, Ledger]:
    series, windows = file.load()
    try:
        return file.name, Ledger.of(detectors.scores(detector, series, seed), windows)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None


def report(found: Mapping[str, Ledger]) -> dict[str, Any]:
    """Each profile's score at its best threshold, as NAB states it, and then the details.

    "fixed" is at the detector's own threshold, and so is each entry of "files".
    """
    found = dict(sorted(found.items()))
    whole, own = Ledger.joined(found.values()), PipelineSettings().threshold
    if not whole.windows:
        raise InputError("Every window ends within its file's first rows, which NAB leaves out.")
    best = {name: whole.best(profile) for name, profile in PROFILES.items()}
    return {
        **{name: score.score for name, score in best.items()},
        "windows": whole.windows,
        "best": {name: _plain(score) for name, score in best.items()},
        "fixed": {name: _plain(whole.at(own, profile)) for name, profile in PROFILES.items()},
        "files": {
            name: {"windows": ledger.windows, **_plain(ledger.at(own))}
            for name, ledger in found.items()
        },
    }


def _plain(score: Score) -> dict[str, float | None]:
    """JSON has no NaN or infinity."""
    return {name: x if math.isfinite(x) else None for name, x in score._asdict().items()}
