"""Takes in a data set, a table or a saved experiment, and hands it to a player."""

import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from explorer.pages.series import table_form
from explorer.pages.series.player import SeriesPlayer
from explorer.pages.tab import Visit
from explorer.run_options import command_for
from explorer.views.series.source import SourcePanel
from explorer.views.upload import Upload
from htm.pipeline.summary import misfit
from htm.runs.series import Source, formats
from htm.runs.series.stream_run import StreamRun
from htm.streams import DATASETS, AmbiguousTable


@dataclass(frozen=True)
class _Unread:
    """A table that has given no series yet. It is shown beside the run that it was opened over."""

    name: str
    content: bytes
    options: Mapping[str, Any]
    form: dict[str, Any]
    over: Callable[[], object]
    is_correction: bool


class Intake:
    """The sidebar's Series menu, its upload button, and the form of a visitor's own table."""

    def __init__(self, visit: Visit, player: SeriesPlayer) -> None:
        self._visit, self._player = visit, player
        self._unread: _Unread | None = None
        sets = [
            {"name": name, "label": each.label, "group": each.group.capitalize()}
            | {"download": each.needs_download and not each.at_hand}
            for name, each in DATASETS.items()
        ]
        self.panel = SourcePanel(sets=sets, sizing_mode="stretch_width", margin=(10, 10, 0, 10))
        self.panel.on_msg(lambda event: self._on_message(event.data))
        self.upload = Upload(
            self.on_file, visit.tell, label="Open a table or an experiment…", margin=(6, 10),
            remedy="htm-explorer run takes ten times that.",
        )  # fmt: skip
        visit.hiding.watch(
            lambda: self.panel.param.update(pasting=visit.hiding.shows("data", "open"))
        )

    def described(self, run: StreamRun) -> dict[str, Any]:
        """On the worker: for source.js."""
        recipe, unread = run.script.recipe, self._waiting()
        name, reading = recipe.source.dataset, recipe.source.reading
        table = unread.form if unread else reading and table_form.understood(reading)
        if table and not unread:
            table["command"] = command_for(run.restarted(), self._player.look.future)
            table["edited"] = any(edit.step or edit.learn is False for edit in recipe.edits)
            table["edited"] |= bool(recipe.injections)
        return {
            "set": name,
            "label": run.series.name,
            "about": DATASETS[name].about if name else "",
            "table": table,
            "warning": misfit(run.now.pipeline, run.series) or "",
        }

    def on_file(self, name: str, content: bytes) -> None:
        if name.lower().endswith(".json"):
            self._do(self._open_experiment, name, content)
        else:
            self._do(self._read, name, content, {}, False)

    def _on_message(self, message: dict[str, Any]) -> None:
        match message:
            case {"set": str(name)} if name in DATASETS:
                self._do(self._player.open_series, name)
            case {"pasted": str(text)} if "open" not in self._visit.hiding.withheld:
                self.on_file("Pasted table", text.encode(errors="replace"))
            case {"option": str(option)}:
                self._do(self._correct, option, message)

    def _do(self, command: Any, *arguments: Any) -> None:
        """Reading or fetching is one long call, so the panel says that it is going on."""
        self.panel.busy = True
        self._player.do(command, *arguments)
        self._player.do(self._visit.post, lambda: self.panel.param.update(busy=False))

    # These run on the worker.

    def _waiting(self) -> _Unread | None:
        if self._unread and self._unread.over() is not self._player.run:
            self._unread = None
        return self._unread

    def _open_experiment(self, name: str, content: bytes) -> None:
        try:
            recipe = formats.from_json(content)
        except ValueError as error:
            raise ValueError(f"Cannot open {name}: {error}") from None
        self._player.open(recipe, "before another was opened")

    def _correct(self, option: str, answer: Mapping[str, Any]) -> None:
        reading = self._player.run.script.recipe.source.reading
        if unread := self._waiting():
            name, content, options = unread.name, unread.content, unread.options
        elif reading:
            name, content, options = reading.name, reading.file(), reading.options
        else:
            raise ValueError("That choice belongs to another table.")
        options = table_form.corrected(options, option, answer)
        is_correction = unread.is_correction if unread else True
        fewer = table_form.without_names(options)
        try:
            self._read(name, content, options, is_correction)
        except ValueError:
            if fewer == options or not table_form.renames_columns(option):
                raise
            self._read(name, content, fewer, is_correction)

    def _read(
        self, name: str, content: bytes, options: Mapping[str, Any], is_correction: bool
    ) -> None:
        try:
            source = Source.read(name, content, **options)
        except ValueError as error:
            asks = isinstance(error, AmbiguousTable)
            if asks or not is_correction:  # A correction that fails leaves the form as it was.
                form, over = table_form.unread(name, options, error), weakref.ref(self._player.run)
                self._unread = _Unread(name, content, options, form, over, is_correction)
            if asks:
                return
            raise ValueError(f"Cannot read {name}: {error}") from None
        self._unread = None
        (self._player.correct if is_correction else self._player.open_series)(source)
