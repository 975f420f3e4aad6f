"""A memory on a stream, which can be edited as it runs and taken back to any step."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from htm.drawn import Drawn
from htm.fields import brief, whole_number
from htm.memory import Change, Record, Settings, Snapshot, TemporalMemory
from htm.runs.budget import Budget
from htm.runs.history import History
from htm.runs.moment import Moment
from htm.runs.recipe import MAX_RUN_STEPS, Edit, Recipe
from htm.runs.script import Script, Stretch
from htm.streams import SymbolStream
from htm.streams.codes import Array
from htm.wording import counted, summed_up

if TYPE_CHECKING:
    import pandas as pd

SLICE_SECONDS = 0.015
_MAX_SLICE_COLUMNS = 2**18
_CHECKPOINT_SECONDS = 0.08  # The work between checkpoints, and so the most that a seek repeats.

# What `advance_until` can wait for, and the tally that shows it.
EVENTS = {"burst": "bursting_columns", "wrong": "wrong_columns", "threshold": "on_threshold"}

Progress = Iterator[float]  # A long job: each item is the share done. Drop it to cancel.


class Run(Drawn):
    """A recipe, played. `memory` is for reading: change it only through `edit` and `feed`.

    >>> from htm.streams import task
    >>> run = Run(Recipe(Settings.preset("classroom"), task("context", 256)))
    >>> run.advance(403)
    >>> run.symbol, run.expected()
    ('C', [('D', 1.0)])
    >>> run.seek(3)
    >>> run.symbol, run.expected()
    ('C', [])
    """

    _drawing = "runs:run"
    __repr__ = summed_up

    def __init__(self, recipe: Recipe, budget: Budget | None = None) -> None:
        """A run at its first step. `Run.open` goes on to the recipe's own step."""
        self.script = Script(recipe)
        self.first = recipe.first  # 0, unless the recipe starts from a model made elsewhere.
        self.history = History(first=self.first)
        self.checkpoints: dict[int, Snapshot] = {}
        self.abandoned: list[Recipe] = []  # Futures that an edit in the past branched off from.
        self.budget = budget or Budget()
        self.stride = 1  # The steps that fit in a slice, going by the latest one.
        self._end = recipe.end
        self._unsaved_seconds = self._snapshot_seconds = 0.0
        self._moment: Moment | None = None
        if recipe.start:
            self.budget.require_room(recipe.start.run_bytes)
        self._restore(self.first)
        self.budget.holders.add(self)

    @classmethod
    def open(cls, recipe: Recipe, budget: Budget | None = None) -> Self:
        """Replay a recipe, and check that it gives the synapses that it promises."""
        run = cls(recipe, budget)
        for _ in run.opening():
            pass
        return run

    def opening(self) -> Progress:
        recipe = self.script.recipe
        for target in (recipe.end, recipe.step):
            yield from self.seeking(target)
        if recipe.digest not in (None, digest := self.memory.digest()):
            raise ValueError(
                f"Replaying this recipe to step {recipe.step:,} gives other synapses than were "
                f"saved (digest {digest}, not {brief(recipe.digest)})."
            )

    # Where the run is.

    @property
    def step(self) -> int:
        return self.memory.n_steps

    @property
    def end(self) -> int:
        """The furthest step reached."""
        return max(self._end, len(self.history))

    @property
    def now(self) -> Stretch:
        """The settings, stream and learning flag that the next step will use."""
        return self.script.at(self.step)

    @property
    def symbol(self) -> str | None:
        """The latest input. That of a start is recognised by its active columns."""
        if self.step > self.first:
            return self.script.label(self.history.rows["symbol"][self.step - self.first - 1])
        if not self.step:
            return None
        found = self.script.codebook.matching(self.memory.active_columns, self.now.n_symbols)
        return self.script.label(found)

    @property
    def essential_bytes(self) -> int:
        start = self.script.recipe.start
        return self.memory.nbytes + self.history.rows.nbytes + (start.nbytes if start else 0)

    @property
    def explained(self) -> bool:
        """Whether `moment` is at hand, with no step to take again."""
        return self._moment is not None or self.step == self.first

    @property
    def window(self) -> int:
        """The number of steps that the curves average over."""
        return self.history.window(self.now.stream.round_length)

    def facts(self) -> list[str]:
        step = f"step {self.step:,}" + f" of {self.end:,}" * (self.step < self.end)
        segments = counted(self.memory.n_segments, "segment")
        return [
            step,
            *self.now.settings.facts(),
            segments,
            *["learning off"] * (not self.now.learn),
        ]

    def table(self) -> "pd.DataFrame":
        """A row for every step, with the running means that the curves draw."""
        return self.history.table(self.script.symbols, self.window)

    def recipe(self, digest: bool = True) -> Recipe:
        found = self.memory.digest() if digest else None
        return replace(self.script.recipe, step=self.step, end=self.end, digest=found)

    def scores(self, memory: TemporalMemory | None = None) -> Array:
        """How well each symbol is predicted, by this run's memory or another: see `Codebook`."""
        book = self.script.codebook
        record = (memory or self.memory).run([], probes=book.probes(self.now.n_symbols))
        return book.scores(record.overlaps[0])

    def expected(self) -> list[tuple[str, float]]:
        """Symbols by the share of their columns that hold a predictive cell, highest first."""
        scores, width = self.scores(), self.script.codes.shape[1]
        ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        return [(self.script.symbols[i], float(scores[i] / width)) for i in ranked]

    def moment(self) -> Moment | None:
        """What the latest step did. Unless it was noted on the way, that step is taken again."""
        if self._moment is None and self.step > self.first:
            self.seek(self.step - 1, explain=False)
            self._explained_step()
        return self._moment

    # Moving.

    def slice(self, most: int, **options: Any) -> Record:
        """Take up to `most` steps in one compiled call. `options` go to `TemporalMemory.run`."""
        if self.step >= len(self.history):
            self.budget.require_room()
        start, stretch, book = self.step, self.now, self.script.codebook
        most = min(most, max(1, _MAX_SLICE_COLUMNS // max(book.rows.shape[1], stretch.n_symbols)))
        began = time.thread_time()
        elements, batch = self.script.inputs(start, most)
        self._moment = None
        probes = book.probes(stretch.n_symbols)
        record = self.memory.run(batch, stretch.learn, probes=probes, **options)
        if not book.even:
            record = replace(record, overlaps=book.scores(record.overlaps))
        self.history.write(start, elements, record)
        self._follow_script()
        self._pace(record.tallies.size, time.thread_time() - began)
        return record

    def advance(self, n: int = 1, explain: bool = True) -> None:
        """Take n steps. With `explain`, note what the last one does, for `moment`."""
        self.seek(self.step + whole_number("The number of steps", n, 0, MAX_RUN_STEPS), explain)

    def seek(self, step: int, explain: bool = True) -> None:
        """Go to exactly the state after `step` steps, earlier or later."""
        for _ in self.seeking(step, explain):
            pass

    def seeking(self, step: int, explain: bool = True) -> Progress:
        """`seek`, one slice at a time."""
        if whole_number("The step", step, 0, MAX_RUN_STEPS) == self.step:
            return
        if step < self.first:
            raise ValueError(
                f"This run starts from a model that had taken {self.first:,} steps elsewhere. "
                "Those were not recorded, so it goes no further back."
            )
        plain_until = max(self.first, step - explain)
        nearest = max([self.first, *(known for known in self.checkpoints if known <= plain_until)])
        if self.step > plain_until or nearest > self.step + 4 * self.stride:
            self._restore(nearest)
        start = self.step
        while self.step < plain_until:
            self.slice(min(self.stride, plain_until - self.step))
            yield (self.step - start) / (step - start)
        if self.step < step:
            self._explained_step()

    def advance_until(self, event: str, most: int) -> bool:
        """Take up to `most` steps. True if one of `EVENTS` ended that, or came at the last."""
        if event not in EVENTS:
            raise ValueError(f"No event is called {brief(event)}. Try: {', '.join(EVENTS)}.")
        last = self.step + whole_number("The number of steps", most, 0, MAX_RUN_STEPS)
        while left := last - self.step:
            plain = min(self.stride, left - 1)
            record = self.slice(plain, until=event) if plain else self._explained_step()
            if record.tallies[EVENTS[event]][-1]:
                return True
        return False

    def _explained_step(self) -> Record:
        stretch = self.now
        _, batch = self.script.inputs(self.step, 1)
        boundary = bool(batch.resets[0])
        active, predictive = self.memory.active_cells, self.memory.predictive_cells
        before = (active[:0], predictive[:0]) if boundary else (active, predictive)
        record = self.slice(1, watch="all")
        columns, changes = np.unique(batch.columns), record.changes
        self._moment = Moment(stretch.settings, stretch.learn, boundary, columns, *before, changes)
        return record

    def release(self) -> None:
        """Go back to the first step, and free all that a replay can make again."""
        self._end, self.history, self.checkpoints = self.end, History(first=self.first), {}
        self._restore(self.first)

    def _restore(self, step: int) -> None:
        self._settings, seed = self.script.at(step).settings, self.script.recipe.seed
        self._moment = None
        self._unsaved_seconds = 0.0
        start = self.script.recipe.start
        snapshot = self.checkpoints[step] if step > self.first else start and start.snapshot
        self.memory = (
            TemporalMemory.from_snapshot(snapshot, self._settings, seed, _trusted=True)
            if snapshot
            else TemporalMemory(self._settings, seed)
        )

    def _follow_script(self) -> None:
        if self.now.settings is not self._settings:
            self.memory.settings = self._settings = self.now.settings

    def _pace(self, steps: int, seconds: float) -> None:
        """Size the next slice, and take a checkpoint if one is due. Neither affects results."""
        if steps >= self.stride or seconds > SLICE_SECONDS:
            self.stride = max(1, min(4 * steps, int(steps * SLICE_SECONDS / max(seconds, 1e-6))))
        self._unsaved_seconds += seconds
        if self._unsaved_seconds < max(_CHECKPOINT_SECONDS, 6 * self._snapshot_seconds):
            return
        self._unsaved_seconds = 0.0
        size = 4 * self.memory.n_synapses + 21 * self.memory.n_segments
        if self.budget.has_room(size):
            began = time.thread_time()
            self.checkpoints[self.step] = self.memory.snapshot()
            self._snapshot_seconds = time.thread_time() - began

    # Editing.

    def edit(
        self,
        settings: Settings | Mapping[str, Any] | None = None,
        stream: SymbolStream | Mapping[str, Any] | None = None,
        learn: bool | None = None,
    ) -> None:
        """Change things from this step on. In the past, that moves the future to `abandoned`."""
        now = self.now
        if not isinstance(settings, Settings):
            settings = now.settings.replace(**settings or {})
        if not isinstance(stream, SymbolStream):
            stream = now.stream.replace(**stream or {})
        learn = now.learn if learn is None else learn
        if (settings, stream, learn) == (now.settings, now.stream, now.learn):
            return
        # Stored as a difference from the step before, so that dragging a slider logs one edit.
        recipe = self.script.recipe
        before = (
            self.script.at(self.step - 1)
            if self.step > self.first
            else Stretch(self.first, recipe.settings, recipe.stream)
        )
        self._log(
            settings=before.settings.differences(settings),
            stream=before.stream.differences(stream),
            learn=None if learn == before.learn else learn,
        )

    def feed(self, symbol: str, boundary: bool = False) -> None:
        """Show this symbol now, in one step. The stream then goes on where it was."""
        self.budget.require_room()
        self._log(feed=symbol, boundary=boundary)
        self.advance()

    def _log(self, **changes: Any) -> None:
        step = self.step
        recipe = self.script.recipe.cut_at(step)
        earlier = [edit for edit in recipe.edits if edit.step < step]
        edit = replace(next(iter(recipe.edits[len(earlier) :]), Edit(step)), **changes)
        edits = (*earlier, *([] if edit.is_empty else [edit]))
        script = Script(replace(recipe, edits=edits), self.script)  # May refuse: nothing is lost.
        if step < self.end:
            self.abandoned.append(
                replace(self.script.recipe, step=self.end, end=self.end, digest=None)
            )
        self.script, self._end = script, step
        self.history.cut_at(step)
        self.checkpoints = {at: kept for at, kept in self.checkpoints.items() if at <= step}
        self._follow_script()

    # Other runs from this one.

    def fork(self) -> Self:
        """An independent run at the same step, on the same budget."""
        self.budget.require_room(self.essential_bytes)
        other = type(self)(self.recipe(digest=False), self.budget)
        other.history = History(self.history.rows, self.first)
        other.checkpoints = dict(self.checkpoints)
        other.memory, other._settings = self.memory.copy(), self._settings
        other._moment, other.stride = self._moment, self.stride
        return other

    def restarted(self) -> Recipe:
        """The recipe for forgetting everything, and starting again with today's settings."""
        now, recipe = self.now, self.script.recipe
        edits = () if now.learn else (Edit(0, learn=False),)
        return Recipe(now.settings, now.stream, recipe.seed, edits, alphabet=recipe.alphabet)

    def replica(self) -> Self:
        """A run at the first step, for going over known steps while this one stays where it is."""
        self.budget.require_room(self.memory.nbytes)
        other = type(self)(self.recipe(digest=False), self.budget)
        # Known steps need no new rows, so the history can be shared, unwritten.
        other.history, other.checkpoints = self.history, dict(self.checkpoints)
        return other

    def following(self, cell: int, born: int, life: list[Change]) -> Progress:
        """Replay one segment's life up to this step, adding each change to it to `life`."""
        last, start, replay = self.step, max(born, self.first), self.replica()
        if born < self.first:  # Its earlier life is unknown, so it begins with what it had then.
            had = [each for each in replay.memory.segments(cell) if each.born == born]
            life += [Change(self.first, cell, born, "given", None, each.synapses) for each in had]
        for _ in replay.seeking(start, explain=False):
            yield 0.0
        while replay.step < last and not (life and life[-1].after is None):
            changes = replay.slice(min(replay.stride, last - replay.step), watch=cell).changes
            life += [change for change in changes.of(cell) if change.born == born]
            yield (replay.step - start) / (last - start)
