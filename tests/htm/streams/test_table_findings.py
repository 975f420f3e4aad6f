"""What the reader chooses, reports, asks and refuses."""

import copy

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from htm.errors import InputError
from htm.runs import Recipe, Run
from htm.streams import AmbiguousTable, TableTooLarge, read_table


def dated(values, sep=","):
    rows = (f"{np.datetime64('2024-01-01') + day}{sep}{v}\n" for day, v in enumerate(values))
    return f"date{sep}n\n" + "".join(rows)


def asked(source):
    with pytest.raises(AmbiguousTable) as caught:
        read_table(source)
    return caught.value


def test_every_odd_row_is_reported_by_line():
    table = read_table(
        "Title\ntime,n\n2024-01-02,1\n\n2024-01-02,\n2024-01-01,-inf\n,4\n2024-02-30,5\n"
        'time,n\n2024-01-03,about 6\n2024-01-04,7,"a\nnote"\n2024-01-05,1,234\nTotal,17\n',
        keep_order=True,
    )
    nan = np.nan
    np.testing.assert_array_equal(table.series.values, [1, nan, nan, 4, 5, nan, 7, nan])
    assert np.flatnonzero(np.isnat(table.series.times)).tolist() == [3, 4]
    assert table.lines.tolist() == [3, 5, 6, 7, 8, 10, 11, 13]
    expected = {
        "above the table": (1,), ": blank": (4,), "header again": (9,), "a total": (14,),
        "NaN or infinite": (5, 6), "'about 6'": (10,), "too many cells": (13,), "ignored": (11,),
        "No time": (7,), "'2024-02-30'": (8,), "repeats": (5,), "backwards": (6,),
    }  # fmt: skip
    found = {words: n.lines for words in expected for n in table.notes if words in n.text}
    assert (found, len(table.notes)) == (expected, len(expected))


def test_many_rows_are_summed_up():
    (note,) = read_table(dated([1, *[""] * 1500])).notes
    assert (note.count, note.lines) == (1500, (3, 4, 5, 6, 7))
    assert "1,500 rows (lines 3, 4, 5, 6, 7 and 1,495 more)" in note.text


def test_one_unit_and_one_format_to_a_column():
    table = read_table("ts,size\n1700000000,5 kB\n1700000060,2 kg\n1700000120000,7 kB\n")
    np.testing.assert_array_equal(table.series.values, [5, np.nan, 7])
    assert (table.unit, table.time_format) == ("kB", "seconds since 1970, UTC")
    assert [note.lines for note in table.notes] == [(3,), (4,)]
    mixed = read_table("date,n\n13/01/2024,1\n2024-02-01,2\n14/01/2024,3\n")
    assert mixed.time_texts[1] == ""


def test_columns_are_listed_chosen_and_can_be_changed():
    text = "id,date,site,<b>Load</b>,temp,note\n1,2024-01-01,A,5,7,\n2,2024-01-02,B,6,8,\n"
    table = read_table(text)
    kinds = ["numbers", "time", "words", "numbers", "numbers", "empty"]
    assert [column.kind for column in table.columns] == kinds
    assert (table.time_column, table.column) == ("date", "<b>Load</b>")
    assert "'temp'" in table.notes[0].text
    assert read_table(text, column=" TEMP").series.values.tolist() == [7, 8]
    assert read_table(text, time_column=None).series.times is None
    assert read_table(text, time_column="id").time_texts == ["1", "2"]
    with pytest.raises(InputError, match=r"No column is called 'tmp'.*'temp'"):
        read_table(text, column="tmp")
    with pytest.raises(InputError, match=r"holds words.*'temp'"):
        _ = read_table(text, column="site").series


def test_large_measurements_are_not_taken_for_times():
    table = read_table(
        "bytes,response time\n1700000900,40001\n1700000100,40009\n1700000500,40002\n"
    )
    assert (table.column, table.time_column) == ("bytes", None)


def test_a_column_that_starts_late_does_not_change_the_choice():
    rows = [f"{day if day > 30 else ''},{day % 7}\n" for day in range(60)]
    assert {read_table("a,b\n" + "".join(rows[:cut])).column for cut in (25, 60)} == {"b"}


def test_a_sensor_that_starts_offline_still_gives_numbers():
    table = read_table(dated(["offline"] * 30 + list(range(70))))
    assert (table.series.values[30:].tolist(), table.notes[0].count) == (list(range(70)), 30)


def test_the_header_can_be_overruled():
    assert read_table("2023\n5\n6\n", header=True).column == "2023"
    assert len(read_table("start\nrun\nstop\n", header=False)) == 3


def test_day_or_month_is_asked_with_the_likelier_first():
    text = "date,n\n01/02/2024,1\n01/03/2024,2\n01/04/2024,3\n"
    question = copy.copy(asked(text))
    assert question.option == "day_first"
    assert question.choices == {
        "month first (2024-01-02 to 2024-01-04)": False,
        "day first (2024-02-01 to 2024-04-01)": True,
    }
    assert next(iter(question.choices.values())) is False
    assert read_table(text, day_first=True).time_texts[0] == "2024-02-01 00:00:00"
    assert read_table(text + "01/13/2024,4\n").day_first is False
    assert "line 6" in asked(text + "01/13/2024,4\n14/01/2024,5\n").question
    with pytest.raises(InputError, match="not day/month/year: line 5"):
        read_table(text + "01/13/2024,4\n01/14/2024,5\n", day_first=True)


