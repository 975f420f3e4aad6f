"""A program: turns the workbook on standard input into a line of JSON, then one sheet as CSV.

It runs in a process of its own and imports nothing of ours, so that it starts at once.
"""

import csv
import datetime
import io
import json
import re
import sys
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_ENOUGH_ROWS = 10


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." else text  # 1.234 could be taken for thousands.
    if isinstance(cell, datetime.timedelta):
        return repr(cell.total_seconds()) + "0"
    if isinstance(cell, str):
        return re.sub(r"[\r\n\0]+", " ", cell)  # So that a line is a row of the sheet.
    return str(getattr(cell, "value", cell))


def _rows_of_data(sheet: Any) -> tuple[int, int]:
    """How many of the first rows have a number or a date, as far as that matters, and any cell."""
    rows = sheet.to_python(nrows=200)
    numeric = sum(any(re.match(r"\W{0,2}\d", _text(cell)) for cell in row) for row in rows)
    return (_ENOUGH_ROWS, 0) if numeric >= _ENOUGH_ROWS else (numeric, len(rows))


def main(wanted: str | None) -> None:
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    chosen, best = None, (-1, -1)
    for name in (visible or names) if wanted is None else {wanted} & {*names}:
        sheet = book.get_sheet_by_name(name)
        if (score := _rows_of_data(sheet)) > best:
            chosen, best = sheet, score
        if best[0] == _ENOUGH_ROWS:
            break
    with io.TextIOWrapper(sys.stdout.buffer, "utf-8", newline="") as out:
        rows = chosen.end[0] + 1 if chosen and chosen.end else 0
        print(json.dumps([names, chosen and chosen.name, rows]), file=out)
        if chosen and rows:
            writer = csv.writer(out)
            for row in chosen.iter_rows(preserve_errors=True):
                cells = list(map(_text, row))
                writer.writerow(cells if any(cells) else [])


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
