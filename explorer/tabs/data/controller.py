"""The series on screen, and all that a visitor can do to it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from explorer.kit import table_form
from explorer.kit.actions import action, measure
from explorer.kit.activity import Progress, offloaded
from explorer.kit.cells.inspection import Selection
from explorer.kit.cells.player import CellPlayer
from explorer.kit.controller import Frame
from explorer.kit.controls import Controls
from explorer.kit.csv_export import csv_pieces
from explorer.kit.files import File, MissingFileError
from explorer.kit.jobs import Command, Job, LongCall
from explorer.kit.links import Declared, LinkReader
from explorer.kit.spec import TabSpec
from explorer.kit.values import parameters_of, parse_number, parse_option
from explorer.kit.workspace import Workspace
from explorer.tabs.data import charts, recipes, uploads
from explorer.tabs.data.controls import controls
from explorer.tabs.data.frame import frame
from explorer.tabs.data.state import RunFields, View
from htm.charts import Chart, Figure
from htm.errors import InputError
from htm.memory import SIZE, Settings
from htm.pipeline import LIVE, METHODS, PipelineSettings
from htm.runs.series import GALLERY, INJECTIONS, SeriesRecipe, SeriesRun, Source, formats
from htm.runs.series.output import Output
from htm.runs.series.run import run_type
from htm.runs.series.stream_run import StreamRun
from htm.streams import AmbiguousTable

_PIPELINE, _MEMORY = parameters_of(PipelineSettings), parameters_of(Settings)
_OPENING_VIEW = {"view": "inside", "span": 40, "rival": "no_memory", "speed": 5.0}
_EXPORT_BYTES_PER_ROW = 220


class DataStreams(CellPlayer[StreamRun]):
    """Runs a data set, or a visitor's own table, through the pipeline."""

    State = View
    VIEW_ONLY = tuple(name for name in parameters_of(View) if name != "pasted")
    UNLINKED = ("pasted",)

    def __init__(self, workspace: Workspace, spec: TabSpec) -> None:
        super().__init__(workspace, spec)
        self.unread: uploads.Unread | None = None
        self._origins: dict[str, dict[str, str]] = {}  # A link's fields, by the source's digest.

    # What is shown.

    def frame(self) -> Frame:
        inspector = self.inspection() if self.state.view == "inside" else None
        return frame(self.run, self.state, inspector) | {"life": self.life and self.life.text}

    def report(self) -> Frame:
        return {"overview": charts.overview(self.run).to_dict(), "linked": not self.link_caveat()}

    def figures(self) -> Mapping[str, Chart | Figure]:
        if not self.run.step:
            return super().figures()
        whole = charts.rows_chart(self.run, self.state, self.run.step)
        return {"All rows so far": Figure([whole], charts.title(self.run)), **super().figures()}

    def controls(self) -> Controls:
        return controls(self)

    def link_caveat(self) -> str:
        if formats.is_portable(self.run.script.recipe):
            return ""
        return " Your table is not in it. Whoever opens it will be asked for the file."

    # Links.

    def run_link(self, recipe: object) -> dict[str, str]:
        assert isinstance(recipe, SeriesRecipe)
        return {"run": formats.to_link(recipe), **self._origins.get(recipe.source.digest, {})}

    def link(self) -> dict[str, str]:
        return super().link() | ({"cell": str(self.selection.cell)} if self.selection else {})

    def open(self, link: LinkReader) -> None:
        fields = dict(link.unread)
        origin = {name: link.unread.pop(name) for name in fields if name in ("file", "read_as")}
        try:
            recipe = recipes.from_link(link)
        except recipes.ForgottenTableError:
            link.unread.clear()
            self._recover(fields)
            return
        if origin:
            self._origins[recipe.source.digest] = origin
        defaults = {} if fields.keys() & {"run", "set"} else _OPENING_VIEW
        view = link.read({name: View.param[name] for name in self.VIEW_ONLY}, defaults)
        last = recipe.settings.n_cells - 1
        cell = link.take("cell", None, partial(parse_number, low=0, high=last, whole=True))

        def show() -> None:
            self.state.param.update(view)
            self.selection = None if cell is None else Selection(int(cell))

        if not self.ready:
            show()
        self._open(recipe, then=show)

    def _recover(self, fields: dict[str, str]) -> None:
        """Read the link's file again, since the process has been restarted or has let it go."""
        if "file" not in fields:
            raise MissingFileError("your table")
        file = File.find(fields["file"])
        if not self.ready:
            self.open(LinkReader({}))

        def work() -> Iterator[Progress]:
            yield from uploads.reading_again(self.workspace.jobs, file, fields.get("read_as", "{}"))
            try:
                recipes.from_link(LinkReader(fields))
            except recipes.ForgottenTableError:
                raise InputError(f"{file.name} no longer gives the link's series.") from None

        self.activity.work("Reading", work(), lambda: self._open_found(fields))

    def _open_found(self, fields: dict[str, str]) -> None:
        link = LinkReader(fields, self.spec.prefix)
        self.open(link)
        self.workspace.complain(link.complaints)

    # Other runs.

    def describe(self, steps: int, why: str) -> str:
        return f"{self.run.series.name[:30]}, {steps:,} rows, {why}"

    def _open(self, recipe: SeriesRecipe, why: str = "", then: Command = lambda: None) -> None:
        def arrive() -> None:
            self.unread = None
            then()

        run = run_type(recipe)(recipe, self.workspace.budget)
        self.replace_run(run, why, arrive, label="Reading the series")

    def _open_anew(self, source: Source) -> None:
        def arrive() -> None:
            self.state.param.update(rival=None, score_from=0, span=400)
            self.selection = None

        self._open(recipes.under_way(source), "before another series", arrive)

    def _replay(self, recipe: SeriesRecipe, why: str) -> None:
        self._open(recipe, why, self.play if self.activity.playing else lambda: None)

    @action(undo="opening a run", scripted=False)
    def open_recipe(self, recipe: SeriesRecipe, readout: str = "") -> None:
        shown = {"readout": readout} if readout else {}
        self._open(recipe, "before another was opened", lambda: self.state.param.update(shown))

    @action(undo="opening a run", scripted=False)
    def open_entry(self, name: str, side: int) -> None:
        """The paper's side (0) or the code's (1) of an entry in the gallery."""
        entry = GALLERY[parse_option(name, GALLERY, "The entry")]
        self.open_recipe(entry.recipes()[bool(side)], "paper")
        self.submit(partial(self.tell, entry.story))

    @action(undo="another series", control="series", scripted=False)
    def open_set(self, name: str) -> None:
        def work() -> Iterator[Progress]:
            fetch = LongCall(lambda _: Source.of(name), "Fetching")
            self._open_anew((yield from offloaded(self.workspace.jobs, fetch)))

        self.activity.work("Fetching", work())

    def reset(self) -> None:
        self._open(self.run.restarted(), "before Reset")

    # A visitor's own files.

    @action(undo="opening a file", scripted=False)
    def open_file(self, file: File) -> None:
        if uploads.is_experiment(file):
            self.activity.work("Reading", self._reading_experiment(file))
        else:
            self.activity.work("Reading", self._reading_table(file, [{}], correction=False))

    @action(undo="opening a file", control="open", scripted=False)
    def open_pasted(self) -> None:
        if "open" not in self.workspace.hiding.withheld:
            self.open_file(
                self.keep_file("Pasted table", self.state.pasted.encode(errors="replace"))
            )

    @action(undo="how the table is read", scripted=False)
    def read_as(self, option: str, answer: str, ticked: bool = True) -> None:
        """Answer the reader's question, or correct what it understood."""
        unread, reading = self.unread, self.run.script.recipe.source.reading
        if unread:
            file, options = unread.file, unread.options
        elif reading:
            file, options = self.keep_file(reading.name, reading.file()), reading.options
        else:
            raise InputError("That choice belongs to another table.")
        options = table_form.corrected(options, option, answer, ticked)
        attempts = [options, table_form.fallback(options, option)]
        correction = unread.correction if unread else True
        self.activity.work("Reading", self._reading_table(file, attempts, correction))

    def _reading_experiment(self, file: File) -> Iterator[Progress]:
        recipe = yield from uploads.reading_experiment(self.workspace.jobs, file)
        if recipe.source.dataset is None:
            self._origins[recipe.source.digest] = uploads.link_fields(file, {})
        self.open_recipe(recipe)

    def _reading_table(
        self, file: File, attempts: Sequence[table_form.Options], correction: bool
    ) -> Iterator[Progress]:
        options, *others = attempts
        try:
            source = yield from uploads.reading_table(self.workspace.jobs, file, options)
        except AmbiguousTable as question:
            self.unread = uploads.Unread(file, options, question, correction)
        except InputError as error:
            if others and others[0] != options:
                yield from self._reading_table(file, others, correction)
                return
            if not correction:  # A correction that fails leaves the form as it was.
                self.unread = uploads.Unread(file, options, error, correction)
            raise InputError(f"Cannot read {file.name}: {error}") from None
        else:
            self._origins[source.digest] = uploads.link_fields(file, options)
            (self._correct if correction else self._open_anew)(source)

    def _correct(self, source: Source) -> None:
        """The same file read another way, under today's settings, up to the same row."""
        run, rows = self.run, len(source.series)
        if source.series.digest == run.series.digest:
            recipe = replace(run.recipe(digest=False), source=source)
        else:
            today, step = run.restarted(), rows if run.finished else min(run.step, rows)
            recipe = replace(today.on(source), edits=today.edits, step=step)
        self._replay(recipe, "before it was read another way")

    # Settings.

    def parameters(self) -> Declared:
        return {**_MEMORY, **_PIPELINE, **parameters_of(RunFields), **super().parameters()}

    def get(self, name: str) -> object:
        if name in View.param:
            return super().get(name)
        now, recipe = self.run.now, self.run.script.recipe
        own = {
            "preset": now.pipeline.encoding,
            "learning": now.learn,
            "seed": recipe.seed,
            "detector": recipe.detector or now.pipeline.detector,
        }
        return (
            own[name]
            if name in own
            else getattr(now.pipeline if name in _PIPELINE else now.settings, name)
        )

    def put(self, name: str, value: object) -> None:
        """What cannot change between two rows is replayed from the first, up to the same row."""
        run, change = self.run, {name: value}
        if name in View.param:
            super().put(name, value)
        elif name == "learning":
            run.edit(learn=bool(value))
        elif name in _MEMORY and name not in SIZE:
            run.edit(settings=change)
        elif name in LIVE and not self._needs_replay(name, value):
            run.edit(pipeline=change)
        else:
            recipe = recipes.changed(run.recipe(digest=False), name, value)
            self._replay(recipe, f"before {self.parameters()[name].label} changed")
        self.collect_branches()

    def _needs_replay(self, name: str, value: object) -> bool:
        """A detector outside the pipeline scores the series from its start, at one threshold."""
        recipe = self.run.script.recipe
        if name == "detector" and recipe.with_detector(str(value)).detector:
            return True
        return name in ("detector", "threshold") and recipe.detector is not None

    @action(undo="an injection")
    def inject(self, kind: str) -> None:
        self._numbers().inject(kind)
        self.collect_branches()
        if not self.activity.playing:
            self.run.advance()

    def _numbers(self) -> SeriesRun:
        if not isinstance(self.run, SeriesRun):
            raise InputError("That is for a series of numbers, and this one has words.")
        return self.run

    # Moving.

    def play(self) -> None:
        if self.run.finished:
            raise InputError("The series has ended. Go back, or press Reset.")
        super().play()

    def advance(self, steps: int) -> None:
        super().advance(steps)
        if self.run.finished:
            self.activity.stop()

    @action(scripted=False)
    def finish(self) -> None:
        self.activity.work("Reading to the end", self.run.seeking(len(self.run)))

    @action(scripted=False)
    def next_alarm(self) -> None:
        def job() -> Job:
            while not self.run.advance_until_alarm(self.run.stride + 1):
                if self.run.finished:
                    self.tell("The series has ended, with no further alarm.")
                    return
                yield 0.0

        self.activity.play(job())

    # Exports.

    @action(export="Results as CSV", scripted=False)
    def export_results(self) -> None:
        """Every row, as the command writes it. The run on screen stays where it is."""
        recipe, future = self.run.recipe(digest=False), self.state.future

        def work() -> Iterator[float | Progress]:
            jobs, pieces, done = self.workspace.jobs, [], 0
            peak = recipe.source.nbytes
            read = LongCall(lambda _: Output.of(recipe, future), "Reading", peak_bytes=peak)
            output = yield from offloaded(jobs, read)
            self.workspace.budget.require_room(_EXPORT_BYTES_PER_ROW * len(output))
            for rows, piece in csv_pieces(output.chunks(), output.is_ascii):
                pieces.append(piece)
                done += rows
                yield done / len(output)
            self.download("results.csv", b"".join(pieces))

        self.activity.work("Working out every row", work())

    @action(export="Save experiment", scripted=False)
    def save(self) -> None:
        self.download("series-experiment.json", formats.to_json(self.run.recipe()))

    @action(export="Python script", scripted=False)
    def export_script(self) -> None:
        self.download("replay_series.py", formats.to_script(self.run.recipe()).encode())

    # What lessons can read.

    @measure("Rows read", name="step")
    def steps_taken(self) -> int:
        return self.run.step

    @measure("Error of {} in per cent")
    def error(self, method: str) -> float:
        return 100 * self._numbers().errors().mape[parse_option(method, METHODS, "A method")]

    @measure("Error of {} over that of {}")
    def ratio(self, method: str, other: str) -> float:
        return self.error(method) / self.error(other)

    @measure("Per cent in the interval")
    def covered(self) -> float:
        return 100 * self._numbers().errors().coverage["ours"]

    @measure("Injected")
    def injected(self) -> str:
        kinds = (each.kind for _, each in self.run.script.recipe.injections)
        return ", ".join(INJECTIONS[kind] for kind in kinds) or "nothing"

    @measure("Rows since the injection")
    def since(self) -> int:
        rows = (row for row, _ in self.run.script.recipe.injections)
        return self.run.step - max(rows, default=self.run.step)

    @measure("Alarms since the injection")
    def alarms(self) -> int:
        return int((self.run.alarms() >= self.run.step - self.since()).sum())

    def spoken(self, word: str) -> str:
        return f"“{METHODS[word]}”" if word in METHODS else word
