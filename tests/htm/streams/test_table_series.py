"""Which series a table holds, in which order, and whether they are running totals."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from htm.errors import InputError
from htm.streams import AmbiguousTable, read_table

TABLES = Path(__file__).parents[2] / "tables"
RANDOM = np.random.default_rng(0)
ROWS = np.arange(120)
HOURS = pd.date_range("2024-03-13", periods=120, freq="h")
DAYS = pd.date_range("2024-01-01", periods=120)
WAVE = (20 + 3 * np.sin(ROWS * np.pi / 12) + RANDOM.normal(0, 0.3, 120)).round(2)
UNEVEN = HOURS[0] + pd.to_timedelta(RANDOM.exponential(600, 120).cumsum().round() + ROWS, "s")


def csv(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def stacked(times, *keys, value="x"):
    """The wave once for each key, each time 100 higher."""
    parts = (
        pd.DataFrame({"time": times, **key, value: WAVE + 100 * n}) for n, key in enumerate(keys)
    )
    return pd.concat(parts)


def said(table, kind):
    return [note for note in table.notes if note.kind == kind]


@pytest.mark.parametrize("file", ["long_interleaved.csv", "long_stacked.csv"])
def test_each_sensor_is_a_series_of_its_own(file):
    table, frame = read_table(TABLES / file), pd.read_csv(TABLES / file)
    assert (table.series_column, table.series_names) == ("sensor", ("room_temp", "power"))
    for name, part in table.split().items():
        assert part.series.values.tolist() == frame.value[frame.sensor == name].tolist()
        assert (part.series_name, part.notes) == (name, ())
        assert part.series.digest == read_table(TABLES / file, series=name).series.digest
    with pytest.raises(AmbiguousTable) as asked:
        _ = table.series
    assert (asked.value.option, *asked.value.choices) == ("series", "room_temp", "power")
    assert len(read_table(TABLES / file, series_column=None).series) == len(frame)
    with pytest.raises(InputError, match=r"No series is called 'hall'.*'power'"):
        read_table(TABLES / file, series="hall")


AB = ({"k": "a"}, {"k": "b"})
POLLED = stacked(HOURS, *AB).assign(time=lambda f: f.time + pd.to_timedelta(2 * (f.k == "b"), "s"))
MOMENTS = (np.tile(ROWS, 2) + np.random.default_rng(1).random(240)) * 3600
AT_RANDOM = stacked(HOURS[0], *AB).assign(time=HOURS[0] + pd.to_timedelta(MOMENTS.round(), "s"))
LONG = {
    "numbered shops": (stacked(DAYS, {"n": 7}, {"n": 3}).sort_index(kind="stable"), "n"),
    "two columns": (stacked(HOURS, *({"a": a, "b": b} for a in "pq" for b in (1, 2))), "a + b"),
    "newest first": (stacked(HOURS, *AB)[::-1], "k"),
    "shuffled": (stacked(HOURS, *AB).sample(frac=1, random_state=1), "k"),
    "years": (stacked(1900 + ROWS, *AB).rename(columns={"time": "Year"}), "k"),
    "steps": (stacked(ROWS, *AB).rename(columns={"time": "step"}), "k"),
    "polled in turn": (POLLED.sort_values("time"), "k"),
    "own uneven times": (POLLED.assign(time=[*UNEVEN, *(UNEVEN + pd.Timedelta("0.3s"))]), "k"),
    "no times": (stacked(0, {"sensor": "a"}, {"sensor": "b"}).drop(columns="time"), "sensor"),
    "names before numbers": (stacked(HOURS, {"table": 0, "k": "a"}, {"table": 1, "k": "b"}), "k"),
    "depths": (stacked(HOURS, {"z": 0.5}, {"z": 1.5}), "z"),
    "terms": (stacked(DAYS, {"term": "3M"}, {"term": "2Y"}), "term"),
    "at random moments": (AT_RANDOM.sort_values("time"), "k"),
    "exported at": (stacked(HOURS, *AB).assign(made=DAYS[0])[["made", "k", "time", "x"]], "k"),
}


@pytest.mark.parametrize("form", LONG)
def test_long_form_is_recognised(form):
    frame, key = LONG[form]
    table = read_table(text := frame.to_csv(index=False))
    assert (table.series_column, table.column) == (key, "x")
    found = sorted(part.series.values.tolist() for part in table.split().values())
    np.testing.assert_allclose(found, [WAVE + 100 * n for n in range(len(frame) // 120)])
    assert read_table(text, series_column=key).series_names == table.series_names


MODE = RANDOM.choice(["on", "off"], 120)
BUSY = np.sort(RANDOM.choice(DAYS[:30], 120))
WORKDAYS = pd.bdate_range("2024", periods=120)
ONE_SERIES = {
    "weekday": csv(date=WORKDAYS, name=WORKDAYS.day_name(), x=WAVE),
    "shift": csv(date=DAYS[:40].repeat(3), shift=list("ABC") * 40, x=WAVE),
    "a mode that decides the value": csv(time=HOURS, mode=MODE, x=WAVE + 50 * (MODE == "on")),
    "sorted by status": csv(time=HOURS[MODE.argsort()], mode=np.sort(MODE), x=WAVE),
    "orders": csv(date=BUSY, product=RANDOM.choice(list("abcde"), 120), x=WAVE),
    "corrections": csv(time=[*HOURS[:114], *HOURS[:6]], status=["a"] * 114 + ["b"] * 6, x=WAVE),
    "a log": csv(time=HOURS[:40].repeat(3), level=list("abc") * 40, event=list("pqr") * 40),
    "units of a firm": csv(time=HOURS, unit=RANDOM.choice(["M", "B", "North"], 120), x=WAVE),
}


@pytest.mark.parametrize("form", ONE_SERIES)
def test_a_category_is_no_series(form):
    table = read_table(ONE_SERIES[form])
    assert (table.series_names, list(table.split().values())) == ((), [table])
    assert table.kind == "words" or sorted(table.series.values % 50) == pytest.approx(sorted(WAVE))


def test_each_series_has_its_own_kind_unit_and_verdict():
    states = {"door": MODE, "power": [f"{x} W" for x in WAVE], "gas": WAVE.cumsum().round(2)}
    frames = (
        pd.DataFrame(
            {"entity_id": name, "state": state, "last_changed": UNEVEN + pd.Timedelta(n, "ms")}
        )
        for n, (name, state) in enumerate(states.items())
    )
    parts = read_table(pd.concat(frames).to_csv(index=False)).split().values()
    found = [(part.kind, part.unit, part.running_total) for part in parts]
    assert found == [("words", "", False), ("numbers", "W", False), ("numbers", "", True)]
    apart = stacked(HOURS, {"unit": "°C", "k": "a"}, {"unit": "kW", "k": "b"})
    assert [part.unit for part in read_table(apart).split().values()] == ["°C", "kW"]


def test_inputs_follow_their_rows():
    frame = stacked(HOURS, *AB).assign(twice=lambda f: 2 * f.x, level=lambda f: f.x.gt(20).map(str))
    text = frame.sample(frac=1, random_state=0).to_csv(index=False)
    series = read_table(text, series="a", inputs=["TWICE", "level"]).series
    assert series.inputs["twice"].tolist() == (2 * WAVE).tolist()
    assert series.inputs["level"].tolist() == [str(x > 20) for x in WAVE]
    assert read_table(text, inputs=["x"]).column == "twice"
    with pytest.raises(InputError, match="'x' holds the values"):
        read_table(text, column="x", inputs=["x"])
    with pytest.raises(InputError, match="No column is called 'y'"):
        read_table(text, inputs=["y"])
    with pytest.raises(InputError, match="inputs must be a list"):
        read_table(text, inputs="level")


def test_codes_can_be_words():
    table = read_table(
        csv(time=HOURS[2::-1], code=[404.0, 200.0, None], n=[1, 2, 3]),
        words=True,
        inputs=["n"],
        column="code",
    )
    assert (table.kind, table.texts) == ("words", ["", "200", "404"])
    assert (table.times.tolist(), table.inputs["n"].tolist()) == (list(HOURS[:3]), [3, 2, 1])


@pytest.mark.parametrize("file", ["newest_first.csv", "unsorted.csv"])
def test_rows_run_in_time_order(file):
    frame = pd.read_csv(TABLES / file)
    expected = frame.sort_values(frame.columns[0]).iloc[:, 1]
    table = read_table(TABLES / file)
    assert table.series.values.tolist() == expected.tolist()
    assert table.lines.tolist() == (expected.index + 2).tolist()
    kept = read_table(TABLES / file, keep_order=True)
    assert kept.series.values.tolist() == frame.iloc[:, 1].tolist()


def local(start, zone, step="15min"):
    return pd.date_range(start, periods=120, freq=step, tz=zone).tz_localize(None)


IN_ORDER = {
    "repeated": DAYS[:60].repeat(2),
    "clocks back": local("2024-10-26 12:00", "Europe/Berlin"),
    "clocks back, hourly": local("2024-11-01", "America/New_York", "h"),
    "zones": pd.date_range("2024-10-26 12:00", periods=120, freq="15min", tz="Europe/Berlin"),
    "plain numbers": ROWS / 2,
    "epoch": 1_700_000_000 + 60 * ROWS,
    "years": 1900 + ROWS,
    "two-digit years": pd.date_range("1964", periods=120, freq="MS").strftime("%b-%y"),
    "no year": pd.date_range("2023-11-20", periods=120).strftime("%b-%d"),
    "times of day": HOURS.strftime("%H:%M"),
    "hours of the day": ROWS % 24,
    "fiscal weeks": [f"FY{20 + row // 52} Wk {row % 52 + 1}" for row in ROWS],
    "fiscal years": [f"{year}/{(year + 1) % 100:02}" for year in 1900 + ROWS],
    "steady only day first": HOURS.shift(-9, "D").strftime("%d/%m/%Y %H:%M"),
    "steady only month first": pd.date_range("2010", periods=120, freq="MS").strftime("%m/%d/%Y"),
    "one missing": HOURS.where(ROWS != 50),
}


@pytest.mark.parametrize("form", IN_ORDER)
@pytest.mark.parametrize("direction", [1, -1])
def test_oldest_or_newest_first_is_the_same(form, direction):
    table = read_table(csv(time=IN_ORDER[form][::direction], x=WAVE[::direction]))
    assert table.series.values.tolist() == WAVE.tolist()
    assert not said(table, "gap") or form == "one missing"


def test_plain_numbers_order_the_rows_unless_they_come_round_again():
    mixed = RANDOM.permutation(120)
    assert read_table(csv(t=mixed / 2, x=WAVE[mixed])).series.values.tolist() == WAVE.tolist()
    assert read_table(csv(hour=ROWS % 24, x=WAVE)).series.values.tolist() == WAVE.tolist()


def test_repeats_and_gaps_are_counted():
    table = read_table(TABLES / "replay_gap.csv")
    (gap,) = said(table, "gap")
    assert "3 days, from 2024-01-16 07:00:00 to 2024-01-19 08:00:00" in gap.text
    assert [note.count for note in table.notes if "repeats" in note.text] == [12]


OFFICE = pd.date_range("2024", periods=120, freq="bh")
STEADY = {
    "weekdays": WORKDAYS,
    "office hours": OFFICE,
    "a week of office hours": OFFICE[:60],
    "months": pd.date_range("2020", periods=60, freq="ME"),
    "clocks forward": local("2024-03-30 12:00", "Europe/Berlin"),
    "jitter": HOURS + pd.to_timedelta(RANDOM.integers(-90, 90, 120), "s"),
}


@pytest.mark.parametrize("form", STEADY)
def test_only_absent_rows_are_a_gap(form):
    times = STEADY[form]
    assert read_table(csv(time=times, x=WAVE[: len(times)])).notes == ()
    (gap,) = read_table(csv(time=times.delete([27, 28]), x=WAVE[: len(times) - 2])).notes
    assert (gap.kind, gap.lines) == ("gap", (29,))


USE = (1.2 + np.sin(ROWS * np.pi / 12)) * RANDOM.uniform(0.8, 1.2, 120)
METER = 5000 + USE.cumsum()
TOTALS = {
    "whole units": METER.round(),
    "wraps round": (200 * METER).round() % 4096,
    "starts again": np.append(METER[:70], USE[70:].cumsum()),
    "each day": USE.reshape(-1, 24).cumsum(axis=1).ravel(),
    "rain": (RANDOM.exponential(1, 120) * (RANDOM.random(120) < 0.2)).cumsum(),
    "drops out": np.where(ROWS == 60, 0, METER),
    "blanks": np.where(ROWS % 9, METER, np.nan),
}
NO_TOTALS = {
    "index": np.delete(np.arange(123), [30, 70, 90]),
    "noisy growth": 100 + ROWS + RANDOM.normal(0, 0.15, 120),
    "compound growth": 1e6 * RANDOM.normal(1.02, 0.002, 120).cumprod(),
    "levelling off": np.sqrt(ROWS),
    "sawtooth": ROWS % 24,
    "noisy sawtooth": np.abs(ROWS % 24 + RANDOM.normal(0, 0.1, 120)),
    "stairs": ROWS // 4 % 8,
    "rare counts": RANDOM.poisson(0.3, 120),
}


@pytest.mark.parametrize("form", TOTALS | NO_TOTALS)
def test_a_running_total_is_known_by_its_contents(form):
    values = (TOTALS | NO_TOTALS)[form]
    series = read_table(pd.Series(values, HOURS)).series
    assert series.running_total == (form in TOTALS)
    np.testing.assert_array_equal(series.values, values)


def test_a_name_settles_what_contents_cannot_and_the_user_overrules_both():
    months = pd.date_range("2000", periods=120, freq="MS")
    assert not read_table(csv(date=months, x=METER)).running_total
    assert read_table(csv(date=months, Zählerstand=METER)).running_total
    assert not read_table(csv(date=DAYS, price=METER)).running_total
    assert read_table(csv(date=DAYS, price=METER), running_total=True).series.running_total
    assert "a running total" in read_table(TABLES / "counter_leak.csv").facts()
    assert not read_table(TABLES / "counter_leak.csv", running_total=False).series.running_total


def test_a_series_has_labels_only_where_its_times_cannot_give_them():
    assert read_table(csv(time=HOURS, x=WAVE)).series.labels is None
    assert read_table(csv(x=WAVE)).series.labels is None
    assert read_table(csv(t=ROWS / 2, x=WAVE)).series.labels[1] == "0.5"
    log = read_table(csv(time=HOURS.tz_localize("Asia/Tokyo"), event=MODE)).as_series()
    assert (set(log.words), log.labels[9]) == ({"on", "off"}, "2024-03-13 00:00:00+00:00")


def test_a_meter_for_a_tariff_is_no_time_and_one_odd_row_is_no_series():
    frame = pd.DataFrame({"time": HOURS, "Import T1 kWh": 2 * METER.round(2) + 5000, "Export": 0})
    assert read_table(frame.to_csv(index=False)).column == "Import T1 kWh"
    table = read_table(csv(time=UNEVEN.where(ROWS < 119), site=["a"] * 119 + ["?"], x=WAVE))
    assert table.series_names == ()
