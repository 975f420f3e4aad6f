"""The visitor's comparison, and everything that can be done to it. It lives on the worker."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from explorer.pages.compare.link import LAYER_OF, Focus
from explorer.pages.player import Player
from explorer.shell.worker import Worker
from htm.memory import Settings
from htm.runs import Budget, Recipe, Run, SDRs, recipe_for
from htm.runs.budget import making_room
from htm.runs.comparison import LEVEL_LABELS, SEARCH_STEPS, Comparison, Difference, Plan, sides
from htm.runs.comparison.pair import branch
from htm.runs.own_inputs import settings_for, with_columns_for
from htm.streams import coding_for

_ROOMY_COLUMNS = 256
_WHOLE_TASK = {"sequences", "grammar"}  # Only choosing a task sets both.


class ComparisonPlayer(Player):
    def __init__(self, worker: Worker, budget: Budget) -> None:
        super().__init__(worker)
        self._budget = budget
        self.focus = Focus()
        self.findings: dict[str, Difference] = {}
        self.in_vain: tuple[str, int] | None = None  # A level, and how far it was searched.
        self._opening = False
        self.do(self._fork_default)

    @property
    def playable(self) -> Comparison:
        return self.comparison

    @property
    def finding(self) -> Difference | None:
        """The first difference that was asked for, while its step is on screen."""
        found = self.findings.get(self.focus.find or "")
        return found if found and found.step == self.comparison.step else None

    def address(self) -> dict[str, str | None]:
        """What is on screen, as the fields of a link."""
        focus = self.focus if self.finding else replace(self.focus, find=None)
        return {**focus.fields(), **self._plan_fields, "cmp.step": str(self.comparison.step)}

    # Opening.

    def open(self, plan: Plan, focus: Focus) -> None:
        """Until the fork is reached the old comparison stays, so a failure loses nothing.

        Only where the budget has no room for both does it go sooner.
        """

        def forking() -> Iterator[float]:
            origin = Run(plan.base, self._budget)
            yield from origin.opening()
            self._fork(plan, origin, focus)

        def opening() -> Iterator[float]:
            self._opening = True
            try:
                yield from making_room(forking, self._fork_default)
            finally:
                self._opening = False
            # A link's step wins over its level, if the two do not agree.
            if focus.find and plan.step > self.comparison.start:
                yield from self._searching(focus.find, plan.step - self.comparison.start)
                self.in_vain = None
                yield from self.comparison.seeking(plan.step)
            elif focus.find:
                yield from self._searching(focus.find, SEARCH_STEPS)
            else:
                yield from self.comparison.seeking(plan.step)

        self.work("Replaying the comparison", opening())

    def open_inputs(self, inputs: SDRs) -> None:
        """From step 0, on these inputs. Each side keeps its rules, and its values if they suit."""
        plan, shared = self.plan, self._origin.now.settings
        base = recipe_for(inputs, settings_for(inputs, shared), plan.base.seed)
        kept = (
            plan.values
            if base.settings == shared
            else lambda side: sides.rules_in(plan.values(side))
        )
        a, b = (kept(side) | self._own_resets(side) for side in "ab")
        self._replay_from_start(base, a, b)

    def _own_resets(self, side: str) -> dict[str, bool]:
        """A file's boundaries hold, unless the sides are being compared in just that."""
        resets = {each: self.plan.values(each)[sides.RESETS] for each in "ab"}
        return {sides.RESETS: resets[side] or not any(resets.values())}

    def fork_from(self, run_on_screen: Callable[[], Run]) -> None:
        """A keeps the run's rules, and B takes the other camp's, or drops A's Python rule."""
        self._stop()
        origin = branch(run_on_screen())
        settings = origin.now.settings
        other = settings.with_rules("paper" if settings.rule_set == "nupic" else "nupic")
        changes = {sides.USE_RULE: False} if origin.now.uses_rule else sides.changeable(other)
        self._fork(Plan(origin.recipe(), b=changes), origin, Focus())
        if "predictions" in self.comparison.log.first:  # The other rules differ at once.
            self.find("predictions")

    def _fork_default(self) -> None:
        self._fork(Plan.default(), Run(Plan.default().base, self._budget), Focus())

    def _fork(self, plan: Plan, origin: Run, focus: Focus) -> None:
        self.comparison = Comparison.forked(origin, plan.a, plan.b)
        self.plan, self._origin, self.focus = plan, origin, focus
        self._plan_fields = plan.to_fields()
        self.findings, self.in_vain = {}, None

    # Changing. Both sides are replayed from the fork.

    def change(self, side: str, values: sides.Values) -> None:
        changes: Any = {side: {**self.plan.values(side), **values}}
        self._replay(replace(self.plan, **changes), self._origin)

    def set_rules(self, side: str, rules: str) -> None:
        self.change(side, sides.changeable(self.plan.settings(side).with_rules(rules)))

    def restart(self, stream: sides.Values, seed: int | None = None) -> None:
        """From step 0, with these fields of the stream changed."""
        now, plan = self._origin.now, self.plan
        seed = plan.base.seed if seed is None else seed
        # A scenario of the gallery has just the columns for its own symbols.
        inputs = None if stream.keys() >= _WHOLE_TASK else plan.base.inputs
        columns = max(now.settings.columns, _ROOMY_COLUMNS if stream and not inputs else 0)
        settings, shown = now.settings.replace(columns=columns), now.stream.replace(**stream)
        base = Recipe(settings, shown, seed, alphabet=plan.base.alphabet, inputs=inputs)
        a, b = (plan.values(side) | sides.resets_in(stream) for side in "ab")
        self._replay_from_start(base, a, b)

    def set_model(self, preset: str) -> None:
        """From step 0, at the preset's size and values. Each side keeps its rules."""
        settings, plan = Settings.preset(preset), self.plan
        now = self._origin.now
        if now.inputs:
            settings = with_columns_for(now.inputs, settings)
        stream = now.stream if now.inputs else now.stream.replace(**coding_for(settings.columns))
        base = Recipe(settings, stream, plan.base.seed, inputs=now.inputs)
        a, b = (sides.rules_in(plan.values(side)) for side in "ab")
        self._replay_from_start(base, a, b)

    def _replay_from_start(self, base: Recipe, a: sides.Values, b: sides.Values) -> None:
        base = replace(base, learning_rule=self.plan.base.learning_rule)
        self._replay(Plan(base, a, b), Run(base, self._budget))

    def _replay(self, plan: Plan, origin: Run) -> None:
        """Return to the same place: the same kind of first difference, or else as many steps on."""
        steps = self.comparison.step - self.comparison.start
        searching = self.working and self._target is None
        sought = self.focus.find if self.finding or self.in_vain or searching else None
        cell = self.focus.cell if origin is self._origin else None
        self._fork(plan, origin, replace(self.focus, find=sought, case=None, cell=cell))
        if sought:
            self.find(sought)
        else:
            self.seek(self.comparison.start + steps)

    # Moving.

    def halt(self) -> None:
        """Stop playing. Unlike `pause`, this waits for a replay or a search to end."""
        if self.playing:
            self.pause()

    def reset(self) -> None:
        self.seek(0)

    def seek(self, step: int) -> None:
        self.in_vain = None
        super().seek(max(step, self.comparison.start))

    def tick(self, steps: int) -> None:
        self.in_vain = None
        super().tick(steps)

    def find(self, level: str) -> None:
        """Asked again after finding nothing, it searches as far again."""
        comparison = self.comparison
        again = self.in_vain is not None and self.in_vain[0] == level
        steps = comparison.end - comparison.start
        self.focus = replace(self.focus, layer=LAYER_OF[level], find=level, cell=None)
        self.work(
            f"Looking for the first difference in {LEVEL_LABELS[level]}",
            self._searching(level, steps + SEARCH_STEPS if again else max(steps, SEARCH_STEPS)),
        )

    def _searching(self, level: str, steps: int) -> Iterator[float]:
        self.in_vain = None
        if not self.comparison.disagreements():
            self.in_vain = level, self.comparison.step
        elif found := (yield from self.comparison.searching(level, steps)):
            self.findings[level] = found
        else:
            self.in_vain = level, self.comparison.step

    def _interrupts(self, command: Callable[..., object]) -> bool:
        """A change need not wait for a search that it makes pointless."""
        if command in (
            self.change,
            self.set_rules,
            self.restart,
            self.set_model,
            self.open_inputs,
            self.find,
        ):
            return not self._opening
        return command in (self.open, self.fork_from) or super()._interrupts(command)

    # Looking.

    def show_layer(self, layer: str) -> None:
        self.focus = replace(self.focus, layer=layer)

    def choose(self, cell: int | None) -> None:
        if cell is None or 0 <= cell < self.plan.base.settings.n_cells:  # The model may be new.
            self.focus = replace(self.focus, cell=cell, segment=0)

    def choose_column(self, column: int) -> None:
        self.choose(column * self.plan.base.settings.cells_per_column)

    def turn(self, by: int) -> None:
        if self.focus.cell is not None:
            count = len(self.comparison.births(self.focus.cell))
            self.focus = replace(self.focus, segment=(self.focus.segment + by) % max(count, 1))
