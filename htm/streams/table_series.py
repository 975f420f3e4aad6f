"""A table as the series that it runs as: of numbers or of words, each with its own time labels."""

from dataclasses import replace

from htm.streams.series import Series
from htm.streams.tables import Table
from htm.streams.time_labels import iso_texts


def series_in(table: Table) -> dict[str, Series]:
    """By name. Unless the table is in long form, its one series has the name ""."""
    return {name: series_of(part) for name, part in parts_of(table).items()}


def parts_of(table: Table) -> dict[str, Table]:
    if table.series_names and table.series_name is None:
        return table.split()
    return {table.series_name or "": table}


def series_of(table: Table) -> Series:
    labels = table.time_texts if table.time_parts else None
    if table.times is not None and labels == iso_texts(table.times):
        labels = None
    if table.kind != "words":
        return replace(table.series, labels=labels)
    named = {"name": table.name, "column": table.column}
    return Series.of_words(table.texts, table.times, inputs=table.inputs, labels=labels, **named)
