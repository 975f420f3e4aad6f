"""One series, saved in many ways, is read as the same series."""

import datetime as dt
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from htm.streams import AmbiguousTable, read_table

TIMES = [dt.datetime(2024, 1, 9) + dt.timedelta(hours=7 * row, minutes=row) for row in range(40)]
VALUES = [1234.5 + 13.25 * (row * 37 % 101) - 2700 * (row % 9 == 4) for row in range(40)]
SWAP = str.maketrans(",.", ".,")
SAMPLES = Path(__file__).parents[3] / "assets/samples"


def saved(time=str, value=str, sep=",", head="time,load\n", tail="", end="\n"):
    rows = "".join(f"{time(t)}{sep}{value(v)}\n" for t, v in zip(TIMES, VALUES, strict=True))
    return (head.replace(",", sep) + rows + tail.replace(",", sep)).replace("\n", end)


def written(pattern):
    return lambda time: time.strftime(pattern)


def epoch(scale):
    return lambda time: int(time.replace(tzinfo=dt.UTC).timestamp()) * scale


def serial(time):
    return f"{(time - dt.datetime(1899, 12, 30)) / dt.timedelta(1):.6f}"


def comma(value):
    return str(value).translate(SWAP)


FORMS = {
    "plain": saved(),
    "semicolons and decimal commas": saved(value=comma, sep=";"),
    "tabs and decimal commas": saved(value=comma, sep="\t"),
    "quoted decimal commas": saved(value=lambda v: f'"{comma(v)}"'),
    "bars": saved(sep=" | ", head="time,load\n---,---\n"),
    "spaces": saved(dt.datetime.isoformat, sep="   "),
    "space after comma": saved(value=lambda v: f'"{v}"', sep=", "),
    "thousands commas": saved(value=lambda v: f'"{v:,}"'),
    "thousands points": saved(value=lambda v: f"{v:,}".translate(SWAP), sep=";"),
    "thousands spaces": saved(value=lambda v: comma(f"{v:_}").replace("_", "\u202f"), sep=";"),
    "accounting": saved(value=lambda v: f"${v}" if v > 0 else f"(${-v})"),
    "unit": saved(value=lambda v: f"{v} kWh".replace("-", "−")),
    "exponents": saved(value=lambda v: f"{v:.8E}"),
    "windows lines": saved(end="\r\n"),
    "old mac lines": saved(end="\r"),
    "doubled lines": saved(end="\r\r\n"),
    "no header": saved(head=""),
    "no header, semicolons": saved(value=comma, sep=";", head=""),
    "title": saved(head="Report 2024\n\ntime,load\n"),
    "far down": "\n" * 300 + saved(),
    "settings": saved(head="Station,Oslo\nInterval,30\nExported,2024-02-01\ntime,load\n"),
    "long preamble": saved(sep=";", head="# a note\n" * 150 + "time,load\n"),
    "group names": saved(head="When,What\ntime,load\n"),
    "units row": saved(head="time,load\nUTC,Megawatt\n"),
    "nupic": saved(head="time,load\ndatetime,float\nT,\n"),
    "sep line": "sep=;\n" + saved(sep=";"),
    "total and source": saved(tail="\nTotal,999\nSource: the meter\n,\n"),
    "day first": saved(written("%d/%m/%Y %H:%M")),
    "month first": saved(written("%m/%d/%y %I:%M:%S %p")),
    "dots": saved(written("%d.%m.%Y %H:%M"), comma, ";"),
    "month names": saved(written("%d-%b-%Y %H:%M")),
    "long dates": saved(written('"%A, %B %d, %Y %H:%M"')),
    "compact": saved(written("%Y%m%d%H%M")),
    "date and clock apart": saved(written("%d/%m/%Y,%H:%M"), head="Date,Time,load\n"),
    "calendar columns": saved(written("%Y,%m,%d,%H,%M"), head="year,month,day,hour,minute,load\n"),
    "seconds": saved(epoch(1)),
    "seconds, no header": saved(epoch(1), head=""),
    "milliseconds": saved(epoch(1000)),
    "nanoseconds": saved(epoch(10**9)),
    "day numbers": saved(serial, head="timestamp,load\n"),
    "row numbers first": pd.DataFrame({"time": TIMES, "load": VALUES}).to_csv(),
    "time last": pd.DataFrame({"load": VALUES, "time": TIMES}).to_csv(index=False),
}


def assert_is_the_series(table, rows=40):
    assert table.series.values.tolist() == VALUES[:rows]
    assert table.series.times.tolist() == TIMES[:rows]
    assert table.time_texts == list(map(str, TIMES[:rows]))


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_series(form):
    table = read_table(FORMS[form].encode())
    assert_is_the_series(table)
    assert table.column == ("load" if table.header else "column 2")


