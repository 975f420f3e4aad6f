"""Ten visitors open a large file each, at the same instant, while a bystander presses Step.

    python -m benchmarks.uploads [tables] [traces] [--visitors N] [--folder DIR]

The server is a classroom at its defaults. Step is timed from the press to the arrival of its frame.
Memory is the sum over all the server's processes. `--folder` keeps the files for another time.
"""

import argparse
import asyncio
import gzip
import json
import multiprocessing
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from tornado.httpclient import AsyncHTTPClient

from benchmarks.browser import App, running_app
from benchmarks.diagnose import record
from benchmarks.student import Student
from explorer.hosting.options import Options

_LONGEST_SECONDS = 120


def write_table(path: Path) -> None:
    """40 MB: a value a minute."""
    rows = 1_550_000
    times = np.datetime64("2020-01-01T00:00:00") + 60 * np.arange(rows)
    values = 50 + 20 * np.sin(np.arange(rows) / 229) + np.random.default_rng(0).normal(size=rows)
    lines = (f"{t},{v:.3f}\n" for t, v in zip(times.astype(str), values, strict=True))
    path.write_text("time,value\n" + "".join(lines), encoding="utf-8")


def write_trace(path: Path) -> None:
    """46 MB: Table 1, with the whole state after each step."""
    record(packed := path.with_suffix(".json.gz"), steps=366, every=1, dropout=0.05)
    path.write_bytes(gzip.decompress(packed.read_bytes()))


class Kind(NamedTuple):
    name: str
    write: Callable[[Path], None]
    query: str
    own: Callable[[bytes, int], bytes]  # Files that are the same would be held only once.
    shown: str  # In a frame, once the file has been dealt with.


KINDS = {
    "tables": Kind(
        "large.csv",
        write_table,
        "tab=data",
        lambda content, n: content + b"2030-01-01T00:00:00,%d\n" % n,
        "large",
    ),
    "traces": Kind(
        "large.json",
        write_trace,
        "tab=compare&cmp.view=diagnose",
        lambda content, n: content + b" " * n,
        '"sheet"',
    ),
}


async def cookie_of(app: App) -> str:
    reply = await AsyncHTTPClient().fetch(app.join_link, follow_redirects=False, raise_error=False)
    return reply.headers["Set-Cookie"].partition(";")[0]


def megabytes(app: App) -> float:
    first, total = psutil.Process(app.pid), 0
    for process in (first, *first.children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 2**20


async def uploading(app: App, kind: Kind, path: Path, visitors: int, flag: Path) -> list[str]:
    """Returns how it ended for each."""
    cookie, content = await cookie_of(app), path.read_bytes()
    students = [await Student(app.address, cookie).join(kind.query) for _ in range(visitors)]
    flag.touch()

    async def send(number: int, student: Student) -> None:
        await student.send_file(kind.name, kind.own(content, number))
        await student.until(lambda: student.told or kind.shown in student.latest_frame)

    sending = [asyncio.create_task(send(*each)) for each in enumerate(students)]
    done, _ = await asyncio.wait(sending, timeout=_LONGEST_SECONDS)
    return [
        (task.result() or student.told or "done") if task in done else "still waiting"
        for task, student in zip(sending, students, strict=True)
    ]


def upload(app: App, kind: str, path: Path, visitors: int, flag: Path) -> list[str]:
    return asyncio.run(uploading(app, KINDS[kind], path, visitors, flag))


async def press_step(student: Student) -> float:
    await asyncio.sleep(0.1)
    before, began = student.step(), time.monotonic()
    student.press("Step")
    await student.until(lambda: student.step() != before)
    return 1000 * (time.monotonic() - began)


async def measure(app: App, kind: str, path: Path, visitors: int, flag: Path) -> dict[str, object]:
    bystander = await Student(app.address, await cookie_of(app)).join()
    alone = [await press_step(bystander) for _ in range(20)]
    waits, peaks = list[float](), [megabytes(app)]

    async def watch_memory() -> None:
        while True:
            peaks.append(await asyncio.to_thread(megabytes, app))
            await asyncio.sleep(0.1)

    watching = asyncio.create_task(watch_memory())
    # In a process of their own, or encoding their files would delay the bystander.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as others:
        told = others.submit(upload, app, kind, path, visitors, flag)
        while not (flag.exists() or told.done()):
            await asyncio.sleep(0.05)
        began = time.monotonic()
        while not told.done():
            waits.append(await press_step(bystander))
    watching.cancel()
    return {
        "file MB": round(path.stat().st_size / 2**20, 1),
        "outcomes": Counter(told.result()),
        "seconds until the last": round(time.monotonic() - began),
        "Step alone, median ms": round(np.median(alone)),
        "Step meanwhile, median, 95th, most": np.percentile(waits, [50, 95, 100]).round().tolist(),
        "presses": len(waits),
        "MB before, most, total": [round(mb) for mb in (peaks[0], max(peaks), Options().total)],
        "load": round(os.getloadavg()[0], 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS), help=", ".join(KINDS))
    parser.add_argument("--visitors", type=int, default=10)
    parser.add_argument("--folder", type=Path)
    arguments = parser.parse_args()
    for kind in arguments.kinds:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            if not (path := (arguments.folder or folder) / KINDS[kind].name).exists():
                KINDS[kind].write(path)
            with running_app(folder, options=["--classroom"]) as app:
                found = asyncio.run(measure(app, kind, path, arguments.visitors, folder / "joined"))
                print(kind, json.dumps(found, indent=2), flush=True)
                if "Traceback" in app.log():
                    raise RuntimeError(app.log())


if __name__ == "__main__":
    main()
