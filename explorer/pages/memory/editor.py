"""Keeps widgets and the run in step with each other, in both directions."""

from collections.abc import Callable
from typing import Any

from explorer.pages.memory.player import MemoryPlayer
from explorer.pages.sender import Sender
from explorer.views.controls import Controls
from htm.memory import Settings
from htm.runs import Damage
from htm.runs.script import Stretch
from htm.streams import SymbolStream

OWN = "own"  # The option that shows when no named one fits. Choosing it changes nothing.


class Editor:
    """A widget's change goes to the player. What the run then holds comes back through `show`."""

    def __init__(self, player: MemoryPlayer) -> None:
        self.player, self.sender = player, Sender(player)
        self.send = self.sender.send
        self.settings = Controls(Settings, lambda name, value: self._edit(settings={name: value}))
        self.stream = Controls(SymbolStream, lambda name, value: self._edit(stream={name: value}))
        self.damage = Controls(Damage, lambda name, value: self._edit(**{name: value}))
        self._watchers: list[Callable[[Stretch], object]] = []
        self.now, self.seed = player.run.now, player.run.script.recipe.seed
        self._refused_text = False
        self.show(self.now, self.seed, self.sender.heard)

    def choice(
        self, widget: Any, command: Callable[[Any], object], value_of: Callable[[Stretch], Any]
    ) -> Any:
        """Tie a widget that is no field, such as the rule set, to a command and to the run."""
        self.watch(lambda now: widget.param.update(value=value_of(now)))
        return self.sender.tie(widget, lambda value: value in (OWN, None) or command(value))

    def watch(self, show: Callable[[Stretch], object]) -> None:
        """Call `show` now, and whenever the settings or the stream may have changed."""
        show(self.now)
        self._watchers.append(show)

    def show(self, now: Stretch, seed: int, heard: int) -> None:
        if not self.sender.is_news(heard, now):
            return
        self.now, self.seed = now, seed
        stream = now.stream.to_dict()
        if self._refused_text:
            del stream["sequences"]  # What was typed stays, to be mended.
        with self.sender.quietly():
            self.settings.show(now.settings.to_dict())
            self.stream.show(stream)
            self.damage.show({"dead": now.dead})
            for watcher in self._watchers:
                watcher(now)
        self._refused_text = False

    def _edit(self, **changes: Any) -> None:
        def edit() -> None:
            try:
                self.player.edit(**changes)
            except ValueError:
                self._refused_text = "sequences" in changes.get("stream", ())
                raise

        self.send(edit)
