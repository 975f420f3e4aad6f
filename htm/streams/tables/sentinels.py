"""Finds the numbers, such as -999, that stand for a missing value."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from htm.fields import brief
from htm.streams.tables.cells import Cells
from htm.streams.tables.findings import NOT_LEARNED, AmbiguousTable, Notes
from htm.streams.tables.units import in_one_unit
from htm.streams.tables.values import Values

Codes = Sequence[float | str]

_NINES = re.compile(r"-?(99+(\.9+)?|8888+|7777+)")
_LIMITS = {
    sign * 2.0**bits - less
    for bits in (15, 16, 31, 32)
    for sign, less in ((1, 1), (-1, 0), (-1, -1))
}
_DOUBTFUL = {-1.0, -9.0, -9.9, -100.0, -127.0, -200.0, -1000.0}
_HUGE = 1e20  # NetCDF's and GRIB's fill values lie between this and the largest float32.


def find_codes(values: NDArray[np.float64], name: str, ask: bool) -> tuple[float, ...]:
    """The extremes that look like codes and stand well apart from all the other values."""
    finite = values[~np.isnan(values)]
    if not finite.size or not any(map(_looks_like_code, (finite.min(), finite.max()))):
        return ()
    distinct, counts = np.unique(finite, return_counts=True)
    low, high = 0, distinct.size
    while low < min(3, high) and distinct[low] < 0 and _looks_like_code(distinct[low]):
        low += 1
    while high > max(low, distinct.size - 3) and _looks_like_code(distinct[high - 1]):
        high -= 1
    rest = distinct[low:high]
    if not rest.size:
        return ()
    spacing = np.median(np.diff(rest)) if rest.size > 1 else 0
    sure, doubtful = [], []
    for at in (*range(low), *range(high, distinct.size)):
        code = float(distinct[at])
        distance = max(rest[0] - code, code - rest[-1])
        only_negative = code < 0 <= rest[0] and distance >= 5 * spacing
        if distance <= np.ptp(rest) and not only_negative:
            continue
        if code in _DOUBTFUL or 0 < code < 999:
            doubtful += [code] * int(counts[at] >= 3 and rest.size >= 10)
        elif code < 0 or code >= _HUGE or counts[at] >= 3:  # One 9999 may well be a spike.
            sure.append(code)
    if doubtful and ask:
        listed = " and ".join(f"{code:g}" for code in doubtful)
        raise AmbiguousTable(
            f"Does {listed} mean that a value is missing in {brief(name)}? It recurs, and the "
            f"other values lie between {rest[0]:g} and {rest[-1]:g}.",
            "missing",
            {f"{listed} as missing": sure + doubtful, f"{listed} as a value": sure},
        )
    return tuple(sure)


def _looks_like_code(value: float) -> bool:
    known = value in _LIMITS or value in _DOUBTFUL or _HUGE <= abs(value) < 1e39
    return known or bool(_NINES.fullmatch(f"{value:.15g}"))


def without_codes(read: Values, cells: Cells, codes: Codes, notes: Notes) -> Values:
    coded = np.isin(read.values, as_numbers(codes))
    for code in codes:
        if isinstance(code, str):
            coded |= cells.texts == code
    text = f"A code such as {brief(cells.texts[coded.argmax()])} says that the value is missing"
    notes.about("value", cells.lines[coded], f"{text} in ROWS: {NOT_LEARNED}")
    return read.blanked(coded)


def measurements(
    read: Values, cells: Cells, missing: Codes | None, notes: Notes
) -> NDArray[np.float64]:
    """The numbers of a column beside the values: in one unit, and NaN for codes. It never asks."""
    values = in_one_unit(read, cells, notes).values
    codes = find_codes(values, cells.name, ask=False) if missing is None else missing
    return np.where(np.isin(values, as_numbers(codes)), np.nan, values)


def as_numbers(codes: Codes) -> list[float]:
    """Those that are numbers, even if they are given as text."""
    texts = (str(code).strip().replace(",", ".") for code in codes)
    return [float(text) for text in texts if re.fullmatch(r"[-+]?\d+\.?\d*([eE][-+]?\d+)?", text)]
