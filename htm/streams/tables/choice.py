"""Chooses the columns of time and of values, from their names and first rows."""

import itertools
import re
import unicodedata
from dataclasses import dataclass
from types import EllipsisType

from htm.fields import brief
from htm.streams.tables import dates
from htm.streams.tables.cells import is_missing, shape_of
from htm.streams.tables.findings import Column
from htm.streams.tables.kinds import column_kind
from htm.streams.tables.layout import Layout
from htm.streams.tables.limits import SAMPLE
from htm.streams.tables.stamps import Stamp, are_digit_dates, stamp_of

_DATE = "date datetime datum fecha day tag jour ds dt"
_TIME = (
    f"{_DATE} time timestamp stamp ts t when epoch unix unixtime zeit uhrzeit zeitstempel temps "
    "heure hora tiempo"
)
_YEAR = "year yr jahr année annee año ano anno"
_PERIOD = "month monat mois mes week quarter period hour minute second seconds sec ms elapsed"
_COUNTER = "index idx id no nr row step # unnamed sample"
_CALENDAR = f"{_YEAR} month monat week quarter day weekday dayofweek hour minute timeofday"
_PLACE = "id lat latitude lon lng longitude zip postcode"
_VALUE = "value values val y wert valeur valor"
_EVENT = "event events symbol action activity state type"
_LABEL = "label class target category species diagnosis anomaly outlier novel fault fraud klasse"
_OUTCOME = "state status result outcome type"
_DURATION = "s sec secs seconds ms min h elapsed"
_MEASURED = 3  # The rank of a column of numbers that is no mere label.


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _mentions(name: str, words: str) -> bool:
    return not set(_words(name)).isdisjoint(words.split())


def _is_called(name: str, words: str) -> bool:
    """Whether the name is one of the words, apart from a unit in brackets."""
    return "".join(_words(re.split(r"[(\[]", name)[0])) in words.split()


@dataclass(frozen=True)
class Candidate:
    """A column, as its first rows show it."""

    place: int
    name: str
    texts: list[str]  # The first that are filled.
    late: bool  # It is empty throughout the sample.
    named: bool

    @property
    def numbers(self) -> list[float]:
        plain = (text for text in self.texts if re.fullmatch(r"-?\d+([.,]\d+)?([eE]\+?\d+)?", text))
        return [float(text.replace(",", ".")) for text in plain]

    @property
    def steps(self) -> list[float]:
        return [later - earlier for earlier, later in itertools.pairwise(self.numbers)]

    @property
    def is_ordered(self) -> bool:
        """Whether it nearly always moves one way, as a time does and a measurement does not."""
        rises, falls = (sum(sign * step > 0 for step in self.steps) for sign in (1, -1))
        return bool(self.numbers) and min(rises, falls) <= 0.15 * (rises + falls)

    @property
    def is_counter(self) -> bool:
        if self.named and not _is_called(self.name, _COUNTER):
            return False
        return self.numbers[:1] in ([0], [1]) and set(self.steps) <= {1} and self.place == 0

    @property
    def is_reference(self) -> bool:
        """Whether its numbers only say which row this is, or when."""
        called = _is_called(self.name, _COUNTER) and (self.named and not self.name[-1].isdigit())
        identifies = called or _words(self.name)[-1:] == ["id"]
        return identifies or self.is_counter or self.time_rank >= 2

    @property
    def label_rank(self) -> int:
        """How surely it holds classes, if it has few different entries. 0: not at all."""
        if _is_called(self.name, _LABEL) and not self.name[-1].isdigit():
            return 4
        worded = column_kind(self.texts) == "words"
        flags = self.named and set(self.texts) <= {"0", "1", "-1", "0.0", "1.0", "-1.0"}
        if (worded or flags) and (_mentions(self.name, _LABEL) or self.name.lower() == "y"):
            return 3
        if worded and _mentions(self.name, _OUTCOME):
            return 2
        return int(worded)

    @property
    def has_digit_dates(self) -> bool:
        years = _is_called(self.name, _YEAR) or (
            (not self.named or _is_called(self.name, _TIME))
            and all(1500 <= number <= 2100 for number in self.numbers)
            and set(self.steps) <= {0, 1}
        )
        return are_digit_dates(self.texts, years)

    @property
    def stamp(self) -> Stamp | None:
        # Day numbers look like any others, so the name must say so, or the fractions of a day.
        likely = any(number % 1 for number in self.numbers) or _mentions(self.name, "timestamp")
        likely &= _mentions(self.name, _TIME) and max(self.steps, default=0) <= 7
        serials = likely or _mentions(self.name, _DATE)
        return stamp_of(self.numbers, serials and not _mentions(self.name, _DURATION))

    @property
    def family(self) -> str | None:
        """How its dates are written, if they are more than numbers."""
        if column_kind(self.texts) != "time":
            return None
        return next(form.family for t in self.texts if (form := dates.time_form(shape_of(t))))

    @property
    def time_rank(self) -> int:
        """How surely it holds the times. 0: not at all."""
        if family := self.family:
            return 3 if family == dates.CLOCK else 5
        called = _is_called(self.name, f"{_TIME} {_YEAR} {_PERIOD}")
        if column_kind(self.texts) != "numbers":
            return int(called and bool(self.texts))
        mentioned = _mentions(self.name, f"{_TIME} {_YEAR} at")
        steady = len(set(self.steps)) == 1 and any(self.steps)
        leading = self.place == 0 and (steady or not self.named)
        if (self.has_digit_dates or self.stamp) and (
            (called and self.name != "T") or ((mentioned or leading) and self.is_ordered)
        ):
            return 4
        return 2 * (called and self.is_ordered and (self.place == 0 or any(self.steps)))


