"""The one history of a visitor's work. An entry is a tab's link, so it outlives the server."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from explorer.kit.links import Link

MAX_ENTRIES = 100  # In each list.
MAX_CHARACTERS = 700_000  # In each list. Browsers store about five million.


@dataclass(frozen=True)
class Entry:
    """A tab as it was before the gesture called `label`."""

    tab: str
    label: str
    link: Link

    @cached_property
    def text(self) -> str:
        return json.dumps([self.tab, self.label, self.link], separators=(",", ":"))

    @cached_property
    def key(self) -> str:
        return sha256(self.text.encode()).hexdigest()[:16]

    @staticmethod
    def from_text(text: str) -> "Entry | None":
        """None for anything but an entry's `text`."""
        try:
            match json.loads(text):
                case [str(tab), str(label), dict(link)]:
                    if all(isinstance(value, str) for value in link.values()):
                        return Entry(tab, label, link)
        except (ValueError, RecursionError):
            pass
        return None


class History:
    """`undo` and `redo` are stacks. `branches` are whole runs that a menu can bring back."""

    def __init__(self, on_change: Callable[[], object] = lambda: None) -> None:
        self.undo: list[Entry] = []
        self.redo: list[Entry] = []
        self.branches: list[Entry] = []
        self._on_change = on_change

    @property
    def lists(self) -> dict[str, list[Entry]]:
        return {"undo": self.undo, "redo": self.redo, "branches": self.branches}

    def record(self, entry: Entry) -> None:
        self.redo.clear()
        self._append(self.undo, entry)

    def swap(self, back: bool, present: Link) -> Entry:
        """Take the latest entry to undo (`back`) or redo, and keep `present` for the way back."""
        source, target = (self.undo, self.redo) if back else (self.redo, self.undo)
        entry = source.pop()
        self._append(target, Entry(entry.tab, entry.label, present))
        return entry

    def add_branch(self, tab: str, description: str, link: Link) -> None:
        numbers = (each.label.partition(".")[0] for each in self.branches if each.tab == tab)
        last = max((int(number) for number in numbers if number.isdecimal()), default=0)
        self._append(self.branches, Entry(tab, f"{last + 1}. {description}", link))

    def drop_branch(self, entry: Entry) -> None:
        if entry in self.branches:
            self.branches.remove(entry)
            self._on_change()

    def restore(self, earlier: dict[str, list[Entry]]) -> None:
        """Put the entries of the page before a reload under those of this one."""
        for name, entries in self.lists.items():
            entries[:0] = earlier.get(name, [])[-MAX_ENTRIES:]
        self._on_change()

    def _append(self, entries: list[Entry], entry: Entry) -> None:
        entries.append(entry)
        del entries[:-MAX_ENTRIES]
        while len(entries) > 1 and sum(len(each.text) for each in entries) > MAX_CHARACTERS:
            del entries[0]
        self._on_change()
