"""One labelled table, saved in many ways, is read as the same table."""

import numpy as np
import pandas as pd
import pytest

from htm.errors import InputError
from htm.streams import AmbiguousTable, TableTooLarge, read_columns

VALUES = [[1200.5 + 7 * (row * 5 % 11), -0.25 * (row * 3 % 7), row % 4] for row in range(30)]
LABELS = ["fault" if row % 6 == 2 else "ok" for row in range(30)]
FRAME = pd.DataFrame(VALUES, columns=["mass", "tilt", "cracks"]).assign(state=LABELS)
PLAIN = FRAME.to_csv(index=False)
FORMS = {
    "plain": PLAIN,
    "a DataFrame": FRAME,
    "semicolons and commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "UTF-16 with tabs": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "no header": FRAME.to_csv(index=False, header=False),
    "pandas' index": FRAME.to_csv(),
    "ids and dates": FRAME.assign(part_id=range(500, 530), made="2024-01-31").to_csv(index=False),
    "titles and a total": f"Inspection\n\n{PLAIN}\nTotal,-20,43,\n",
    "an average beside ids": FRAME.rename_axis("id").to_csv() + "Average,1230,-0.7,1.4,\n",
    "a trailing separator": PLAIN.replace("\n", ",\n"),
    "labels spelt two ways": PLAIN.replace("fault", " Fault.", 1),
    "a remark in every row": FRAME.assign(remark="checked").to_csv(index=False, header=False),
    "the label first": FRAME.iloc[:, [3, 0, 1, 2]].to_csv(index=False),
    "a mostly blank column": FRAME.assign(spare=[1.5] + [None] * 29).to_csv(index=False),
    "an unreadable row": PLAIN + "1210.5,offline,2,ok\n",
    "a number cut in two": PLAIN + "1,210.5,-0.5,2,ok\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_it_is_the_same_table(form):
    table = read_columns(FORMS[form])
    assert table.values.tolist() == VALUES
    assert table.labels.tolist() == LABELS and table.classes() == {"ok": 25, "fault": 5}


def test_what_is_left_out_is_reported_with_its_line():
    notes = [note.text for note in read_columns(FRAME.to_csv() + "30,n/a,1,2,ok\n").notes]
    assert notes == [
        "'state' was taken as the label.",
        "Left out 'column 1': words, times, ids, labels or mostly blank.",
        "Skipped 1 row (line 32): a number is missing or unreadable, most often in 'mass'.",
    ]


def test_numbers_are_a_label_only_if_the_name_or_the_user_says_so():
    numeric = FRAME.drop(columns="state")
    assert read_columns(numeric).label is None
    assert read_columns(numeric.rename(columns={"cracks": "Class"})).names == ("mass", "tilt")
    chosen = read_columns(numeric.astype(float), label="CRACKS", columns=["tilt"])
    assert chosen.names == ("tilt",) and list(chosen.classes()) == ["0", "1", "2", "3"]
    assert read_columns(FRAME, label=None).labels is None


def test_a_blank_label_is_a_class():
    marked = PLAIN.replace("ok", "").replace("fault", "x").replace("state", "anomaly")
    assert read_columns(marked).classes() == {"(blank)": 25, "x": 5}


@pytest.mark.parametrize(
    ("source", "options", "error", "words"),
    [
        ("a,b\nx1,up\nx2,down\n", {}, InputError, "no column of measurements"),
        ("a,b\n1.5,\n,2.5\n", {}, InputError, "No row has all its numbers"),
        (PLAIN, {"label": "stat"}, InputError, "No column is called 'stat'"),
        (PLAIN, {"columns": ["state"]}, InputError, "does not hold numbers"),
        (np.arange(120.0).reshape(60, 2), {"label": "column 2"}, InputError, "cannot be the label"),
        ("a\tb\n1,234\t5\n2,345\t6\n", {}, AmbiguousTable, "decimal mark"),
        (PLAIN, {"max_rows": 10}, TableTooLarge, "10 rows"),
    ],
)
def test_a_refusal_names_the_cause(source, options, error, words):
    with pytest.raises(error, match=words):
        read_columns(source, **options)
