"""The controls that show how a visitor's table was read, and have it read another way.

Each adds an option of `read_table` and the answer to `call`. `corrected` applies the two.
"""

import json
from collections.abc import Iterable, Mapping

from explorer.kit.controls import Button, Call, Checks, Control, Group, Note, Select, TextBox
from explorer.kit.values import AUTOMATIC
from explorer.run_options import names_in
from htm.errors import InputError
from htm.fields import brief
from htm.runs.series.reading import Reading
from htm.streams import AmbiguousTable

Options = Mapping[str, object]

_TYPED = ("missing", "encoding")  # Their boxes send plain text. Every other answer is JSON.
_SEPARATORS = {"commas": ",", "semicolons": ";", "tabs": "\t", "bars": "|", "spaces": " "}
_ABOUT_ONE_COLUMN = ("words", "running_total", "missing")
_NAMING_COLUMNS = ("column", "time_column", "series_column", "series", "inputs")


def corrected(options: Options, option: str, answer: str, ticked: bool = True) -> dict[str, object]:
    """
    >>> corrected({"column": "a", "inputs": ["b"], "words": True}, "column", '"b"')
    {'column': 'b'}
    """
    changed, inputs = dict(options), _inputs(options)
    if option == "inputs":
        inputs = [name for name in inputs if name != answer] + ([answer] if ticked else [])
    elif answer.strip() in ("", AUTOMATIC):
        changed.pop(option, None)
    else:
        changed[option] = _value(option, answer.strip())
    outdated = {"column": _ABOUT_ONE_COLUMN, "series_column": ("series",)}.get(option, ())
    changed["inputs"] = [name for name in inputs if name != changed.get("column")]
    if not changed["inputs"]:
        del changed["inputs"]
    return {name: value for name, value in changed.items() if name not in outdated}


def fallback(options: Options, option: str) -> dict[str, object]:
    """What to try if these options fail: another sheet or header has other names for columns."""
    renames = option in ("sheet", "header", "separator", "encoding")
    return {k: v for k, v in options.items() if not (renames and k in _NAMING_COLUMNS)}


def understood(reading: Reading, call: Call) -> list[Control]:
    said = [Note(f"Understood from {reading.name}", "heading"), Note(reading.facts)]
    said += [Note(note, "warning") for note in reading.notes]
    if reading.content is None:
        return [*said, Note("Only this series was kept. Open the file again to change that.")]
    now = {**reading.found, **reading.options}
    more = _about_the_rows(reading, now, call)
    if now.get("separator") is not None:
        more += about_the_text(now, call)
    folded = Group("More about the file", more, folded=True)
    return [*said, *_about_the_values(reading, now, call), folded]


def unread(name: str, options: Options, error: InputError, call: Call) -> list[Control]:
    """For a table that has given no values yet: the reader's question, or why it gave up."""
    more = Group("More about the file", about_the_text(options, call), folded=True)
    if not isinstance(error, AmbiguousTable):
        return [Note(f"Cannot read {name}", "heading"), Note(str(error), "warning"), more]
    answers = [
        Button(label, (*call, error.option, _answer(error.option, value)))
        for label, value in error.choices.items()
    ]
    asked = Note(f"A question about {name}", "heading"), Note(error.question, "warning")
    return [*asked, *answers, more]


def menu(
    label: str, option: str, values: Options, now: Options, call: Call, unset: str = ""
) -> Select:
    """`values` are by their labels. `unset` labels an entry that leaves the option out."""
    entries = {unset: AUTOMATIC} if unset else {}
    entries |= {shown: json.dumps(value) for shown, value in values.items()}
    chosen = json.dumps(now[option]) if option in now else AUTOMATIC
    return Select(label, (*call, option), chosen, entries)


def about_the_text(now: Options, call: Call) -> list[Control]:
    separators = _SEPARATORS | {"nothing: one column": ""}
    return [
        menu("Decimals", "decimal", {"1.5": ".", "1,5": ","}, now, call, "worked out"),
        menu("Between cells", "separator", separators, now, call, "worked out"),
        _box("Encoding", "encoding", now, call, "Such as cp1251 or shift_jis."),
    ]


def _about_the_values(reading: Reading, now: Options, call: Call) -> list[Control]:
    usable = _of_kind(reading, "numbers", "words")
    fields: list[Control] = [menu("Values", "column", usable, now, call)]
    if len(reading.sheets) > 1:
        fields.insert(0, menu("Sheet", "sheet", _by_name(reading.sheets), now, call))
    if names := reading.series_names:
        everyone = f"all {len(names):,}; the first is shown"
        fields.append(
            menu("Which series", "series", _by_name(names), reading.options, call, everyone)
        )
    kinds = {"numbers": False, "names of events": True}
    fields.append(menu("The values are", "words", kinds, now, call))
    if not now.get("words"):
        ways = {"as they stand": False, "as a running total": True}
        fields.append(menu("Take them", "running_total", ways, now, call))
    taken = now.get("column"), now.get("time_column"), now.get("series_column")
    if others := _by_name(name for name in usable if name not in taken):
        fields.append(Checks("Inputs", (*call, "inputs"), _inputs(now), others))
    return fields


def _about_the_rows(reading: Reading, now: Options, call: Call) -> list[Control]:
    times = {**_of_kind(reading, "time", "numbers", "words"), "none: number the rows": None}
    splits = {**_of_kind(reading, "words", "numbers"), "none: one series": None}
    if key := now.get("series_column"):  # It may be made of two columns.
        splits[str(key)] = str(key)
    fields: list[Control] = [menu("Times", "time_column", times, now, call)]
    if now.get("day_first") is not None:
        days, years = {"day first": True, "month first": False}, {"first": True, "last": False}
        fields.append(menu("Dates", "day_first", days, now, call))
        fields.append(menu("Years", "year_first", years, now, call, "worked out"))
    orders = {"by time": False, "as in the file": True}
    return [
        *fields,
        menu("Order", "keep_order", orders, {"keep_order": False, **now}, call),
        menu("Split by", "series_column", splits, now, call),
        menu("First row", "header", {"names the columns": True, "is data": False}, now, call),
        _box("Codes for missing", "missing", now, call, "Such as -999, 9999; or none."),
    ]


def _box(label: str, option: str, now: Options, call: Call, example: str) -> TextBox:
    text = _answer(option, now[option]) if option in now else ""
    return TextBox(label, (*call, option), text, help=f"{example} Left blank, it is worked out.")


def _answer(option: str, value: object) -> str:
    if option not in _TYPED:
        return json.dumps(value)
    return (", ".join(map(str, value)) or "none") if isinstance(value, list) else str(value)


def _value(option: str, answer: str) -> object:
    if option in _TYPED:
        return answer if option == "encoding" else names_in("" if answer == "none" else answer)
    try:
        return json.loads(answer)
    except ValueError:
        raise InputError(f"{brief(answer)} is no choice for {brief(option)}.") from None


def _inputs(options: Options) -> list[str]:
    names = options.get("inputs")
    return list(map(str, names)) if isinstance(names, list) else []


def _by_name(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}


def _of_kind(reading: Reading, *kinds: str) -> dict[str, str]:
    return _by_name(name for name, kind in reading.columns.items() if kind in kinds)
