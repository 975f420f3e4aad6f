"""A hash of all the code that a result depends on, so that a stale one is never reused."""

import functools
import hashlib
from importlib import metadata
from pathlib import Path

from htm.experiments.baselines import Baseline
from htm.experiments.tasks import TASKS

_PACKAGE = Path(__file__).parents[1]

_ALWAYS = ("*.py", "streams/*.py", "runs/recipe.py", "runs/script.py", "experiments/tasks/*.py")
_OF_HTM = ("memory/**/*.py", "runs/*.py")
_OF_BASELINES = ("experiments/baselines/**/*.py", "pipeline/regression.py")
_OF_SERIES = (
    "pipeline/**/*.py", "runs/series/*.py", "streams/*/*.py", "streams/datasets/SHA256SUMS",
    "experiments/baselines/taxi.py",
)  # fmt: skip


@functools.cache
def code_version(task: str, model: str) -> str:
    """HTM on symbols counts in whole numbers. Other results may move with a library's rounding."""
    chosen, series = TASKS[task].models[model], TASKS[task].dataset is not None
    patterns = (*_ALWAYS, *(_OF_SERIES if series else ()))
    if isinstance(chosen, Baseline):
        libraries = ("numpy", "numba", "scipy", "statsmodels", *chosen.needs)
        return _hashed((*patterns, *_OF_BASELINES), libraries)
    return _hashed((*patterns, *_OF_HTM), ("numpy", "numba") if series else ())


@functools.cache
def _hashed(patterns: tuple[str, ...], libraries: tuple[str, ...]) -> str:
    digest = hashlib.sha256()
    for path in sorted({path for pattern in patterns for path in _PACKAGE.glob(pattern)}, key=str):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    for library in libraries:
        digest.update(_installed(library).encode())
    return digest.hexdigest()[:16]


@functools.cache
def _installed(library: str) -> str:
    return next((found.version for found in metadata.distributions(name=library)), "")