@pytest.mark.parametrize(
    ("text", "option", "answer", "values"),
    [
        (dated(["1.234", "987"], ";"), "decimal", ",", [1234, 987]),
        (dated(["1,234", "987"], ";"), "decimal", ".", [1234, 987]),
        (dated(["1,234", "5,678"], "\t"), "decimal", ",", [1.234, 5.678]),
        ("12,5\n7,25\n", "separator", "", [12.5, 7.25]),
        ("d,n\n24-01-30,1\n24-01-31,2\n", "year_first", True, [1, 2]),
        # Cut before their last rows, these two would have been read the other way.
        (dated(["1.234"] * 30 + ["0,5"], "\t"), "decimal", ",", [1234] * 30 + [0.5]),
        ("d,n\n" + "01.02.2024,1\n" * 30 + "01.13.2024,1\n", "day_first", False, [1] * 31),
    ],
    ids=range(7),
)
def test_other_doubts_are_asked(text, option, answer, values):
    question = asked(text)
    assert question.option == option
    assert answer in question.choices.values()
    assert f"{option}={answer!r}" in str(question)
    assert read_table(text, **{option: answer}).series.values.tolist() == values


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (dated(["1.234", "5.678"]), 1.234),
        (dated(['"1,234"', "987"]), 1234),
        (dated(["1,234", "5,678"], ";"), 1.234),
        (dated(["1.234", "0.125"], ";"), 1.234),
        (dated(["1.234", "1.234.567"], ";"), 1234),
        ("a;b\n1.234;0,5\n987;1,5\n", 1234),
    ],
    ids=range(6),
)
def test_three_digits_after_a_mark_are_settled_by_proof_or_custom(text, first):
    assert read_table(text).series.values[0] == first


def test_a_log_runs_as_symbols():
    names = ["log in", "log_in", "GET /a/b", "x" * 99 + "1", "x" * 99 + "2", '"pay, twice"']
    table = read_table(dated([*names * 2000, ""]))
    (sequence,) = table.symbols.parsed
    assert (table.kind, len(sequence), len(set(sequence))) == ("words", 12_000, 6)
    assert sequence[:3] == ("log_in", "log_in~2", "GET_∕a∕b")
    assert [note.lines for note in table.notes] == [(12_002,)]
    run = Run(Recipe(stream=table.symbols))
    run.advance(12)
    assert run.step == 12


def test_a_log_past_the_limits_says_so():
    table = read_table("event\n" + "up\ndown\n" * 50_001)
    assert (len(table), len(table.symbols.parsed[0]), table.notes) == (100_002, 100_000, ())
    table = read_table("event\n" + "".join(f"user {n}\n" for n in range(1001)))
    with pytest.raises(InputError, match="more than 1,000 different"):
        _ = table.symbols


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (b"", "empty"),
        ("date,n\n", "no rows of data"),
        ("date\n2024-01-01\n", "only times"),
        (dated(["", "NaN"]), "no values"),
        (dated(["1,5", "2,5"]), "Line 2 has more cells"),
        (dated([1, '"2', 3]), "Line 3 opens a quotation"),
        (dated([1, '"2', 3, '"4', 5]), "Line 3 opens a quotation"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(128)), "not a workbook, nor text"),
        (b"PK\x03\x04 and no more", "cannot be opened as a workbook"),
        ('[{"n": 1}]\n', "JSON"),
        (b"1," * 2**20, "longer than 1 MB"),
        (b"a," * 3000, "3,001 columns"),
        ("no such file.csv", "Cannot read no such file.csv"),
        (None, "not from NoneType"),
    ],
    ids=range(14),
)
def test_refusals_name_the_cause(source, complaint):
    with pytest.raises(InputError, match=complaint):
        read_table(source)


def test_limits(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(50 * 2**20 + 1)
    with pytest.raises(TableTooLarge, match="50 MB"):
        read_table(tmp_path / "large.csv")
    for source in (b"1\n" * 2_001_000, np.zeros(2_000_001)):
        with pytest.raises(TableTooLarge, match="2,000,000 rows"):
            read_table(source)
    assert len(read_table(dated(range(10)), max_rows=10)) == 10
    with pytest.raises(TableTooLarge, match="9 rows"):
        read_table(dated(range(10)), max_rows=9)


PIECES = [
    *',;\t\n\n\n\r" -.:#\0é２', "1", "1.234", "5,5", "9" * 30, "1e999", "nan", "Total", "date",
    "2024-01-31", "01/02/03", "T12:00", "+01:00", "1700000000", "datetime", "year,month",
]  # fmt: skip


@settings(max_examples=400)
@example(b"12\x1f\nb,c\nd,e")
@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode))
def test_any_bytes_give_a_table_or_a_sentence(content):
    try:
        table = read_table(content)
    except InputError as error:
        assert type(error) in (InputError, AmbiguousTable)
        assert str(error).endswith(".")
    else:
        assert len(table.time_texts) == len(table.lines) == len(table) > 0
        assert table.kind == "words" or np.isfinite(table.series.values).any()
