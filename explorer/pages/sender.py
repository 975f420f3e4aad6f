"""Carries the visitor's changes to a player, and tells which reports are older than they are."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from explorer.pages.player import Player


class Sender:
    """A report from before the visitor's latest change would drag their slider back.

    So a report notes `heard` on the worker, and is shown only if it `is_news`.
    """

    def __init__(self, player: Player) -> None:
        self._player = player
        self.heard = self._sent = 0  # Changes that the worker has dealt with, and all changes.
        self._shown: tuple[object, ...] = ()
        self._quiet = False

    def send(self, command: Callable[..., object], *arguments: Any) -> None:
        def carry_out() -> None:
            self.heard = number
            command(*arguments)

        number = self._sent = self._sent + 1
        self._shown = ()  # A change that is refused must be taken back.
        self._player.do(carry_out)

    def tie(self, widget: Any, command: Callable[[Any], object]) -> Any:
        """Send each value that the visitor gives the widget to `command`."""

        def on_change(event: Any) -> None:
            if not self._quiet:
                self.send(command, event.new)

        widget.param.watch(on_change, "value")
        return widget

    def is_news(self, heard: int, *state: object) -> bool:
        """Whether the report is current, and its `state` other objects than were last shown."""
        if heard != self._sent or list(map(id, state)) == list(map(id, self._shown)):
            return False
        self._shown = state
        return True

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Set tied widgets without that being sent."""
        self._quiet = True
        try:
            yield
        finally:
            self._quiet = False
