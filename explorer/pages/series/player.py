"""The series on screen, and all that a visitor can do to it. Everything here runs on the worker."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from explorer.kit.cells.inspection import Selection
from explorer.pages import links
from explorer.pages.branches import Branches
from explorer.pages.player import Player
from explorer.pages.series import address
from explorer.pages.series.address import Look
from explorer.shell.worker import Job, Worker
from explorer.views.tables import csv_pieces
from htm.fields import whole_number
from htm.memory import SIZE
from htm.pipeline import LIVE
from htm.runs import Budget
from htm.runs.series import GALLERY, SeriesRecipe, SeriesRun, Source
from htm.runs.series.output import Output
from htm.runs.series.recipe import SeriesEdit
from htm.runs.series.run import run_type
from htm.runs.series.stream_run import StreamRun

_FIRST_ROWS = 400  # A new series is read this far at once, so that there is something to see.
_EXPORT_BYTES_PER_ROW = 220


class SeriesPlayer(Player):
    """It has no `run` until `open_link` has begun, and other commands wait for that."""

    run: StreamRun

    def __init__(self, worker: Worker, budget: Budget, tell: Callable[[str], None]) -> None:
        super().__init__(worker, Look().speed)
        self._budget, self.tell = budget, tell
        self.look, self.branches = Look(), Branches(tell)
        self.selection: Selection | None = None
        self.has_run = False

    @property
    def playable(self) -> StreamRun:
        return self.run

    def address(self, digest: str | None) -> dict[str, str | None]:
        cell = self.selection.cell if self.selection else None
        return address.write(
            replace(self.run.recipe(digest=False), digest=digest),
            replace(self.look, cell=cell, speed=self.speed),
        )

    # Other runs.

    def open_link(self, fields: Mapping[str, str], report: Callable[[str], None]) -> None:
        complaints: list[str] = []
        recipe, look = address.read(fields, complaints.append)
        if complaints:
            report(links.summary(complaints))

        def arrived() -> None:
            self.look, self.speed = look, look.speed
            self.selection = None if look.cell is None else Selection(look.cell)

        if self.has_run:
            self.open(recipe, "before a lesson", arrived)
        else:  # There is no run to protect, so a cancelled or differing replay is shown as it is.
            self.run, self.has_run = run_type(recipe)(recipe, self._budget), True
            arrived()
            self.work("Reading the series", self.run.opening())

    def open(self, recipe: SeriesRecipe, why: str, then: Callable[[], object] = bool) -> None:
        """The run on screen stays until the other has been replayed and checked."""
        run = run_type(recipe)(recipe, self._budget)

        def arrived() -> None:
            old, self.run = self.run, run
            self.branches.shelve(old.recipe(digest=False), f"{old.series.name[:30]}, {why}")
            if old.series is not run.series or old.now.settings.n_cells != run.now.settings.n_cells:
                self.selection = None
            then()

        self.work("Reading the series", run.opening(), arrived)

    def open_series(self, data: Source | str) -> None:
        recipe = address.usual_recipe(Source.of(data))

        def arrived() -> None:
            self.look = replace(self.look, rival=None, score_from=0)

        first = replace(recipe, step=min(_FIRST_ROWS, len(recipe.series) // 2))
        self.open(first, "before another series", arrived)

    def correct(self, source: Source) -> None:
        """The same file read another way, under today's settings, up to the same row."""
        run, rows = self.run, len(source.series)
        if source.series.digest == run.series.digest:
            recipe = replace(run.recipe(digest=False), source=source)
        else:
            today = run.restarted()
            step = rows if run.finished else min(run.step, rows)
            recipe = replace(today.on(source), edits=today.edits, step=step)
        self._read_again(recipe, "before it was read another way")

    def open_branch(self, label: str) -> None:
        recipes = self.branches.recipes
        if label in recipes:
            self.open(recipes[label], "before a branch was opened", lambda: recipes.pop(label))

    def open_entry(self, name: str, side: int) -> None:
        def arrived() -> None:
            self.look = replace(self.look, readout="paper")
            self.tell(GALLERY[name].story)

        self.open(GALLERY[name].recipes()[side], "before the gallery's", arrived)

    def reset(self) -> None:
        self.open(self.run.restarted(), "before Reset")

    def set_preset(self, name: str) -> None:
        """Injections stay. Edits of the settings go, with the settings that they changed."""
        recipe, step = self.run.recipe(digest=False), self.run.step
        kept = (e for e in recipe.edits if e.inject and e.step <= step)
        edits = tuple(SeriesEdit(edit.step, inject=edit.inject) for edit in kept)
        changed = replace(address.with_preset(recipe, name), edits=edits, step=step)
        self._read_again(changed, "before the change of configuration")

    def _read_again(self, recipe: SeriesRecipe, why: str) -> None:
        self.open(recipe, why, self.play if self.playing else bool)

    # Editing.

    def set_pipeline(self, name: str, value: Any) -> None:
        """What cannot change between two rows is replayed from the first, up to the same row."""
        recipe = self.run.script.recipe
        if name in LIVE and not (recipe.detector and name == "threshold"):
            self.edit(pipeline={name: value})
        else:
            label = recipe.pipeline.param[name].label
            self._change(label, pipeline=recipe.pipeline.replace(**{name: value}))

    def set_memory(self, name: str, value: Any) -> None:
        settings = self.run.script.recipe.settings
        if name in SIZE:
            self._change(settings.param[name].label, settings=settings.replace(**{name: value}))
        else:
            self.edit(settings={name: value})

    def set_seed(self, seed: int) -> None:
        self._change("the seed", seed=seed)

    def set_detector(self, name: str) -> None:
        """The pipeline's own take over at this row. Any other scores the series from its start."""
        chosen = self.run.restarted().with_detector(name)
        if chosen.detector or self.run.script.recipe.detector:
            pipeline = chosen.pipeline
            self._change("the detector", pipeline=pipeline, detector=chosen.detector)
        else:
            self.edit(pipeline=chosen.pipeline)

    def _change(self, what: str, **changes: Any) -> None:
        recipe, step = self.run.recipe(digest=False), self.run.step
        edits = tuple(edit for edit in recipe.edits if edit.step <= step)
        if changes.get("detector"):  # It has one threshold, for all rows.
            edits = tuple(replace(edit, pipeline={}) for edit in edits)
        self._read_again(
            replace(recipe, edits=edits, end=step, **changes), f"before {what} changed"
        )

    def edit(self, **changes: Any) -> None:
        self.run.edit(**changes)
        self.branches.collect(self.run)

    def inject(self, kind: str) -> None:
        if not isinstance(self.run, SeriesRun):
            raise ValueError("Injections change numbers, and this series has words.")
        self.run.inject(kind)
        self.branches.collect(self.run)
        if not self.playing:
            self.run.advance()

    def export(self, hand_over: Callable[[bytes], object]) -> None:
        """Every row, as the command writes it. The run on screen stays where it is."""
        output = Output.of(self.run.recipe(digest=False), self.look.future)
        pieces: list[bytes] = []

        def shares() -> Job:
            done = 0
            for rows, piece in csv_pieces(output.chunks(), output.is_ascii):
                pieces.append(piece)
                done += rows
                yield done / len(output)

        self._budget.require_room(_EXPORT_BYTES_PER_ROW * len(output))
        self.work("Working out every row", shares(), lambda: hand_over(b"".join(pieces)))

    # Moving.

    def play(self) -> None:
        if self.run.finished:
            raise ValueError("The series has ended. Go back, or press Reset.")
        super().play()

    def tick(self, steps: int) -> None:
        self.run.advance(steps)
        if self.run.finished:
            self.pause()

    def finish(self) -> None:
        self.work("Reading to the end", self.run.seeking(len(self.run)))

    def next_alarm(self) -> None:
        def job() -> Job:
            run = self.run
            while not run.advance_until_alarm(run.stride + 1):
                if run.finished:
                    self.tell("The series has ended, with no further alarm.")
                    return
                yield 0.0

        self.look = replace(self.look, view="why")
        self.start(job())

    def show_alarm(self, row: int) -> None:
        self.look = replace(self.look, view="why")
        self.seek(whole_number("The row", row, 0, len(self.run) - 1) + 1)

    # Looking.

    def set_option(self, name: str, value: Any) -> None:
        same_rival = name == "rival" and value == self.look.rival
        self.look = (
            replace(self.look, rival=None) if same_rival else self.look.with_option(name, value)
        )

    def select(self, cell: int, side: str | None = None, born: int | None = None) -> None:
        last = self.run.now.settings.n_cells - 1
        self.selection = Selection(whole_number("The cell", cell, 0, last), side, born)
