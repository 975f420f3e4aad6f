"""Brings the numbers of a series into one unit, and tells units from flags."""

import re
from dataclasses import replace

import numpy as np

from htm.fields import brief
from htm.streams.tables.cells import Cells
from htm.streams.tables.findings import Notes
from htm.streams.tables.values import CURRENCY, Values

_PREFIXES = {"n": 1e-9, "µ": 1e-6, "μ": 1e-6, "u": 1e-6, "m": 1e-3, "c": 1e-2, "": 1.0, "h": 1e2}
_PREFIXES |= {"k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
_PREFIXES |= {f"{letter}i": 1024.0**power for power, letter in enumerate("KMGT", 1)}
_PREFIXED = re.compile(
    rf"({'|'.join(_PREFIXES)})((?i:wh?|varh?|va?|ah?|hz|pa|bar|l)|[BbJgms]|bit|[bB]ps)(/\w+)?"
)
_OTHERS = {"sec": ("s", 1.0), "min": ("s", 60.0), "h": ("s", 3600.0), "t": ("g", 1e6)}
_MULTIPLES = {"": 1.0, "k": 1e3, "K": 1e3, "M": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9}
# As statistical offices mark provisional, estimated or revised figures, and footnotes.
_FLAG = re.compile(r"[bcdefinprsuz]{1,3}|[AEPR]|[*†‡]+|\(\w{1,3}\)|\[\w{1,3}\]")


def measure(unit: str) -> tuple[str, float]:
    """The unit without its prefix, and how many of that it is.

    >>> measure("kWh"), measure("min"), measure("€")
    (('wh', 1000.0), ('s', 60.0), ('€', 1.0))
    """
    unit = unit.replace("m3", "m³")
    if found := _PREFIXED.fullmatch(unit):
        base = found[2] if found[2][0] in "bB" else found[2].lower()
        return base + (found[3] or ""), _PREFIXES[found[1]]
    return _OTHERS.get(unit, (unit, 1.0))


def is_flag(suffix: str) -> bool:
    return bool(_FLAG.fullmatch(suffix))


def in_one_unit(read: Values, cells: Cells, notes: Notes) -> Values:
    """In the commonest unit. A number in a unit of another kind becomes unreadable."""
    counts = np.bincount(read.suffix[~np.isnan(read.values)], minlength=len(read.suffixes))
    present = [read.suffixes[at] for at in np.argsort(-counts, kind="stable") if counts[at]]
    if len(present) < 2:
        return replace(read, unit="".join(present))
    if read.has_unit_column and len({measure(each)[0] for each in present if each}) > 1:
        return read  # The "units" of a firm or a power station.
    unit, factors = _factors(present)
    factor = np.array([factors.get(suffix, np.nan) for suffix in read.suffixes])[read.suffix]
    filled = ~np.isnan(read.values)
    flags = [at for at, each in enumerate(read.suffixes) if each != unit and is_flag(each)]
    for rows, text in (
        (np.isfinite(factor) & (factor != 1), f"converted to {unit or 'a plain number'}"),
        (np.isin(read.suffix, flags) & (factor == 1), "read without its flag"),
    ):
        if (rows := rows & filled).any():
            example = brief(cells.texts[rows.argmax()])
            notes.about("cells", cells.lines[rows], f"The value was {text} in ROWS, as {example}.")
    unreadable = read.unreadable | (filled & np.isnan(factor))
    values = read.values * factor
    values[np.isinf(values)] = np.nan
    return replace(read, values=values, unreadable=unreadable, unit=unit)


def _factors(suffixes: list[str]) -> tuple[str, dict[str, float]]:
    """The unit, and by what each suffix multiplies its number. The commonest suffix is first."""
    money, multiples = zip(*(_money_and_multiple(each) for each in suffixes), strict=True)
    if all(each in _MULTIPLES for each in multiples) and len({*money} - {""}) < 2:
        return max(money), {s: _MULTIPLES[m] for s, m in zip(suffixes, multiples, strict=True)}
    bases = [measure(each)[0] for each in suffixes]
    unit = suffixes[0] if not is_flag(suffixes[0]) or bases.count(bases[0]) > 1 else ""
    base, size = measure(unit)
    factors = {each: 1.0 for each in suffixes if not each or is_flag(each)}
    return unit, factors | {s: measure(s)[1] / size for s in suffixes if measure(s)[0] == base}


def _money_and_multiple(suffix: str) -> tuple[str, str]:
    """A currency before the number is joined to what follows the number by a space."""
    first, _, rest = suffix.partition(" ")
    return (first, rest) if re.fullmatch(CURRENCY, first) else ("", suffix)
