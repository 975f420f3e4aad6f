"""One entry in the list of data sets."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from htm.streams.series import Series


@dataclass(frozen=True)
class Dataset:
    """`about` is one sentence that says what the series is and who made it."""

    name: str
    label: str
    group: Literal["generated", "bundled", "public"]
    about: str
    make: Callable[[], Series] = field(repr=False)
    locate: Callable[[], Path] | None = field(default=None, repr=False)  # Where a download is kept.
    faults: tuple[tuple[str, range], ...] = ()  # What was planted, and in which rows.

    @property
    def needs_download(self) -> bool:
        """Whether it comes from the network the first time."""
        return self.locate is not None

    @property
    def at_hand(self) -> bool:
        """Whether it can be loaded now without a network."""
        return self.locate is None or self.locate().is_file()

    def load(self) -> Series:
        """Raises `DataUnavailable` if a download is needed and fails."""
        return replace(self.make(), name=self.name)
