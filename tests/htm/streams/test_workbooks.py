import datetime as dt
import io
import zipfile

import numpy as np
import openpyxl
import pytest

from htm.errors import InputError
from htm.streams import TableTooLarge, read_table

DAYS = [dt.datetime(2024, 2, 1) + dt.timedelta(hours=12 * row) for row in range(12)]


def saved(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_cells(*pieces):
    """A workbook whose sheet has this XML for its rows."""
    template, file = zipfile.ZipFile(io.BytesIO(saved(data=[[1]]))), io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as made:
        for name in template.namelist():
            with made.open(name, "w") as part:
                sheet = [b"<worksheet><sheetData>", *pieces, b"</sheetData></worksheet>"]
                part.writelines(sheet if name.endswith("sheet1.xml") else [template.read(name)])
    return file.getvalue()


def test_a_sheet_as_people_lay_it_out():
    values = [1.234, 987, "#DIV/0!", "2,5", None, *range(7)]
    rows = [[None, day, value] for day, value in zip(DAYS, values, strict=True)]
    data = [[], [None, "Report"], [], [None, "Day", "Load\n(kW)"], *rows, [None, "Total", 5]]
    content = saved(notes=[["Made in 2024"], ["by us"]], data=data, more=[["n"], [4], [5]])
    table = read_table(content)
    assert (table.sheet, table.sheets) == ("data", ("notes", "data", "more"))
    assert (table.column, table.series.times.tolist()) == ("Load (kW)", DAYS)
    np.testing.assert_array_equal(table.series.values[:5], [1.234, 987, np.nan, 2.5, np.nan])
    assert table.lines.tolist() == list(range(5, 17))
    assert "(rows 7, 9)" in table.notes[2].text
    assert read_table(content, sheet="more").series.values.tolist() == [4, 5]
    with pytest.raises(InputError, match=r"No sheet is called 'x'.*'more'"):
        read_table(content, sheet="x")


def test_dates_and_clocks_in_columns_of_their_own():
    rows = [[day.date(), day.time(), 1] for day in DAYS]
    assert read_table(saved(data=[["Date", "Time", "n"], *rows])).series.times.tolist() == DAYS


def test_an_empty_workbook():
    with pytest.raises(InputError, match="empty"):
        read_table(saved(data=[]))


def test_cells_in_opposite_corners_do_not_take_all_memory():
    cell = '<row r="{1}"><c r="{0}{1}"><v>1</v></c></row>'
    content = with_cells(cell.format("A", 1).encode(), cell.format("ZZ", 100_000).encode())
    with pytest.raises(InputError, match="too large when unpacked"):
        read_table(content, max_bytes=2**20)


def test_a_small_file_of_much_text_is_refused():
    row = b'<row><c t="inlineStr"><is><t>' + b"a" * 30_000 + b"</t></is></c></row>"
    with pytest.raises(TableTooLarge, match="3 MB of text"):
        read_table(with_cells(*[row] * 500), max_bytes=2**20)
