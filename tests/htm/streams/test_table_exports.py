"""Exports of meters, statistical offices and loggers give the right column, times and values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from htm.errors import InputError
from htm.streams import AmbiguousTable, read_columns, read_table

TABLES = Path(__file__).parents[2] / "tables"
VALUES = np.random.default_rng(0).uniform(90, 110, 100).round(2).tolist()
DAYS = pd.date_range("2024-01-01", periods=100)
nan = np.nan


def column(texts):
    return "date;x\n" + "".join(f"{d:%Y-%m-%d};{t}\n" for d, t in zip(DAYS, texts, strict=False))


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("id_column.csv", "Verbruik"),
        ("index_i.csv", "v"),
        ("syslog.csv", "Event"),
        ("late_start.csv", "dust"),
        ("day_month.csv", "Sales"),
        ("three_headers.csv", "Close"),
    ],
)
def test_the_measurement_is_chosen(file, name):
    assert read_table(TABLES / file).column == name


ROWS = np.arange(600)
NOISE = np.random.default_rng(1).normal(5, 1, 600).round(2)
FIRST = {
    "an index from 1001": (ROWS + 1001, "b"),
    "an even axis": (ROWS / 4, "b"),
    "a replaced meter": (np.where(ROWS < 400, 4711, 4712), "b"),
    "invoice numbers": (5000 + np.cumsum(1 + ROWS**2 % 3), "b"),
    "a flag": (ROWS % 7 // 5, "b"),
    "mostly blank": (np.where(ROWS < 100, NOISE, nan), "b"),
    "dark at first": (np.where(ROWS < 250, 0, NOISE), "a"),
    "blank at first": (np.where(ROWS < 250, nan, NOISE), "a"),
}


@pytest.mark.parametrize("form", FIRST)
def test_a_column_is_judged_by_all_its_contents(form):
    first, chosen = FIRST[form]
    assert read_table(pd.DataFrame({"a": first, "b": NOISE}).to_csv(index=False)).column == chosen


def test_names_that_never_recur_are_no_events():
    frame = pd.DataFrame(
        {"OrderNo": ROWS**2, "key": [f"k{n}" for n in ROWS], "what": ["in", "out"] * 300}
    )
    assert read_table(frame).column == "what"


def test_a_part_of_a_name_will_do():
    assert read_table(TABLES / "countries.csv", column="Borland").series.values[0] == 200
    assert read_table(TABLES / "countries.csv", series="bor").column == "Borland, BOR"
    assert read_table(TABLES / "three_headers.csv", column="High").series.values[0] == 102.83
    levels = pd.MultiIndex.from_product([["Close", "High"], ["A", "B"]], names=["Price", "Ticker"])
    frame = pd.DataFrame(np.reshape(VALUES, (-1, 4)), DAYS[:25].rename("Date"), levels)
    assert read_table(frame.to_csv(), column="High, A").series.values.tolist() == VALUES[2::4]
    with pytest.raises(InputError, match="'Close, A', 'Close, B'"):
        read_table(frame.to_csv(), column="Close")


@pytest.mark.parametrize(
    ("file", "start", "step"),
    [
        ("interval_headings.csv", "2024-03-13", "15min"),
        ("from_until.csv", "2024-03-13", "15min"),
        ("interval_column.csv", "2024-03-13", "15min"),
        ("interval_to.csv", "2024-03-13", "15min"),
        ("date_and_hour.xlsx", "2024-03-01", "h"),
    ],
)
def test_ranges_and_parts(file, start, step):
    table = read_table(TABLES / file)
    assert table.time_texts == list(map(str, pd.date_range(start, periods=len(table), freq=step)))


# The header, a row with its start `a`, its end `b` and its number `n` in the day, and the step.
TIMES = [
    ("Time", "{a:%Y-%m-%d %H:%M}-{b:%H:%M}", "15min"),
    ("MTU", "{a:%d.%m.%Y %H:%M} - {b:%d.%m.%Y %H:%M} (CET/CEST)", "h"),
    ("Date,Interval", "{a:%m/%d/%Y},{a:%I:%M %p} - {b:%I:%M %p}", "30min"),
    ("Datum,Zeitraum", "{a:%d.%m.%Y},{a:%H:%M} – {b:%H:%M} Uhr", "15min"),
    ("Date,Hours", "{a:%d-%m-%Y},{a:%H}\xa0-\xa0{b:%H}", "h"),
    ("Week", "{a:%Y-%m-%d}/{b:%Y-%m-%d}", "7D"),
    ("Date,Settlement Period", "{a:%d-%b-%Y},{n}", "30min"),
    ("Päivä,Tunti", "{a:%d.%m.%Y},{a.hour}", "h"),
    ("date,time", "{a:%Y%m%d},{a:%H%M}", "15min"),
    ("<DATE>,<TIME>", "{a:%Y%m%d},{a:%H%M%S}", "15min"),
    ("Day,Time", "{a:%d/%m/%Y},{a:%H.%M.%S}", "h"),
    ("Date,Heure", "{a:%d/%m/%Y},{a:%Hh%M}", "h"),
    ("Year,DOY,HHMM", "{a:%Y,%j,%H%M}", "30min"),
    ("PVGIS", "{a:%Y%m%d:%H%M}", "h"),
    ("일자", "{a:%Y}년 {a:%m}월 {a:%d}일", "D"),
    ("@timestamp", '"{a:%b %d, %Y @ %H:%M:%S}.000"', "h"),
    ("Created", "{a:%a %b %d %Y %H:%M:%S} GMT+0100 (Central European Standard Time)", "h"),
    ("STN,YYYYMMDD,HH", "260,{a:%Y%m%d},{a.hour}", "h"),
    ("#YY,MM,DD,hh,mm", "{a:%Y,%m,%d,%H,%M}", "10min"),
    ("YEAR,DOY", "{a:%Y,%j}", "D"),
    ("Day,Month,Year", "{a:%d,%B,%Y}", "D"),
    ("Year,Period", "{a:%Y},M{a:%m}", "MS"),
    ("Year,Quarter", "{a:%Y},Q{a.quarter}", "QS"),
    ("year,week", "{a:%G,%V}", "W-MON"),
]


@pytest.mark.parametrize(("header", "row", "step"), TIMES, ids=[each[0] for each in TIMES])
def test_a_row_is_at_the_start_of_its_span(header, row, step):
    times = pd.date_range("2024-03-13", periods=101, freq=step)
    spans = zip(times, times[1:], VALUES, strict=False)
    rows = (f"{row.format(a=a, b=b, n=a.hour * 2 + a.minute // 30 + 1)},{x}\n" for a, b, x in spans)
    table = read_table(f"{header},x\n{''.join(rows)}")
    assert (table.times.tolist(), table.series.values.tolist()) == (list(times[:-1]), VALUES)
    assert {note.kind for note in table.notes} <= {"assumed"}


def test_a_day_may_end_at_midnight():
    times = pd.date_range("2024-03-13 01:00", periods=96, freq="h")
    rows = (
        f"{t - pd.Timedelta('1h'):%Y-%m-%d},{t:%H:%M},{x}\n"
        for t, x in zip(times, VALUES, strict=False)
    )
    assert read_table("Date,Time,x\n" + "".join(rows)).times.tolist() == list(times)


@pytest.mark.parametrize("heading", ["{}", "H{}", "Hour {:02}"])
def test_hours_may_be_numbered_across_the_columns(heading):
    hours = [heading.format(hour) for hour in range(1, 25)]
    frame = pd.DataFrame(np.reshape(VALUES[:96], (4, 24)), DAYS[:4].rename("Date"), hours)
    table = read_table(frame.to_csv())
    assert table.series.values.tolist() == VALUES[:96]
    assert table.times.tolist() == list(pd.date_range("2024-01-01 01:00", periods=96, freq="h"))
    zones = frame.set_axis(table.times[:4]).rename_axis("Date")  # Hourly rows: these are no hours.
    assert read_table(zones.to_csv()).series.values.tolist() == VALUES[:96:24]


def test_a_clock_in_its_own_column_tells_the_day_from_the_month():
    times = pd.date_range("2024-03-01", periods=100, freq="h")
    frame = pd.DataFrame({"Date": times.strftime("%m/%d/%Y"), "Time": times.time, "x": VALUES})
    assert read_table(frame.to_csv(index=False)).times.tolist() == list(times)


def test_a_loggers_own_clock_and_a_row_of_types_are_no_values():
    logged = pd.DataFrame({"uptime_ms": 1000 * ROWS + 200 * NOISE.round(), "x": NOISE})
    assert read_table(logged).time_column == "uptime_ms"
    rows = "".join(f"0164\t{day:%Y-%m-%d}\t{x}\n" for day, x in zip(DAYS, VALUES, strict=True))
    assert read_table(f"site_no\tday\tflow\n15s\t20d\t14n\n{rows}").series.values.tolist() == VALUES


def test_a_total_of_the_hours_does_not_change_their_unit():
    rows = "".join(f"2024-01-0{1 + n // 24},{n % 24},{x}\n" for n, x in enumerate(VALUES))
    assert read_table(f"Date,Hour,x\n{rows}Total,1110,9999\n").time_texts[1].endswith("01:00:00")


def test_hours_worked_are_no_part_of_the_time():
    frame = pd.DataFrame(
        {"date": DAYS[:50].repeat(2), "who": ["A", "B"] * 50, "hours": ROWS[:100] * 7 % 5}
    )
    assert read_table(frame.to_csv(index=False)).column == "hours"


def test_days_of_no_year_keep_their_spacing_and_their_text():
    table = read_table(TABLES / "syslog.csv")
    assert table.time_texts[1] == "Jun 14 00:01:00"
    assert table.times[1] - table.times[0] == np.timedelta64(1, "m")
    for start in ("2023-12-01", "2022-12-01"):  # Over a new year, with a leap day and without.
        texts = pd.date_range(start, periods=100).strftime("%d-%b")
        table = read_table(pd.DataFrame({"Date": texts, "x": VALUES}))
        assert (table.time_texts, set(np.diff(table.times))) == (
            list(texts),
            {np.timedelta64(1, "D")},
        )


@pytest.mark.parametrize(
    ("texts", "values", "unit"),
    [
        ([" $(12.50)", " $ -   ", "$1,200.00"], [-12.5, 0, 1200], "$"),
        (["1,50 €", " -   € ", "-"], [1.5, 0, nan], "€"),
        ([" 1.50 ", " -   ", "2.25"], [1.5, 0, 2.25], ""),
        (["12.-", "13.50", "14.–"], [12, 13.5, 14], ""),
        (["900 ms", "1.2 s", "850 ms", "2 min"], [900, 1200, 850, 120_000], "ms"),
        (["900 ms", "1,274 s", "850 ms"], [900, 1274, 850], "ms"),
        (["900 B", "1.5 kB", "2 KiB", "7 B"], [900, 1500, 2048, 7], "B"),
        (["$900", "$1.5K", "$3.5M"], [900, 1500, 3.5e6], "$"),
        (["300K", "310K"], [300, 310], "K"),
        (["5.5 m³", "6.5 m3", "7.5 m³"], [5.5, 6.5, 7.5], "m³"),
        (["5.9 p", "6 p", "6.1*", "7 (e)", ": c", "5 bep", "4"], [5.9, 6, 6.1, 7, nan, 5, 4], ""),
    ],
    ids=range(11),
)
def test_zeros_prefixes_and_flags(texts, values, unit):
    table = read_table(column(texts))
    np.testing.assert_array_equal(table.series.values, values)
    assert table.unit == unit


def test_no_value_is_lost_or_invented():
    assert (read_table(TABLES / "accounting.csv").series.values == 0).sum() == 58
    assert read_table(TABLES / "scaled_units.csv").series.values[300] == 4200
    assert np.isfinite(read_table(TABLES / "flags.tsv").series.values).all()
    assert np.isnan(read_table(TABLES / "filler.csv").series.values).sum() == 6
    assert len(read_table(TABLES / "total_row.csv")) == 365
    assert set(read_table(TABLES / "nbsp.csv").texts) == {"log in", "search", "pay"}


def with_code(code, every=25):
    return column([code if row % every == 7 else x for row, x in enumerate(VALUES)])


@pytest.mark.parametrize("code", [-9999, -99.9, 9999, 999.9, 65535, -32768, 9.96921e36])
def test_a_code_far_from_the_values_means_missing(code):
    table = read_table(with_code(code))
    assert (table.missing, np.isnan(table.series.values).sum()) == ((code,), 4)
    assert read_table(with_code(code), missing=()).series.values[7] == code


def test_a_doubtful_code_is_asked_and_a_likely_value_is_kept():
    with pytest.raises(AmbiguousTable) as asked:
        read_table(with_code(-1))
    assert (asked.value.option, list(asked.value.choices.values())) == ("missing", [[-1], []])
    for code, given in ((-1, [-1]), (0, ["0"]), ("off", ["off"])):
        (note,) = read_table(with_code(code), missing=given).notes
        assert (note.count, "missing" in note.text) == (4, True)
    for text in (with_code(999, every=100), column(ROWS * 7 % 31 - 1), column(ROWS * 7 % 100)):
        assert read_table(text).missing == ()


@pytest.mark.parametrize(
    "foot", [f";{sum(VALUES):.0f}", f"All;{sum(VALUES):.2f}", f";{sum(VALUES)}\n;{np.mean(VALUES)}"]
)
def test_a_total_needs_no_label(foot):
    assert read_table(column(VALUES) + foot).series.values.tolist() == VALUES


def test_subtotals_are_skipped_and_a_spike_is_not():
    lines = column(VALUES).splitlines()
    lines.insert(32, f";{sum(VALUES[:31]):.2f}")
    assert read_table("\n".join(lines)).series.values.tolist() == VALUES
    assert len(read_table(column([*VALUES[:99], round(sum(VALUES[:99]))]))) == 100


def test_a_second_label_is_no_measurement():
    frame = pd.read_csv(TABLES / "two_labels.csv")
    for second in ("is_anomaly", "gt"):
        table = read_columns(frame.rename(columns={"is_anomaly": second}), label="status")
        assert table.names == ("temp", "pressure", "rpm", "vibration", "load")
    assert read_columns(frame, columns=["temp", "is_anomaly"]).names == ("temp", "is_anomaly")


def test_a_code_page_is_shown_and_a_named_one_must_fit():
    western = column(VALUES).replace("x", "Größe").encode("cp1252")
    table = read_table(western)
    assert (table.column, "Western European" in table.notes[0].text) == ("Größe", True)
    for wrong in ("utf-8", "no such"):
        with pytest.raises(InputError, match=f"not in '{wrong}'"):
            read_table(western, encoding=wrong)
    japanese = column(VALUES).replace("x", "気温（度）").encode("cp932")
    assert read_table(japanese, encoding="cp932").column == "気温（度）"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("name", ["°C", "£", "Preis €", "Määrä"])
def test_a_short_name_above_numbers_keeps_its_letters(name, encoding):
    assert read_table("\n".join(map(str, [name, *VALUES])).encode(encoding)).column == name
