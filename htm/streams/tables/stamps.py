"""Times that are written as one number."""

from dataclasses import dataclass

import numpy as np

from htm.streams.tables.cells import shape_of
from htm.streams.tables.dates import DAY_MS, Parts, digits_form


@dataclass(frozen=True)
class Stamp:
    """A count of `milliseconds` since `origin`. The ranges are apart, so size tells the unit."""

    format: str
    milliseconds: float
    low: float
    high: float
    origin: str = "1970-01-01"
    rounding: int = 1  # Milliseconds.


# From 1973 to 2286.
EPOCHS = tuple(
    Stamp(f"{unit} since 1970, UTC", 1000 / scale, 1e8 * scale, 1e10 * scale)
    for unit, scale in (
        ("seconds", 1), ("milliseconds", 1e3), ("microseconds", 1e6), ("nanoseconds", 1e9)
    )
)  # fmt: skip
# Written with few decimals, these fall just beside the second that was meant.
SERIAL = Stamp("spreadsheet day numbers", DAY_MS, 10_000, 80_000, "1899-12-30", rounding=1000)


def stamp_of(numbers: list[float], serials: bool) -> Stamp | None:
    """The unit that most of these numbers fit."""
    for stamp in (*EPOCHS, SERIAL) if serials else EPOCHS:
        if 2 * sum(stamp.low <= number < stamp.high for number in numbers) > len(numbers):
            return stamp
    return None


def are_digit_dates(texts: list[str], years: bool) -> bool:
    """Whether nearly all are dates such as 202401 or 20240131, or with `years` such as 1871."""

    def is_date(text: str) -> bool:
        form = digits_form(shape_of(text))
        if form is None or np.isnat(Parts(form, [text]).wall_clock()[0]):
            return False
        return 1900 <= int(text[:4]) <= 2100 if form.part("month") else years

    return sum(map(is_date, texts)) > 0.9 * len(texts)
