"""What every benchmark shares: a process for each timing, its peak memory, and one form of line."""

import functools
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil


def report(feature: str, interface: str, given: str, result: str) -> None:
    print(f"{feature:24} {interface:8} {given:44} {result}", flush=True)


def spread(milliseconds: Sequence[float]) -> str:
    median, high, worst = np.percentile(milliseconds, [50, 95, 100])
    return f"median {median:.0f} ms, 95th percentile {high:.0f} ms, worst {worst:.0f} ms"


def library(
    feature: str, given: str, prepare: Callable[..., Callable[[], object]], *args: Any
) -> None:
    """In a new process, `prepare(*args)` loads code and data, and returns the work to time."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        seconds, megabytes = pool.submit(_timed, functools.partial(prepare, *args)).result()
    report(feature, "library", given, _cost(seconds, megabytes))


def command(feature: str, given: str, *arguments: object) -> None:
    """Time `htm-explorer ARGUMENTS`. The peak is that of all its processes together."""
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", "explorer", *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    if process.returncode:
        raise RuntimeError(f"htm-explorer {arguments} ended with status {process.returncode}.")
    report(feature, "command", given, _cost(time.perf_counter() - began, peak / 2**20))


def peak_megabytes(process: int | str = "self") -> float:
    """From Linux's own count: that of `getrusage` starts from the parent's peak."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def _timed(prepare: Callable[[], Callable[[], object]]) -> tuple[float, float]:
    work = prepare()
    began = time.perf_counter()
    work()
    return time.perf_counter() - began, peak_megabytes()


def _cost(seconds: float, megabytes: float) -> str:
    return f"{seconds:.3g} s, {megabytes:.0f} MB at the peak"
