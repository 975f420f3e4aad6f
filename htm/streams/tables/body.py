"""Collects the chosen columns from every row, and sets aside the rows that are not data."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from htm.fields import brief
from htm.streams.tables.candidates import Candidate
from htm.streams.tables.cells import CHUNK, TEXT, Cells, Mask, Rows, Texts
from htm.streams.tables.delimited import Row
from htm.streams.tables.findings import Notes
from htm.streams.tables.kinds import cell_kind
from htm.streams.tables.layout import Layout
from htm.streams.tables.limits import SAMPLE, Limits
from htm.streams.tables.sources import Source
from htm.streams.tables.times import Times

_TOTAL = r"(grand |sub-?)?totale?s?|sum(me|a)?|gesamt(summe)?|insgesamt|totaal|итого|合計|合计"
_TOTAL_LABEL = re.compile(rf"({_TOTAL})\s*:?", re.I)
_SUMMARY_LABEL = re.compile(
    rf"(.* )?({_TOTAL}|average|avg|mean|median|min(imum)?|max(imum)?|count|mittelwert)\b.*", re.I
)


def gather(
    source: Source,
    rows: Iterator[Row],
    layout: Layout,
    columns: Iterable[Candidate],
    value: Candidate,
    notes: Notes,
    limits: Limits,
) -> tuple[dict[str, Candidate], Mask]:
    """These columns with all their cells, and where a number up to `value` was cut in two."""
    columns = sorted(columns, key=lambda each: each.place)
    places = [each.place for each in columns]
    width = len(layout.names)
    blank: list[int] = []
    headers: list[int] = []
    wide: list[int] = []
    split: list[int] = []

    def data_rows() -> Iterator[Row]:
        from_file, header = source.names is None, layout.header
        if width == 1 and value.kind == "words":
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
                cut = source.separator in (",", " ") and _cuts_number(cells, value.place)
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
    whole = {
        each.name: replace(each, whole=Cells(each.name, np.concatenate(chunks.pop(0)), lines))
        for each in columns
    }

    cut = np.isin(lines, split)
    if 2 * cut[:SAMPLE].sum() > cut[:SAMPLE].size:
        raise too_many_cells(split[0])
    notes.about("skipped", [line for line in blank if line < lines[-1]], "Skipped ROWS: blank.")
    notes.about("skipped", headers, "Skipped ROWS: the header again.")
    notes.about("cells", wide, "There are more cells than columns in ROWS: the rest were ignored.")
    return whole, cut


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


def not_data(value: Candidate, columns: list[Candidate], times: Times | None, notes: Notes) -> Mask:
    """Totals and remarks. A row with a time of its own is always data."""
    cells, numeric = value.cells, value.kind == "numbers"
    totals, remarks = np.zeros(len(cells), bool), np.zeros(len(cells), bool)
    timed = times is not None and times.places is not None
    timeless = np.flatnonzero(times.missing) if times and timed else slice(None)
    if numeric:
        labels = next((each for each in columns if each.kind == "words"), columns[0])
        totals[timeless] = totals_among(labels.cells.texts[timeless])
    if times and timed:
        for row in np.flatnonzero(times.missing):
            time, text = times.written[row], cells.texts[row]
            if is_summary(time):
                totals[row] = True
            elif cell_kind(time) == "words":
                remarks[row] = cell_kind(text) != "numbers" if numeric else not text
    elif cells.texts[-1] == "```" or (numeric and is_summary(cells.texts[-1])):
        remarks[-1] = True
    notes.about("skipped", cells.lines[totals], "Skipped ROWS: a total or another summary.")
    notes.about("skipped", cells.lines[remarks & ~totals], "Skipped ROWS: words, not data.")
    return totals | remarks