@dataclass(frozen=True)
class Choice:
    """`time` is one column, or a date and a time of day, or year, month and so on."""

    columns: tuple[Column, ...]
    value: Candidate
    time: tuple[Candidate, ...]
    others: tuple[str, ...]  # The columns that might have been chosen for the values instead.


def candidates_in(
    layout: Layout, given: list[str] | None, rows: list[list[str]]
) -> list[Candidate]:
    """Every column with a name or a value. `given` are the names that a DataFrame came with."""
    names = layout.names
    written = layout.header or given or [""] * len(names)
    named = [bool(text) and not text.startswith("Unnamed: ") for text in written]
    candidates = []
    for place, name in enumerate(names):
        texts = [row[place] if place < len(row) else "" for row in rows]
        filled = [text for text in texts if not is_missing(text)][:SAMPLE]
        late = all(map(is_missing, texts[:SAMPLE]))
        if named[place] or filled or len(names) == 1:
            candidates.append(Candidate(place, name, filled, late, named[place]))
    if not candidates:
        raise ValueError("The table has no values.")
    return candidates


def choose(
    candidates: list[Candidate], column: str | None, time_column: str | EllipsisType | None
) -> Choice:
    value = None if column is None else find(column, candidates)

    time: tuple[Candidate, ...] = ()
    rest = [each for each in candidates if each is not value]
    if isinstance(time_column, EllipsisType):
        best = max(rest, key=lambda each: each.time_rank * (not each.late), default=None)
        if best and best.time_rank and not best.late and len(candidates) > 1:
            time = _with_other_parts(best, rest)
    elif time_column is not None:
        time = _with_other_parts(find(time_column, candidates), rest)
        if value in time:
            raise ValueError(f"{brief(time[0].name)} cannot be both the time and the value.")

    kinds = {each.place: column_kind(each.texts) for each in candidates}
    usable = [each for each in candidates if each not in time and kinds[each.place] != "time"]
    usable.sort(key=_value_rank, reverse=True)
    if value is None and not usable:
        raise ValueError(f"The table has only times ({_listed(candidates)}), and no values.")
    if value is not None and kinds[value.place] == "time":
        raise ValueError(f"{brief(value.name)} holds times. Choose a column of numbers or words.")
    others = []
    if value is None:
        value = usable[0]
        others = [
            each.name
            for each in usable[1:]
            if kinds[each.place] == kinds[value.place] and _value_rank(each)[0]
        ]
    kinds |= {each.place: "time" for each in time[:1] if each.time_rank >= 4}
    columns = (Column(c.name, kinds[c.place], "".join(c.texts[:1])[:80]) for c in candidates)
    return Choice(tuple(columns), value, time, tuple(others))


def _value_rank(column: Candidate) -> tuple[int, bool]:
    name, kind = column.name, column_kind(column.texts)
    if _is_called(name, _VALUE) and kind != "words":
        return _MEASURED, True
    if column.late:  # Whatever it turns out to hold: a file cut short would not show that.
        return 1, False
    if kind == "words":
        return 2, _mentions(name, _EVENT)
    describes = _is_called(name, f"{_CALENDAR} {_COUNTER} reset") or _mentions(name, _PLACE)
    return (0 if describes or column.is_counter or column.time_rank >= 4 else _MEASURED), False


def _with_other_parts(time: Candidate, rest: list[Candidate]) -> tuple[Candidate, ...]:
    """Spreadsheets often spread one time over several columns."""
    if time.family and time.family != dates.CLOCK:
        forms = [form for text in time.texts if (form := dates.time_form(shape_of(text)))]
        midnights = (re.search(r"[ T]00:00:00(\.000)?$", text) for text in time.texts)
        if not any(form.part("hour") for form in forms) or all(midnights):
            clocks = [each for each in rest if each.family == dates.CLOCK and not each.late]
            called = [c for c in clocks if not c.named or _is_called(c.name, f"{_TIME} hour start")]
            return (time, *called[:1])
    parts = [time]
    if _is_called(time.name, _YEAR) and time.has_digit_dates:
        for words in ("month mo monat mois mes", "day dy tag jour día", "hour hr stunde", "minute"):
            part = next((each for each in rest if _is_called(each.name, words)), None)
            if part is None:
                break
            parts.append(part)
    return tuple(parts)


def loose(name: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def find(name: str, candidates: list[Candidate]) -> Candidate:
    for spelt in (str, loose):
        for each in candidates:
            if spelt(each.name) == spelt(str(name)):
                return each
    raise ValueError(f"No column is called {brief(name)}. The columns are: {_listed(candidates)}.")


def _listed(candidates: list[Candidate]) -> str:
    more = f" and {len(candidates) - 20:,} more" if len(candidates) > 20 else ""
    return ", ".join(brief(each.name) for each in candidates[:20]) + more
