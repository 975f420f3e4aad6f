"""Works at each stated limit and just past it, in a process with a cap on memory and on CPU time.

python -m benchmarks.limits [NAME …]
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.measure import peak_megabytes, report
from explorer.cli import app
from htm import Settings, TemporalMemory
from htm.runs import Budget, Recipe, Run, formats
from htm.streams import read_table, task
from htm.streams.tables import MAX_BYTES, MAX_ROWS


def refusal(work: Callable[[], object], words: str) -> str:
    began = time.perf_counter()
    try:
        work()
    except ValueError as error:
        if words not in str(error):
            raise
        return f"refused in {time.perf_counter() - began:.2f} s"
    raise AssertionError("It was not refused.")


def largest_model(folder: Path) -> str:
    run = Run.open(Recipe(Settings(columns=8192), task("fig4"), step=20_000))
    run.memory.save(folder / "model.npz")
    assert TemporalMemory.load(folder / "model.npz").digest() == run.memory.digest()
    return f"one more column {refusal(lambda: Settings(columns=8193), '262,144')}"


def full_budget(_: Path) -> str:
    run = Run(Recipe(Settings(), task("noise")), Budget())
    refusal(lambda: run.advance(10**6), "512 MB")
    reached = run.step
    run.seek(reached - 100)
    return f"paused at step {reached:,}, and can go back"


def largest_upload(_: Path) -> str:
    times = np.datetime_as_string(np.datetime64("2020-01-01T00:00:00") + np.arange(MAX_ROWS))
    content = "".join(f"{time},{row % 977}\n" for row, time in enumerate(times)).encode()
    del times
    assert len(read_table(content)) == MAX_ROWS
    rows = refusal(lambda: read_table(b"1\n" * (MAX_ROWS + 1000)), "2,000,000 rows")
    size = refusal(lambda: read_table(b"1" * (MAX_BYTES + 1)), "50 MB")
    return f"more rows {rows}; more bytes {size}"


def largest_file(folder: Path) -> str:
    """Forecasting is timed in `benchmarks.series`: here it would take an hour."""
    path, limits = folder / "long.csv", {"max_bytes": 10 * MAX_BYTES, "max_rows": 10 * MAX_ROWS}
    rows = "".join(f"{row % 977}.5\n" for row in range(1000)).encode()
    path.write_bytes(rows * (MAX_ROWS // 100))
    assert len(read_table(path, **limits)) == 10 * MAX_ROWS
    with path.open("ab") as file:
        file.write(rows)
    command = ["run", str(path), "--out", str(folder / "out.csv")]
    return f"more rows {refusal(lambda: app(command, exit_on_error=False), '--megabytes')}"


def endless_replay(_: Path) -> str:
    link = formats.to_link(Recipe(Settings(), task("fig4"), step=10**9))
    run = Run(formats.from_link(link))
    shares = list(islice(run.opening(), 100))
    assert shares == sorted(shares)
    return f"cancelled at step {run.step:,}"


# What is tried, and its caps in megabytes and CPU seconds. Compiling is done beforehand.
CASES = {
    "model": ("8192 × 32 for 20,000 steps", largest_model, 1024, 30),
    "budget": ("noise until 512 MB", full_budget, 2048, 60),
    "upload": ("2 million rows, 46 MB", largest_upload, 1536, 60),
    "file": ("reading 20 million rows", largest_file, 4096, 120),
    "replay": ("a link to step 10⁹", endless_replay, 1024, 15),
}


def capped(name: str) -> None:
    given, work, megabytes, seconds = CASES[name]
    resource.setrlimit(resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)
    with tempfile.TemporaryDirectory() as folder:
        outcome = work(Path(folder))
    cost = f"{time.process_time():.1f} of {seconds} s, {peak_megabytes():.0f} of {megabytes} MB"
    report("Limit", "library", given, f"{cost}; {outcome}")


def main(names: list[str]) -> int:
    Run.open(Recipe(step=2)).memory.copy()
    failed = False
    for name in names or CASES:
        process = multiprocessing.get_context("spawn").Process(target=capped, args=[name])
        process.start()
        process.join()
        if process.exitcode:
            report("Limit", "library", CASES[name][0], f"failed with status {process.exitcode}")
            failed = True
    return failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(CASES))
    sys.exit(main(parser.parse_args().names))