@pytest.mark.parametrize("form", FORMS)
def test_a_file_cut_short_is_read_alike_or_asks(form):
    lines = FORMS[form].splitlines(keepends=True)
    ends = read_table(FORMS[form]).lines
    for rows in (1, 2, 3, 8, 21):
        try:
            table = read_table("".join(lines[: ends[rows - 1]]))
        except AmbiguousTable as error:
            assert (error.option, rows < 21) == ("day_first", True)
        else:
            assert_is_the_series(table, rows)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(encoding):
    table = read_table(saved(head="time,Température (°C) €\n").encode(encoding))
    assert table.column == "Température (°C) €"
    assert_is_the_series(table)


def test_another_code_page_can_be_named():
    content = saved(head="time,Нагрузка\n").encode("cp1251")
    assert_is_the_series(read_table(content))
    assert read_table(content, encoding="cp1251").column == "Нагрузка"


def test_every_kind_of_source(tmp_path):
    path = tmp_path / "my load.csv"
    path.write_text(saved())
    frame = pd.DataFrame({"time": TIMES, "load": VALUES})
    indexed = frame.set_index("time")
    for source in (path, str(path), saved(), io.StringIO(saved()), frame, indexed, indexed.load):
        assert_is_the_series(read_table(source))
    assert (read_table(path).series.name, read_table(path, name="x").name) == ("my load.csv", "x")


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, lambda v: pd.array(v, "Float64")])
def test_numbers_in_memory_are_kept_exactly(kind):
    values = [1.234, 987.0, np.nan, 1 / 3, -1e-300, 1e300]
    table = read_table(kind(values))
    np.testing.assert_array_equal(table.series.values, values)
    assert (table.series.times, table.time_texts[:2]) == (None, ["0", "1"])


@pytest.mark.parametrize(
    "text", ["x\n1.5\n2\n30.25\n", "1.5\n2\n30.25", "Wert\n1,5\n2\n30,25\n", "1.5, 2, 30.25\n"]
)
def test_one_column(text):
    assert read_table(text).series.values.tolist() == [1.5, 2, 30.25]


def test_two_columns_of_whole_numbers_are_not_decimals():
    table = read_table("timestamp,n\n1700000000,5\n1700000060,7\n1700000120,9\n1700000180")
    np.testing.assert_array_equal(table.series.values, [5, 7, 9, np.nan])


def test_seasons_follow_the_wall_clock_and_order_follows_the_instant():
    index = pd.date_range("2024-10-27 01:30", periods=5, freq="30min", tz="Europe/Berlin")
    series = pd.Series(range(5), index, name="n")
    for source in (series, series.to_csv()):
        table = read_table(source)
        assert table.series.times.tolist() == index.tz_localize(None).tolist()
        assert table.notes == ()
        assert table.time_texts == read_table(series.tz_convert("Asia/Kolkata")).time_texts
    assert table.time_texts[0] == "2024-10-26 23:30:00+00:00"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2024-02", "2024-02-01 00:00:00"),
        ("Feb-24", "2024-02-01 00:00:00"),
        ("2024Q3", "2024-07-01 00:00:00"),
        ("2021-W01", "2021-01-04 00:00:00"),
        ("1871", "1871-01-01 00:00:00"),
        ("3. März 2024", "2024-03-03 00:00:00"),
        ("12/31/69 12:05 AM", "1969-12-31 00:05:00"),
        ("2024-02-29 24:00", "2024-03-01 00:00:00"),
        ("2024-02-03T04:05:06.789123", "2024-02-03 04:05:06.789"),
        ("20240203T040506Z", "2024-02-03 04:05:06+00:00"),
        ("[10/Oct/2000:13:55:36 -0700]", "2000-10-10 20:55:36+00:00"),
        ("Sat Feb  3 04:05:06 CET 2024", "2024-02-03 04:05:06"),
        ("9:05 pm", "21:05:00"),
        ("0.25", "0.25"),
        ("Spring", "Spring"),
    ],
)
def test_rarer_times(text, meant):
    assert read_table(f"date;n\n{text};1\n").time_texts == [meant]


def test_the_samples():
    meter = read_table(SAMPLES / "meter.csv")
    assert (len(meter), meter.column, meter.time_parts) == (336, "Energy (kWh)", ("Date", "Time"))
    assert read_table(SAMPLES / "events.csv").symbols.parsed[0][:2] == ("log_in", "search")


def test_whole_numbers_after_times_need_no_header():
    content = "".join(f"2020-01-01T00:00:{second:02},{7 * second}\n" for second in range(30))
    assert read_table(content.encode()).series.values.tolist() == list(range(0, 210, 7))
