"""Chooses the columns of time and of values, and those that may name several series."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import EllipsisType

from htm.fields import brief
from htm.streams.tables import vocabulary as names
from htm.streams.tables.candidates import Candidate, Role, find, listed
from htm.streams.tables.parts import TimeParts, time_parts

_MOST_IN_DOUBT = 12


@dataclass(frozen=True)
class Choice:
    time: TimeParts  # Empty if there are no times.
    ranked: list[Candidate]  # For the values, the likeliest first.
    rest: list[Candidate]  # All but the times, in the file's order.

    @property
    def keys(self) -> list[Candidate]:
        """The columns that could name series."""
        return [each for each in self.rest if each.kind == "words" or each.is_whole_numbers]

    @property
    def units(self) -> Candidate | None:
        called = (each for each in self.rest if names.is_called(each.name, names.UNIT))
        return next((each for each in called if each.kind == "words"), None)

    def shortlist(self) -> list[Candidate]:
        """The columns to collect: those chosen, and those that the first rows cannot judge."""
        time = list(self.time.values())
        shared = bool(time) and len({*zip(*(t.head for t in time), strict=True)}) < len(
            time[0].head
        )
        keys = [
            each
            for each in self.keys
            if shared
            or names.mentions(each.name, names.SERIES)
            or len(set(each.head)) <= (len(each.head) / 2 if each.kind == "words" else 3)
        ]
        best = self.ranked[0]
        unsure = [
            each
            for each in self.ranked
            if each.role in (Role.EMPTY, Role.ONE_WORD, Role.ONE_NUMBER, Role.FLAGS, Role.SPARSE)
            and (each.place < best.place or best.role < Role.MEASUREMENT)
        ]
        unsure.sort(key=lambda each: each.place)
        spare = [each for each in self.ranked if each not in keys][:1]
        return [*time, best, *spare, *unsure[:_MOST_IN_DOUBT], *keys[:_MOST_IN_DOUBT]]


def choose(
    candidates: Sequence[Candidate],
    column: str | None,
    time_column: str | EllipsisType | None,
    reserved: Sequence[str],
) -> Choice:
    """Columns that are `reserved`, as inputs or names of series, are the last choice for values."""
    value = None if column is None else find(column, candidates)
    others = [each for each in candidates if each is not value]
    time: TimeParts = {}
    if isinstance(time_column, EllipsisType):
        free = [each for each in others if each.name not in reserved or each.kind == "time"]
        best = max(free, key=lambda each: each.timing, default=None)
        if best and best.timing and len(candidates) > 1:
            time = time_parts(best, others)
    elif time_column is not None:
        if (given := find(time_column, candidates)) is value:
            raise ValueError(f"{brief(given.name)} cannot be both the time and the value.")
        time = time_parts(given, others)

    rest = [each for each in candidates if each not in time.values() and each.kind != "time"]
    if value is not None and value.kind == "time":
        raise ValueError(f"{brief(value.name)} holds times. Choose a column of numbers or words.")
    if not rest:
        times = listed([each.name for each in candidates], 20)
        raise ValueError(f"The table has only times ({times}), and no values.")
    ranked = sorted(rest, key=lambda each: (each.name in reserved, -each.role))
    return Choice(time, [value] if value else ranked, rest)
