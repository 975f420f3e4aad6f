"""The run on screen, and all that a visitor can do to it. Everything here runs on the worker."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from explorer.kit.cells.inspection import Selection
from explorer.pages.branches import Branches
from explorer.pages.memory.address import OPENING, Address
from explorer.pages.memory.pin import Pin
from explorer.pages.player import Player
from explorer.shell.worker import Job, Worker
from htm.fields import brief, whole_number
from htm.memory import SIZE, SWITCHES, Settings
from htm.runs import PHASES, Budget, Recipe, Run, SDRs, recipe_for
from htm.runs.budget import making_room
from htm.runs.own_inputs import settings_for, with_columns_for
from htm.runs.recipe import MAX_RUN_STEPS
from htm.streams import SymbolStream, coding_for, parse_feed, task

LAST_PHASE = len(PHASES) - 1
MOST_STEPS_SOUGHT = 100_000
_FASTEST_BY_PHASE = 20
_DRAWN_SYMBOLS: dict[str, Any] = {"alphabet": None, "inputs": None}


@dataclass
class View:
    """How the run is looked at. None of this changes it."""

    by_phase: bool = False
    phase: int = LAST_PHASE
    selection: Selection | None = None
    pin: Pin | None = None
    pinned_at: int | None = None  # The pin's step, for as long as this run's past still has it.


class MemoryPlayer(Player):
    def __init__(
        self, worker: Worker, budget: Budget, tell: Callable[[str], None], address: Address
    ) -> None:
        super().__init__(worker, address.speed)
        self._budget, self.tell = budget, tell
        self.run = Run(address.recipe, budget)
        self.view = View()
        self.branches = Branches(tell)

    @property
    def playable(self) -> Run:
        return self.run

    @property
    def _has_stepped(self) -> bool:
        return self.run.step > self.run.first

    def address(self, digest: str | None) -> Address:
        cell = self.view.selection.cell if self.view.selection else None
        phase = PHASES[self.view.phase]
        recipe = replace(self.run.recipe(digest=False), digest=digest)
        return Address(recipe, self.speed, cell, phase, self.view.pinned_at)

    # Moving.

    def tick(self, steps: int) -> None:
        view = self.view
        slowly = view.by_phase and (not self.playing or self.speed <= _FASTEST_BY_PHASE)
        if slowly and view.phase < LAST_PHASE:
            view.phase += 1
        else:
            self._require_room()
            self.run.advance(1 if slowly else steps)
            view.phase = 0 if slowly else LAST_PHASE

    def back(self) -> None:
        if self.view.by_phase and self.view.phase and self._has_stepped and not self.working:
            self._stop()
            self.view.phase -= 1
        else:
            super().back()

    def seek(self, step: int) -> None:
        self.view.phase = LAST_PHASE
        super().seek(whole_number("The step", step, 0, MAX_RUN_STEPS))

    def pause(self) -> None:
        cancelled = self.progress is not None
        super().pause()
        if cancelled and not self.run.explained:
            self.run.advance()  # Far quicker than finding out what the step before did.

    def run_for(self, steps: int) -> None:
        last = self.run.step + whole_number("The number of steps", steps, 1, MAX_RUN_STEPS)
        self.start(self._running(last))

    def run_until(self, event: str, name: str) -> None:
        def job() -> Job:
            if not (yield from self._running(self.run.step + MOST_STEPS_SOUGHT, event)):
                self.tell(f"{MOST_STEPS_SOUGHT:,} steps went by without {name}.")

        self.start(job())

    def run_to_symbol(self, symbol: str) -> None:
        script = self.run.script
        if symbol not in script.symbols:
            raise ValueError(f"This run has no symbol {brief(symbol)}.")
        found = script.next_showing(symbol, self.run.step, MOST_STEPS_SOUGHT)
        if found is None:
            raise ValueError(f"{symbol} does not come in the next {MOST_STEPS_SOUGHT:,} steps.")
        self.start(self._running(found))

    def _running(self, last: int, event: str | None = None) -> Any:
        run, self.view.phase = self.run, LAST_PHASE
        while steps := min(max(0, last - run.step), run.stride + 1):
            self._require_room()
            if event is None:
                run.advance(steps)
            elif run.advance_until(event, steps):
                return True
            yield 0.0
        return False

    def _require_room(self) -> None:
        """Stop a little early, between slices, where the latest step can still be explained."""
        if self.run.step >= len(self.run.history):
            self._budget.require_headroom()

    # Editing.

    def edit(self, **changes: Any) -> None:
        """As `Run.edit`."""
        step = self.run.step
        self.run.edit(**changes)
        self._after_edit(step)

    def swap_endings(self) -> None:
        self.run.swap_endings()
        self._after_edit(self.run.step)

    def set_rules(self, rules: str) -> None:
        self.edit(settings=self.run.now.settings.with_rules(rules))

    def feed(self, text: str, typed: bool) -> None:
        fed = parse_feed(text, self.run.script.symbols) if typed else [(text, False)]
        step = self.run.step
        try:
            for symbol, boundary in fed:
                self.run.feed(symbol, boundary)
        finally:
            self._after_edit(step)

    def _after_edit(self, step: int) -> None:
        if self.run.abandoned and (self.view.pinned_at or 0) > step:
            self.view.pinned_at = None
        self.view.phase = LAST_PHASE
        self.branches.collect(self.run)

    # Other runs.

    def reset(self) -> None:
        self.restart()

    def restart(self, why: str = "before Reset", **changes: Any) -> None:
        """A new model with today's settings and stream, but for `changes` to the recipe."""
        run = Run(replace(self.run.restarted(), **changes), self._budget)
        self._stop()
        self._replace_run(run, why)

    def set_preset(self, name: str) -> None:
        """Take a preset's values under today's switches. Another size needs a new model."""
        now, preset = self.run.now, Settings.preset(name)
        switches = {k: v for k, v in now.settings.to_dict().items() if k in (*SWITCHES, "draws")}
        if now.settings.rule_set != "literal":
            del switches["matching_threshold"]
        settings = preset.replace(**switches)
        if now.inputs:
            settings = with_columns_for(now.inputs, settings)
        if now.settings.differences(settings).keys().isdisjoint(SIZE):
            self.edit(settings=settings)
        elif now.inputs:
            self.restart("before the change of size", settings=settings)
        else:
            stream = now.stream.replace(**coding_for(settings.columns))
            self.restart(
                "before the change of size", settings=settings, stream=stream, **_DRAWN_SYMBOLS
            )

    def set_task(self, name: str) -> None:
        stream = self.run.now.stream
        chosen = task(name, width=stream.width, codes=stream.codes)
        self.restart("before the change of task", stream=chosen, **_DRAWN_SYMBOLS)

    def rebuild(self, values: Mapping[str, Any]) -> None:
        """`values` are the seed, and the settings and stream fields that need a new model."""
        now = self.run.now
        settings = now.settings.replace(**{k: values[k] for k in values if k in Settings.param})
        stream = now.stream.replace(**{k: values[k] for k in values if k in SymbolStream.param})
        recoded = {"alphabet": None} if settings.columns != now.settings.columns else {}
        changes = {"settings": settings, "stream": stream, "seed": values["seed"], **recoded}
        self.restart("before the new model", **changes)

    def open_first(self, address: Address) -> None:
        """There is no run to protect yet, so a cancelled or differing replay is shown as it is."""

        def opening() -> Iterator[float]:
            self.run.memory.copy()  # Compiles what Back needs, while the page says that it does.
            yield from self._opening(self.run, address, self.view)

        if address.cell is not None:
            self.view.selection = Selection(address.cell)
        self.work("Replaying the link", opening(), lambda: self._look_as(address))

    def open_address(self, address: Address, why: str = "before a lesson") -> None:
        run = Run(address.recipe, self._budget)
        view = View(selection=None if address.cell is None else Selection(address.cell))

        def arrived() -> None:
            self._replace_run(run, why)
            self.view, self.speed = view, address.speed
            self._look_as(address)

        self.work("Replaying", self._opening(run, address, view), arrived)

    @staticmethod
    def _opening(run: Run, address: Address, view: View) -> Iterator[float]:
        if address.pin is not None:
            yield from run.seeking(address.pin)
            view.pin, view.pinned_at = Pin.of(run), address.pin
        yield from run.opening()

    def _look_as(self, address: Address) -> None:
        if self._has_stepped:
            self.view.phase = PHASES.index(address.phase)
            self.view.by_phase = self.view.phase != LAST_PHASE

    def open(self, recipe: Recipe, then: Callable[[], object] = lambda: None) -> None:
        """The run on screen stays until the other has been replayed and checked.

        If the budget has no room for both, it goes to the branches sooner.
        """
        why = "before another was opened"

        def opening() -> Iterator[float]:
            run = Run(recipe, self._budget)
            yield from run.opening()
            self._replace_run(run, why)

        def shelve() -> None:
            self._replace_run(Run(Recipe(OPENING.settings, OPENING.stream), self._budget), why)

        self.work("Replaying", making_room(opening, shelve), then)

    def open_inputs(self, inputs: SDRs) -> None:
        """A new model with today's rules, and today's values too if they suit the inputs."""
        settings = settings_for(inputs, self.run.now.settings)
        self.open(recipe_for(inputs, settings, self.run.script.recipe.seed))

    def open_branch(self, label: str) -> None:
        if label in (recipes := self.branches.recipes):
            self.open(recipes[label], lambda: recipes.pop(label))

    def _replace_run(self, run: Run, why: str) -> None:
        old, view = self.run, self.view
        self.branches.shelve(old.recipe(digest=False), why)
        self.run, view.phase, view.pinned_at = run, LAST_PHASE, None
        if not old.now.settings.differences(run.now.settings).keys().isdisjoint(SIZE):
            view.selection = view.pin = None
        elif view.selection:
            view.selection = Selection(view.selection.cell)

    # Looking.

    def set_by_phase(self, on: bool) -> None:
        self.view.by_phase, self.view.phase = on, LAST_PHASE

    def select(self, cell: int, side: str | None = None, born: int | None = None) -> None:
        last = self.run.now.settings.n_cells - 1
        self.view.selection = Selection(whole_number("The cell", cell, 0, last), side, born)

    def toggle_pin(self) -> None:
        self.view.pin = None if self.view.pin else Pin.of(self.run)
        self.view.pinned_at = self.run.step if self.view.pin else None
