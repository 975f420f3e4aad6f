"""A table whose time runs across the columns gives the series that an upright one would."""

import calendar
import datetime as dt
import io

import numpy as np
import pandas as pd
import pytest

from htm.errors import InputError
from htm.streams import read_columns, read_table

MONTHS = list(calendar.month_abbr)[1:]
YEARS = [str(year) for year in range(2001, 2007)]
DAYS = [f"2024-01-{day}" for day in range(10, 16)]
CLOCKS = ["00:00", "06:00", "12:00", "18:00"]


def laid_out(corner, headings, labels, above="", below=""):
    """The cells count up from 100, row by row."""
    cells = 100 + np.arange(len(labels) * len(headings)).reshape(len(labels), -1)
    rows = [[corner, *headings], *([label, *row] for label, row in zip(labels, cells, strict=True))]
    return above + "".join(",".join(map(str, row)) + "\n" for row in rows) + below


def assert_series(table, first, every, values):
    assert table.series.values.tolist() == list(values)
    assert table.time_texts == [str(t) for t in pd.date_range(first, None, len(values), every)]
    assert any("Time runs across" in note.text for note in table.notes)


@pytest.mark.parametrize("sep", [",", ";", "\t"])
@pytest.mark.parametrize("above", ["", "Sales by month\n\n"])
@pytest.mark.parametrize(
    ("corner", "headings", "labels", "first", "every"),
    [
        ("Year", MONTHS, YEARS, "2001", "MS"),
        ("", [month.upper() for month in calendar.month_name[1:]], YEARS, "2001", "MS"),
        ("Year", ["Q1", "Q2", "Q3", "Q4"], YEARS, "2001", "QS"),
        ("Station,Year", MONTHS, [f"Kew,{year}" for year in YEARS], "2001", "MS"),
        ("Day", CLOCKS, DAYS, DAYS[0], "6h"),
    ],
)
def test_parts_of_times_are_joined(corner, headings, labels, first, every, sep, above):
    table = read_table(laid_out(corner, headings, labels, above=above).replace(",", sep))
    assert_series(table, first, every, range(100, 100 + len(headings) * len(labels)))


@pytest.mark.parametrize("above", ["", "Source,World Bank\n\n"])
@pytest.mark.parametrize("labels", [["Peru", "Chad", "Mali"], ["17", "23", "42"]])
@pytest.mark.parametrize(
    ("headings", "first", "every"),
    [
        (YEARS, "2001", "YS"),
        (range(2010, 2022, 2), "2010", "2YS"),
        (DAYS, DAYS[0], "D"),
        (range(45301, 45307), DAYS[0], "D"),
        ([f"{m} 2024" for m in MONTHS[:6]], "2024", "MS"),
    ],
)
def test_each_row_is_a_series(headings, first, every, labels, above):
    text = laid_out("Place", headings, labels, above=above, below="\nEstimates\n")
    assert_series(read_table(text), first, every, range(100, 106))
    assert_series(read_table(text, column=labels[1]), first, every, range(106, 112))


def test_rows_are_named_by_the_labels_that_tell_them_apart():
    table = read_table(laid_out("Place,Unit,Sex", YEARS, ["Peru,kg,f", "Peru,kg,m", "Chad,kg,f"]))
    assert [each.name for each in table.columns] == ["Year", "Peru, f", "Peru, m", "Chad, f"]


def test_summaries_are_left_out_and_gaps_are_placed():
    text = laid_out("Year", [*MONTHS, "Annual"], ["2001", "2002", "Average"])
    table = read_table(text.replace(",114,115,", ",,,"))
    expected = [*range(100, 112), 113, np.nan, np.nan, *range(116, 125)]
    np.testing.assert_array_equal(table.series.values, expected)
    assert any("Skipped 12 rows (line 4):" in note.text for note in table.notes)
    assert any("2 rows (line 3)" in note.text for note in table.notes)
    table = read_table(laid_out("Place", YEARS, ["Peru"]).replace("102", ""))
    assert any("1 row (column 4)" in note.text for note in table.notes)


def test_a_workbook_and_a_frame():
    days, clocks = pd.to_datetime(DAYS), [dt.time(hour) for hour in range(0, 24, 6)]
    frame = pd.DataFrame(100 + np.arange(24).reshape(6, 4), pd.Index(days, name="Day"), clocks)
    frame.to_excel(workbook := io.BytesIO())
    for source in frame, workbook.getvalue():
        assert_series(read_table(source), DAYS[0], "6h", range(100, 124))


def test_a_named_heading_is_read_downwards_and_is_no_value():
    assert read_table(laid_out("Year", MONTHS, YEARS[:2]), column="feb").texts == ["101", "113"]
    text = laid_out("Place", YEARS, ["Peru", "Chad"])
    assert read_table(text, column="2002").texts == ["101", "107"]
    assert read_table(text, time_column="Place").time_texts == ["Peru", "Chad"]
    assert len(read_table(text, time_column="Year")) == len(YEARS)
    assert read_columns(text).values[:, 0].tolist() == [100, 106]


@pytest.mark.parametrize(
    "text",
    [
        laid_out("Year", MONTHS[6:] + MONTHS[:6], YEARS),
        laid_out("Year", MONTHS[:3], YEARS),
        laid_out("Issued", DAYS, DAYS),
        laid_out("id,timestamp", YEARS, [f"{n},{day}" for n, day in enumerate(DAYS)]),
        laid_out("time", range(1550, 1570, 5), [f"10:0{minute}:00" for minute in range(6)]),
        laid_out("timestamp", range(40001, 40005), range(1_700_000_000, 1_700_000_360, 60)),
        laid_out("Week", ["2010-11", "2011-12", "2012-13", "2013-14"], range(1, 7)),
        laid_out("Year", [f"Q{question}" for question in range(1, 7)], YEARS),
        laid_out("Year", ["Q1", "Q2", "Q3", "Q4"], YEARS[:3] * 2),
        laid_out("Year", ["1999", "1600", "2050", "1800"], YEARS[1:]),
    ],
)
def test_other_tables_stay_as_they_lie(text):
    assert len(read_table(text)) == 6


def test_a_number_cut_in_two_is_refused():
    with pytest.raises(InputError, match="Line 2 has more cells"):
        read_table("Year,Q1,Q2,Q3,Q4\n2020,900,1,200,950,980\n2021,1,2,3,4\n")


def test_too_many_series_are_refused():
    with pytest.raises(InputError, match="may have 1,999 rows"):
        read_table(laid_out("Shop", YEARS, [f"shop {n}" for n in range(2000)]))
