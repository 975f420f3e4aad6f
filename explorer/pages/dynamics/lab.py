"""One visitor's benches, and all that can be done to them. It lives on the visitor's worker."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from explorer.pages.dynamics.benches import BENCHES
from explorer.pages.dynamics.recipe import MAX_CLOCK, MAX_PINS, Recipe
from explorer.pages.player import Player
from explorer.shell.worker import Worker
from explorer.views.dynamics.scene import Scene
from htm.dynamics import effort_limit

_FRAME_WORK_SECONDS, _TABLE_WORK_SECONDS = 1.5, 5
_LONGEST_LEAP_SECONDS = 0.3  # A stalled page resumes where it was.


class Shelf:
    """A recipe for each bench. Values that one bench borrows from another are kept only once."""

    def __init__(self) -> None:
        self._recipes = {name: bench.opening for name, bench in BENCHES.items()}

    def __getitem__(self, name: str) -> Recipe:
        borrowed = BENCHES[name].borrowed.items()
        values = {key: self._recipes[owner].values[own] for key, (owner, own) in borrowed}
        return self._recipes[name].with_values(**values)

    def __setitem__(self, name: str, recipe: Recipe) -> None:
        self._recipes[name] = recipe
        for key, (owner, own) in BENCHES[name].borrowed.items():
            self._recipes[owner] = self._recipes[owner].with_values(**{own: recipe.values[key]})


class _Timeline:
    """The open bench's time, as something that a `Player` can step."""

    def __init__(self, lab: "Lab") -> None:
        self._lab = lab
        self.end = lab.bench.end(lab.recipe)
        self.step = min(lab.recipe.time, self.end)
        self.stride = int(lab.speed * _LONGEST_LEAP_SECONDS)

    def advance(self, n: int, /) -> None:
        self._lab.recipe = self._lab.recipe.at(min(max(self.step + n, 0), self.end))

    def seeking(self, step: int, /) -> Iterator[float]:
        self.advance(step - self.step)
        return iter(())


class Lab(Player):
    """A command that is refused raises ValueError, and changes nothing."""

    def __init__(self, worker: Worker, opened: str, shelf: Shelf) -> None:
        super().__init__(worker, shelf[opened].speed)
        self.bench, self.shelf = BENCHES[opened], shelf
        self.revision = 0  # Goes up when values change by other means than their own controls.

    @property
    def recipe(self) -> Recipe:
        return self.shelf[self.bench.name]

    @recipe.setter
    def recipe(self, recipe: Recipe) -> None:
        self.shelf[self.bench.name], self.speed = recipe, recipe.speed

    def scene(self) -> Scene:
        """Values that the model refuses give a scene that says why."""
        try:
            with effort_limit(_FRAME_WORK_SECONDS):
                return self.bench.scene(self.recipe)
        except ValueError as error:
            self.pause()
            return Scene("Nothing to draw.", warning=str(error))

    def table(self) -> Any:
        with effort_limit(_TABLE_WORK_SECONDS):
            return self.bench.table(self.recipe)

    # Time.

    @property
    def playable(self) -> _Timeline:
        with effort_limit(_FRAME_WORK_SECONDS):
            return _Timeline(self)

    def play(self) -> None:
        timeline = self.playable
        if timeline.step == timeline.end and not self.recipe.live:
            self.reset()
        super().play()

    def tick(self, steps: int) -> None:
        timeline = self.playable
        timeline.advance(steps)
        if self.recipe.time == timeline.end:
            self.pause()
            if self.recipe.live:
                raise ValueError(f"A live run ends at t = {MAX_CLOCK:,}. Reset starts another.")

    def reset(self) -> None:
        self.pause()
        self.recipe = self.recipe.restarted()

    def set_speed(self, speed: float) -> None:
        self.recipe = replace(self.recipe, speed=speed)

    def point_at(self, time: float) -> None:
        if not self.recipe.live:
            self.seek(round(time))

    def set_live(self, live: bool) -> None:
        if live != self.recipe.live and live in self.bench.modes:
            self.pause()
            self.recipe = replace(self.recipe, live=live)

    def switch(self, name: str, on: bool | None) -> None:
        """`on` is None to toggle. Letting go of what is not on does nothing."""
        is_on = name in self.recipe.held
        wanted = not is_on if on is None else on
        if self.bench.knows_switch(name) and (wanted or is_on):
            self.recipe = self.recipe.switched(name, wanted)
            if on is not False and not self.playing:
                self.play()

    # Values.

    def open(self, name: str) -> None:
        self.pause()
        self.bench, self.speed = BENCHES[name], self.shelf[name].speed
        self.revision += 1

    def use_form(self, message: Mapping[str, Any]) -> None:
        """A message from the form of a bench that has since been left is dropped."""
        if message["bench"] != self.bench.name:
            return
        if "example" in message:
            self.load(message["example"])
        else:
            self.edit(message["key"], message["text"])

    def load(self, example: str) -> None:
        """The visitor's own pins stay, so that two experiments can be compared."""
        recipes, recipe = self.bench.recipes, self.bench.recipes[example]
        ready_made = [pin for each in recipes.values() for pin in each.pins]
        # A pin made by hand may equal a ready-made one, but it is never the same object.
        own = [pin for pin in self.recipe.pins if not any(pin is each for each in ready_made)]
        self.pause()
        self.recipe = replace(recipe, pins=(*own, *recipe.pins)[:MAX_PINS])
        self.revision += 1

    def edit(self, key: str, text: str) -> None:
        control = self.bench.controls[key]
        try:
            value = control.read(text, control.declared.label)
        except ValueError:
            self.revision += 1
            raise
        self.recipe = self.recipe.with_values(**{key: value})
        if key in self.bench.timing:
            self.set_live(False)

    def choose(self, row: int, column: int) -> None:
        for key, value in self.bench.cell_values(row, column).items():
            self.edit(key, str(value))
        self.revision += 1

    def pin(self) -> None:
        self.recipe = self.recipe.pinned()

    def unpin(self) -> None:
        self.recipe = replace(self.recipe, pins=())
