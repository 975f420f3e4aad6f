"""Splits text into rows and cells."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from typing import Any

from htm.errors import InputError
from htm.streams.tables.findings import AmbiguousTable
from htm.streams.tables.kinds import TYPED, cell_kind
from htm.streams.tables.limits import HEAD, MAX_COLUMNS, SAMPLE, Limits

Row = tuple[int, list[str]]  # The line that it starts on, and its cells.

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
ONE_COLUMN = ""

_LONGEST_LINE = 2**20
_END = "\0"  # No text holds one. If it is not a row by itself, a quote swallowed it.


def table_lines(text: str, limits: Limits) -> bytes:
    """The text as `rows` takes it. Refuses what is no table, or too long a one."""
    # Loggers pad their files with NULs, DOS ends them with ^Z, and joined files keep their marks.
    text = text.replace("\0", "").replace("\ufeff", "").removesuffix("\x1a")
    start = text[:4096]
    if len(re.findall(r"[\0-\x08\x0e-\x1a]", start)) > len(start) / 50:
        raise InputError('This is not a workbook, nor text. Save it as xlsx or as "CSV UTF-8".')
    if re.match(r'\s*(<(!doctype|html|table|\?xml)|\[\s*\{|\{\s*")', start, re.I):
        raise InputError("This is HTML, XML or JSON, not a table. Save it as xlsx or CSV.")
    limits.check_rows((text.count("\n") or text.count("\r")) - HEAD)
    for first in range(0, len(text) - _LONGEST_LINE, _LONGEST_LINE):
        if all(text.find(end, first, first + _LONGEST_LINE) < 0 for end in "\n\r"):
            raise InputError("A line is longer than 1 MB. A series has a value to a line.")
    return text.encode(errors="replace")


def _lines(content: bytes) -> Iterator[str]:
    # StringIO would hold four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline=None)


def _reader(lines: Iterator[str] | list[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator or "\x1f", skipinitialspace=bool(separator))


def rows(content: bytes, separator: str) -> Iterator[Row]:
    """The rows of UTF-8 text."""
    reader = _reader(itertools.chain(_lines(content), [_END]), separator)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells == [_END]:
                    return
                break
            if reader.line_num > line and _swallows_rows(cells, separator):
                break
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        pass
    raise InputError(
        f'Line {line} opens a quotation (") that it does not close, or has a cell of over '
        f"{csv.field_size_limit():,} characters. Mend that line."
    )


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines lies between two stray quotes, and is really rows."""
    inner = [line for cell in cells for line in cell.split("\n")[1:]][:SAMPLE]
    split = [line.split(separator or "\n") for line in inner]
    alike = sum(
        len(row) >= len(cells) and any(cell_kind(cell.strip()) in TYPED for cell in row)
        for row in split
    )
    return 2 * alike > len(inner)


def find_separator(content: bytes) -> str:
    """The one that makes most of the first lines into numbers and times."""
    filled = filter(str.strip, _lines(content))
    lines = [line[: csv.field_size_limit()] for line in itertools.islice(filled, HEAD)]
    if lines and (declared := re.match(r'"?sep=([\t;|,])', lines[0], re.I)):
        return declared[1]
    tables = {separator: _split(lines, separator) for separator in (*SEPARATORS, ONE_COLUMN)}
    scores = {separator: _score(table, separator) for separator, table in tables.items()}
    best = max(scores, key=scores.__getitem__)
    if best in (",", ONE_COLUMN) and 1 < 0.8 * scores[","] < scores[ONE_COLUMN]:
        return _commas_among_digits(tables[","])
    return best if best != " " or scores[" "] > scores[ONE_COLUMN] else ONE_COLUMN


def _split(lines: list[str], separator: str) -> list[list[str]]:
    # A line at a time, so that one stray quote cannot spoil the rest.
    split = (next(_reader([line.rstrip(" \n")], separator)) for line in lines)
    return [[cell.strip() for cell in cells[:MAX_COLUMNS]] or [""] for cells in split]


def _score(table: list[list[str]], separator: str) -> float:
    """How many characters end up in numbers and times. Below 0 if there is no such table."""
    typed = [sum(len(c) + 1 for c in row[:50] if cell_kind(c) in TYPED) for row in table]
    if separator == ONE_COLUMN:
        return sum(typed)
    if not any(typed):
        # Words alone may hold commas, so every row must agree with the others.
        widths = {len(row) for row in table[min(2, len(table) // 2) :] if row[0][:1] != "#"}
        return 0.5 if separator != " " and len(widths) == 1 and widths != {1} else -1
    body = [row for row, count in zip(table, typed, strict=True) if count][-SAMPLE:]
    if separator == " " and sum("words" in map(cell_kind, row) for row in body) > len(body) / 4:
        return -1
    ending = [row for row in table[-SAMPLE:] if row[0][:1] != "#"] + body
    return sum(typed) if 2 * sum(len(row) > 1 for row in ending) > len(ending) else -1


def _commas_among_digits(table: list[list[str]]) -> str:
    """Lines such as 12,5 are one number or two."""
    first = next(i for i, row in enumerate(table) if any(cell_kind(c) in TYPED for c in row))
    body = table[first : first + SAMPLE]
    whole = sum(len(row) == 1 for row in body[:-1])  # The last line may have been cut short.
    if first:
        return "," if len(table[first - 1]) > 1 and whole < 2 else ONE_COLUMN
    lefts = [row[0] for row in body]
    if all(len(left) > len("00:00:00") and cell_kind(left) == "time" for left in lefts):
        return ","  # Not a fraction of a second: dates alone would leave nothing to read.
    if all(left.isdecimal() for left in lefts):
        steps = {int(b) - int(a) for a, b in itertools.pairwise(lefts)}
        if steps == {1} or all(len(left) >= 8 for left in lefts):
            return ","
    if whole or len(body[0]) == 1:
        return ONE_COLUMN
    raise AmbiguousTable(
        f"Is {','.join(body[0])!r} one number or {len(body[0])}? There is no header to tell.",
        "separator",
        {"one column": ONE_COLUMN, "columns separated by commas": ","},
    )


def too_many_cells(line: int) -> InputError:
    return InputError(
        f"Line {line} has more cells than the header has names, so a number seems to hold "
        "the separator. Put such numbers in quotes, or separate the columns by semicolons."
    )
