"""Chooses the columns of time and of values, and those that may name several series."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import EllipsisType

from htm.errors import InputError
from htm.fields import brief
from htm.streams.tables import vocabulary as names
from htm.streams.tables.candidates import Candidate, Role, Timing, find, listed
from htm.streams.tables.parts import TimeParts, time_parts

_MOST_IN_DOUBT = 12


@dataclass(frozen=True)
class Choice:
    time: TimeParts  # Empty if there are no times.
    ranked: list[Candidate]  # For the values, the likeliest first.
    rest: list[Candidate]  # All but the times, in the file's order.
    labels: Candidate  # Where a row would say that it is a total.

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
        moments = list(zip(*(part.head for part in time), strict=True))
        shared = len(set(moments)) < len(moments)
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
            if each.role in (Role.EMPTY, Role.DULL_WORDS, Role.ONE_NUMBER, Role.FLAGS, Role.SPARSE)
            and (each.place < best.place or best.role < Role.MEASUREMENT)
        ]
        unsure.sort(key=lambda each: each.place)
        # The best may yet turn out to stop early, to name the series, or to be shuffled times.
        others = self.ranked[1:]
        spare = others[:1] + [each for each in others if each not in keys][:1]
        chosen = [*time, best, self.labels, self.units or best]
        return [*chosen, *spare, *unsure[:_MOST_IN_DOUBT], *keys[:_MOST_IN_DOUBT]]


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
        # An export may repeat in every row when it was made, or which span it covers.
        if any(each.timing >= Timing.STAMPS and len(set(each.head)) > 2 for each in free):
            free = [each for each in free if len(set(each.head)) > 1]
        best = max(free, key=lambda each: each.timing, default=None)
        if best and best.timing and len(candidates) > 1:
            time = time_parts(best, others)
    elif time_column is not None:
        if (given := find(time_column, candidates)) is value:
            raise InputError(f"{brief(given.name)} cannot be both the time and the value.")
        time = time_parts(given, others)

    if len(time) == len(candidates) and "time" in time and candidates[-1].kind == "numbers":
        time = {"time": time["time"]}  # Then the hours are what was measured.
    rest = [each for each in candidates if each not in time.values() and each.kind != "time"]
    if value is not None and value.kind == "time":
        raise InputError(f"{brief(value.name)} holds times. Choose a column of numbers or words.")
    if not rest:
        times = listed([each.name for each in candidates], 20)
        raise InputError(f"The table has only times ({times}), and no values.")
    labels = next((each for each in candidates if each.kind == "words"), candidates[0])
    ranked = sorted(rest, key=lambda each: (each.name in reserved, -each.role))
    return Choice(time, [value] if value else ranked, rest, labels)
