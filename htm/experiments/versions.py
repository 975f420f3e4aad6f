"""A hash of all the code that a result depends on, so that a stale one is never reused."""

import functools
import hashlib
from importlib import metadata
from pathlib import Path

from htm.experiments.baselines import Baseline
from htm.experiments.tasks import TASKS

_PACKAGE = Path(__file__).parents[1]

# Every other source file counts, so a module that is new or has moved cannot be overlooked.
_UNUSED = ("display/", "dynamics/")
_UNUSED_BY_HTM = (*_UNUSED, "experiments/baselines/networks/")
_UNUSED_BY_BASELINES = (*_UNUSED, "memory/kernels/")


@functools.cache
def code_version(task: str, model: str) -> str:
    """HTM on symbols counts in whole numbers. Other results may move with a library's rounding."""
    chosen, series = TASKS[task].models[model], TASKS[task].dataset is not None
    rounding = ("numpy", "numba", "scipy")
    if isinstance(chosen, Baseline):
        return _hashed(_UNUSED_BY_BASELINES, (*rounding, "statsmodels", *chosen.needs))
    return _hashed(_UNUSED_BY_HTM, rounding if series else ())


@functools.cache
def _hashed(unused: tuple[str, ...], libraries: tuple[str, ...]) -> str:
    digest = hashlib.sha256()
    paths = [*_PACKAGE.rglob("*.py"), *_PACKAGE.rglob("SHA256SUMS")]  # The data sets' hashes.
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in paths):
        if not name.startswith(unused):
            digest.update((_PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    for library in libraries:
        digest.update(_installed(library).encode())
    return digest.hexdigest()[:16]


@functools.cache
def _installed(library: str) -> str:
    return next((found.version for found in metadata.distributions(name=library)), "")
