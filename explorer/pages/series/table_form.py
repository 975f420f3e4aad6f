"""The form that shows how a visitor's table was read, and lets them have it read another way."""

from collections.abc import Iterable, Mapping
from typing import Any

from explorer.run_options import names_in
from htm.runs.series.reading import Reading
from htm.streams import AmbiguousTable

Field = dict[str, Any]  # For source.js.

_AUTOMATIC = "worked out"
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis", "gb18030", "euc_kr")
_SEPARATORS = {"commas": ",", "semicolons": ";", "tabs": "\t", "bars": "|", "spaces": " "}
# What was said of one column does not hold for another.
_ABOUT_THE_COLUMN = ("words", "running_total", "missing")
_NAMING_COLUMNS = ("column", "time_column", "series_column", "series", "inputs")


def corrected(options: Mapping[str, Any], option: str, answer: Mapping[str, Any]) -> dict[str, Any]:
    """The options after one change in the form. An `answer` without a "value" is "work it out"."""
    kept = {name: value for name, value in options.items() if name != option}
    if "value" not in answer:
        return kept
    value = answer["value"]
    if option == "missing" and isinstance(value, str):
        value = [] if value.strip() == "none" else names_in(value)
    elif option == "column":
        kept = {name: each for name, each in kept.items() if name not in _ABOUT_THE_COLUMN}
        if "inputs" in kept:
            kept["inputs"] = [name for name in kept["inputs"] if name != value]
    elif option == "series_column":
        kept.pop("series", None)
    return {
        name: each for name, each in (kept | {option: value}).items() if name != "inputs" or each
    }


def without_names(options: Mapping[str, Any]) -> dict[str, Any]:
    """For when another sheet or header calls the columns otherwise."""
    return {name: value for name, value in options.items() if name not in _NAMING_COLUMNS}


def renames_columns(option: str) -> bool:
    return option in ("sheet", "header", "separator", "encoding")


def understood(reading: Reading) -> dict[str, Any]:
    """For source.js. The fields in `more` are folded away."""
    said = {"heading": f"Understood from {reading.name}", "facts": reading.facts}
    if reading.content is None:
        note = "Only this series was kept. Open the file again to read it another way."
        return said | {"notes": [*reading.notes, note]}
    now = {**reading.found, **reading.options}
    fields, more = _about_the_values(reading, now), _about_the_times(reading, now)
    if now.get("separator") is not None:
        more += _about_the_text(reading.options, now)
    return said | {"notes": list(reading.notes), "fields": fields, "more": more}


def unread(name: str, options: Mapping[str, Any], error: ValueError) -> dict[str, Any]:
    """For a table that has given no series yet: the reader's question, or why it gave up."""
    more = _about_the_text(options, options)
    if not isinstance(error, AmbiguousTable):
        return {"heading": f"Cannot read {name}", "notes": [str(error)], "more": more}
    question = _menu(error.option, error.question, error.choices, {}) | {"kind": "question"}
    return {"heading": f"A question about {name}", "fields": [question], "more": more}


def _about_the_values(reading: Reading, now: Mapping[str, Any]) -> list[Field]:
    usable = _of_kind(reading, "numbers", "words")
    taken = now.get("column"), now.get("time_column"), now.get("series_column")
    fields = [_menu("column", "Values", usable, now)]
    if len(reading.sheets) > 1:
        fields.insert(0, _menu("sheet", "Sheet", _by_name(reading.sheets), now))
    if reading.series_names:
        everyone = f"all {len(reading.series_names):,}; the first is shown"
        fields.append(
            _menu("series", "Series", _by_name(reading.series_names), reading.options, everyone)
        )
    fields.append(_menu("words", "They are", {"numbers": False, "names of events": True}, now))
    if not now.get("words"):
        ways = {"as they stand": False, "as a running total": True}
        fields.append(_menu("running_total", "Taken", ways, now))
    if others := [name for name in usable if name not in taken]:
        chosen = now.get("inputs")
        ticks = [[name, isinstance(chosen, list) and name in chosen] for name in others]
        fields.append({"kind": "ticks", "option": "inputs", "label": "Inputs", "choices": ticks})
    return fields


def _about_the_times(reading: Reading, now: Mapping[str, Any]) -> list[Field]:
    times = _of_kind(reading, "time", "numbers", "words") | {"none: number the rows": None}
    splits = _of_kind(reading, "words", "numbers") | {"none: one series": None}
    fields = [_menu("time_column", "Times", times, now)]
    if now.get("day_first") is not None:
        fields.append(_menu("day_first", "Dates", {"day first": True, "month first": False}, now))
        fields.append(_menu("year_first", "Years", {"first": True, "last": False}, now, _AUTOMATIC))
    orders = {"by time": False, "as in the file": True}
    codes = reading.options.get("missing")
    return [
        *fields,
        _menu("keep_order", "Order", orders, {"keep_order": False, **now}),
        _menu("series_column", "Split by", splits, now),
        _menu("header", "First row", {"names the columns": True, "is data": False}, now),
        _box("missing", "Missing", codes and ", ".join(map(str, codes)), ("-999", "none")),
    ]


def _about_the_text(options: Mapping[str, Any], now: Mapping[str, Any]) -> list[Field]:
    separators = _SEPARATORS | {"nothing: one column": ""}
    return [
        _menu("decimal", "Decimals", {"1.5": ".", "1,5": ","}, now, _AUTOMATIC),
        _menu("separator", "Between", separators, now, _AUTOMATIC),
        _box("encoding", "Encoding", options.get("encoding"), _ENCODINGS),
    ]


def _by_name(names: Iterable[str]) -> dict[str, Any]:
    return {name: name for name in names}


def _of_kind(reading: Reading, *kinds: str) -> dict[str, Any]:
    return _by_name(name for name, kind in reading.columns.items() if kind in kinds)


def _menu(
    option: str, label: str, values: Mapping[str, Any], now: Mapping[str, Any], unset: str = ""
) -> Field:
    """`unset` names an entry that leaves the option out."""
    choices = [{"label": unset}] if unset else []
    for shown, value in values.items():
        choices.append({"label": shown, "value": value, "chosen": now.get(option, ...) == value})
    return {"kind": "menu", "option": option, "label": label, "choices": choices}


def _box(option: str, label: str, text: Any, examples: Iterable[str]) -> Field:
    shown = "none" if text == [] else text or ""
    box = {"text": shown, "blank": _AUTOMATIC, "choices": list(examples)}
    return {"kind": "box", "option": option, "label": label} | box
