"""Times the table reader at its limits.

Run `python -m benchmarks.tables [ROWS]`. It fails if reading takes over 5 µs of CPU a row.
"""

import contextlib
import io
import sys
import time
from collections.abc import Iterator

import numpy as np
import openpyxl
import pandas as pd

from htm.streams import TableTooLarge, read_table
from htm.streams.tables import MAX_BYTES, MAX_ROWS

LIMIT_MICROSECONDS = 5
WORKBOOK_ROWS = 100_000


def sources(rows: int) -> Iterator[tuple[str, object]]:
    times = np.datetime64("2020-01-01T00:00:00") + 60 * np.arange(rows)
    values = np.arange(rows) * 7919 % 1000 / 10
    pairs = list(zip(np.datetime_as_string(times).tolist(), values.tolist(), strict=True))
    yield "ISO times", "".join(f"{t},{v}\n" for t, v in pairs).encode()
    german = (
        f"{t[8:10]}.{t[5:7]}.{t[:4]} {t[11:16]};{str(v).replace('.', ',')}\n" for t, v in pairs
    )
    yield "Day first, decimal commas", "".join(["Zeit;°C\n", *german]).encode("cp1252")
    seconds = times.astype(np.int64).tolist()
    yield "Epoch seconds", "".join(f"{t},{t % 977}.5\n" for t in seconds).encode()
    yield "DataFrame", pd.DataFrame({"time": times, "value": values})


def workbook() -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row, moment in enumerate(pd.date_range("2020", periods=WORKBOOK_ROWS, freq="min")):
        sheet.append([moment, row % 977 / 10])
    book.save(file := io.BytesIO())
    return file.getvalue()


def main(rows: int) -> int:
    slowest = 0.0
    for name, source in sources(rows):
        start = time.process_time()
        series = read_table(source, max_bytes=10 * MAX_BYTES, max_rows=10 * MAX_ROWS).series
        seconds = time.process_time() - start
        slowest = max(slowest, 1e6 * seconds / rows)
        print(f"{name}: {len(series):,} rows in {seconds:.1f} s of CPU")

    content, start = workbook(), time.perf_counter()
    print(f"xlsx: {len(read_table(content)):,} rows in {time.perf_counter() - start:.1f} s")
    content, start = b"1.5\n" * 5 * MAX_ROWS, time.perf_counter()
    with contextlib.suppress(TableTooLarge):
        read_table(content)
    print(f"Refusing {5 * MAX_ROWS:,} rows: {time.perf_counter() - start:.2f} s")
    return slowest > LIMIT_MICROSECONDS


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else MAX_ROWS))
