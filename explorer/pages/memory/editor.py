"""Keeps widgets and the run in step with each other, in both directions."""

from collections.abc import Callable
from typing import Any

from explorer.pages.memory.player import MemoryPlayer
from explorer.views.controls import Controls
from htm.memory import Settings
from htm.runs import Damage
from htm.runs.script import Stretch
from htm.streams import SymbolStream

OWN = "own"  # The option that shows when no named one fits. Choosing it changes nothing.


class Editor:
    """A widget's change goes to the player. What the run then holds comes back through `show`."""

    def __init__(self, player: MemoryPlayer) -> None:
        self.player = player
        self.settings = Controls(Settings, lambda name, value: self._edit(settings={name: value}))
        self.stream = Controls(SymbolStream, lambda name, value: self._edit(stream={name: value}))
        self.damage = Controls(Damage, lambda name, value: self._edit(**{name: value}))
        self._watchers: list[Callable[[Stretch], object]] = []
        self.now, self.seed = player.run.now, player.run.script.recipe.seed
        self.heard = 0  # Changes that the worker has dealt with.
        self._sent, self._showing, self._current = 0, False, False
        self._refused_text = False
        self.show(self.now, self.seed, self.heard)

    def send(self, command: Callable[..., object], *arguments: Any) -> None:
        def carry_out() -> None:
            self.heard = number
            command(*arguments)

        number = self._sent = self._sent + 1
        self._current = False
        self.player.do(carry_out)

    def choice(
        self, widget: Any, command: Callable[[Any], object], value_of: Callable[[Stretch], Any]
    ) -> Any:
        """Tie a widget that is no field, such as the rule set, to a command and to the run."""

        def on_change(event: Any) -> None:
            if not self._showing:
                self.send(command if event.new not in (OWN, None) else lambda _: None, event.new)

        self.watch(lambda now: widget.param.update(value=value_of(now)))
        widget.param.watch(on_change, "value")
        return widget

    def watch(self, show: Callable[[Stretch], object]) -> None:
        """Call `show` now, and whenever the settings or the stream may have changed."""
        show(self.now)
        self._watchers.append(show)

    def show(self, now: Stretch, seed: int, heard: int) -> None:
        """A report from before the visitor's latest change would drag their slider back."""
        if heard != self._sent or (self._current and now is self.now):
            return
        self.now, self.seed, self._current, self._showing = now, seed, True, True
        stream = now.stream.to_dict()
        if self._refused_text:
            del stream["sequences"]  # What was typed stays, to be mended.
        try:
            self.settings.show(now.settings.to_dict())
            self.stream.show(stream)
            self.damage.show({"dead": now.dead})
            for watcher in self._watchers:
                watcher(now)
        finally:
            self._showing = self._refused_text = False

    def _edit(self, **changes: Any) -> None:
        def edit() -> None:
            try:
                self.player.edit(**changes)
            except ValueError:
                self._refused_text = "sequences" in changes.get("stream", ())
                raise

        self.send(edit)
