"""Inputs for the models: sequences of symbols, the paper's tasks, tables and data sets."""

from htm.streams.alphabet import Alphabet
from htm.streams.datasets import DATASETS, Dataset, DataUnavailable
from htm.streams.series import Series
from htm.streams.symbols import CODING, SymbolStream
from htm.streams.tables import AmbiguousTable, Table, TableTooLarge, read_columns, read_table
from htm.streams.tasks import TASKS, coding_for, of_order, task
from htm.streams.text import parse_feed, parse_sequences

__all__ = [
    "CODING",
    "DATASETS",
    "TASKS",
    "Alphabet",
    "AmbiguousTable",
    "DataUnavailable",
    "Dataset",
    "Series",
    "SymbolStream",
    "Table",
    "TableTooLarge",
    "coding_for",
    "of_order",
    "parse_feed",
    "parse_sequences",
    "read_columns",
    "read_table",
    "task",
]
