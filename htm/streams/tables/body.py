"""Collects the chosen columns from every row, and sets aside the rows that are not data."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from htm.fields import brief
from htm.streams.tables import dates
from htm.streams.tables.cells import CHUNK, TEXT, Cells, Mask, Rows, Texts
from htm.streams.tables.choice import Choice
from htm.streams.tables.delimited import Row
from htm.streams.tables.findings import Notes
from htm.streams.tables.layout import Layout
from htm.streams.tables.limits import SAMPLE, Limits
from htm.streams.tables.sources import Source

_TOTAL = r"(grand |sub-?)?totale?s?|sum(me|a)?|gesamt(summe)?|insgesamt|totaal|итого|合計|合计"
_TOTAL_LABEL = re.compile(rf"({_TOTAL})\s*:?", re.I)
_SUMMARY_LABEL = re.compile(
    rf"(.* )?({_TOTAL}|average|avg|mean|median|min(imum)?|max(imum)?|count|mittelwert)\b.*", re.I
)


@dataclass(frozen=True)
class Body:
    value: Cells
    time: Cells | None
    totals: Mask  # Rows with a cell that says "Total".
    split: Mask  # Rows in which a comma seems to have cut a number in two.


def collect(
    source: Source,
    rows: Iterator[Row],
    layout: Layout,
    choice: Choice,
    notes: Notes,
    limits: Limits,
) -> Body:
    places = [choice.value.place, *(part.place for part in choice.time)]
    worded = {column.name for column in choice.columns if column.kind == "words"}
    places.append(next((at for at, name in enumerate(layout.names) if name in worded), 0))
    texts, lines, cut = gather(source, rows, layout, places, bool(worded), notes, limits)
    value, *parts, labels = texts
    time = Cells(choice.time[0].name, _joined(parts, choice), lines) if parts else None
    return Body(Cells(choice.value.name, value, lines), time, totals_among(labels), cut)


def gather(
    source: Source,
    rows: Iterator[Row],
    layout: Layout,
    places: list[int],
    worded: bool,
    notes: Notes,
    limits: Limits,
) -> tuple[list[Texts], Rows, Mask]:
    """The cells at these places, their lines, and where a number up to the first was cut in two."""
    width = len(layout.names)
    blank: list[int] = []
    headers: list[int] = []
    wide: list[int] = []
    split: list[int] = []

    def data_rows() -> Iterator[Row]:
        from_file, header = source.names is None, layout.header
        if width == 1 and worded:
            header = None  # It may be an event's name too.
        for row in rows:
            line, cells = row
            if from_file and not "".join(cells).strip() and (width > 1 or cells != [""]):
                blank.append(line)
                continue
            if cells == header:
                headers.append(line)
                continue
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            elif len(cells) > width and "".join(cells[width:]).strip():
                cut = source.separator in (",", " ") and _cuts_number(cells, places[0])
                (split if cut else wide).append(line)
            yield row

    chunks: list[list[Texts]] = [[] for _ in places]
    line_chunks: list[Rows] = []
    remaining, count = data_rows(), 0
    # Small batches of rows die young, which spares the garbage collector most of its work.
    while batch := list(itertools.islice(remaining, 256)):
        limits.check_rows(count := count + len(batch))
        line_chunks.append(np.array([line for line, _ in batch]))
        for place, column in zip(places, chunks, strict=True):
            column.append(np.array([cells[place].strip() for _, cells in batch], TEXT))
    if not count:
        raise no_rows(layout)
    lines = np.concatenate(line_chunks)
    texts = [np.concatenate(chunks.pop(0)) for _ in places]

    cut = np.isin(lines, split)
    if 2 * cut[:SAMPLE].sum() > cut[:SAMPLE].size:
        raise too_many_cells(split[0])
    notes.about("skipped", [line for line in blank if line < lines[-1]], "Skipped ROWS: blank.")
    notes.about("skipped", headers, "Skipped ROWS: the header again.")
    notes.about("cells", wide, "There are more cells than columns in ROWS: the rest were ignored.")
    return texts, lines, cut


def too_many_cells(line: int) -> ValueError:
    return ValueError(
        f"Line {line} has more cells than the header has names, so a number seems to hold "
        "the separator. Put such numbers in quotes, or separate the columns by semicolons."
    )


def no_rows(layout: Layout) -> ValueError:
    below = f" below {brief(', '.join(layout.header))}" if layout.header else ""
    return ValueError(f"There are no rows of data{below}.")


def _cuts_number(cells: list[str], place: int) -> bool:
    """Whether a cut at or before the value's column could have made the extra cell."""
    return any(
        re.fullmatch(r"\D?\d+", cells[at].strip()) and cells[at + 1][:1].isdigit()
        for at in range(place + 1)
    )


def totals_among(labels: Texts) -> Mask:
    found = np.zeros(labels.size, bool)
    for start in range(0, labels.size, CHUNK):
        texts = labels[start : start + CHUNK].tolist()
        words = {text for text in texts if text[:1].isalpha()}
        if totals := set(filter(_TOTAL_LABEL.fullmatch, words)):
            found[start : start + CHUNK] = [text in totals for text in texts]
    return found


def is_summary(time_text: str) -> bool:
    """Whether what stands in the place of a time says that the row sums up others."""
    return bool(_SUMMARY_LABEL.fullmatch(time_text[:60]))


def _joined(parts: list[Texts], choice: Choice) -> Texts:
    if len(parts) == 1:
        return parts[0]
    join = date_and_clock if choice.time[0].family else _calendar
    rows = zip(*(part.tolist() for part in parts), strict=True)
    return np.array([join(*row) for row in rows], TEXT)


def date_and_clock(date: str, clock: str) -> str:
    if date.endswith(":00") or date.endswith(".000"):
        date = re.sub(r"[ T]00:00:00(\.000)?$", "", date)
    return f"{date} {clock}".strip()


def _calendar(year: str, *rest: str) -> str:
    if not year[:1].isdigit():
        return year
    given = [part.removesuffix(".0") for part in (year, *rest)]
    year, month, day, hour, minute = given + ["1", "0", "0"][len(given) - 2 :]
    month = str(dates.MONTH_NUMBERS.get(month.lower(), month))
    return f"{year}-{month}-{day} {hour if ':' in hour else f'{hour}:{minute:0>2}'}"
