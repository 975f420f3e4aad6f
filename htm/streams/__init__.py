"""Inputs for the models: typed sequences of symbols, and the paper's tasks."""

from htm.streams.alphabet import Alphabet
from htm.streams.symbols import CODING, SymbolStream
from htm.streams.tasks import TASKS, coding_for, task
from htm.streams.text import parse_feed, parse_sequences

__all__ = [
    "CODING",
    "TASKS",
    "Alphabet",
    "SymbolStream",
    "coding_for",
    "parse_feed",
    "parse_sequences",
    "task",
]
