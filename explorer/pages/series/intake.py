"""Takes in a data set, a table or a saved experiment, and hands it to a player."""

import weakref
from collections.abc import Callable
from typing import Any

from explorer.pages.series.own_table import OwnTable, read
from explorer.pages.series.player import SeriesPlayer
from explorer.pages.tab import Visit
from explorer.views.series.source import SourcePanel
from explorer.views.upload import Upload
from htm.memory import Settings
from htm.pipeline.summary import misfit
from htm.runs import Recipe
from htm.runs.series import SeriesRun, formats
from htm.streams import DATASETS, SymbolStream, Table, coding_for

_ROOM_IN_CLASSROOM = 24  # Symbols. More need the full-size model.


class Intake:
    def __init__(self, visit: Visit, player: SeriesPlayer) -> None:
        self._visit, self._player = visit, player
        self._own: OwnTable | None = None
        self._opened_over: Callable[[], object] = lambda: None
        sets = [
            {"name": name, "label": each.label, "group": each.group.capitalize()}
            | {"download": each.needs_download and not each.at_hand}
            for name, each in DATASETS.items()
        ]
        self.panel = SourcePanel(sets=sets, sizing_mode="stretch_width", margin=(10, 10, 0, 10))
        self.panel.on_msg(lambda event: self._on_message(event.data))
        self.upload = Upload(
            self._on_file, visit.tell, label="Open a table or an experiment…", margin=(6, 10),
            remedy="htm-explorer run takes ten times that.",
        )  # fmt: skip
        visit.hiding.watch(
            lambda: self.panel.param.update(pasting=visit.hiding.shows("data", "open"))
        )

    def described(self, run: SeriesRun) -> dict[str, Any]:
        """On the worker: for source.js."""
        name, own = run.script.recipe.source.dataset, self._own
        # A table that gave no series is shown only beside the run that it was opened over.
        if own and not (
            own.digest == run.series.digest if own.digest else self._opened_over() is run
        ):
            own = None
        return {
            "set": name,
            "label": run.series.name,
            "about": DATASETS[name].about if name else "",
            "table": own and own.understood(),
            "warning": misfit(run.now.pipeline, run.series.values) or "",
        }

    def results(self, run: SeriesRun) -> Any:
        """On the worker: the run's table, with the times as `htm-explorer run` writes them."""
        table, own = run.table(), self._own
        if own and own.digest == run.series.digest:
            table["time"] = own.time_texts()[: len(table)]
        return table

    def _on_message(self, message: dict[str, Any]) -> None:
        match message:
            case {"set": str(name)} if name in DATASETS:
                self._do(self._player.open_series, name)
            case {"pasted": str(text)} if "open" not in self._visit.hiding.withheld:
                self._on_file("Pasted table", text.encode(errors="replace"))
            case {"option": str(option), "label": str(label)}:
                self._do(self._choose, option, label)

    def _on_file(self, name: str, content: bytes) -> None:
        if name.lower().endswith(".json"):
            self._do(self._open_experiment, name, content)
        else:
            self._do(lambda: self._use(*read(name, content, {})))

    def _do(self, command: Any, *arguments: Any) -> None:
        """Reading or fetching is one long call, so the panel says that it is going on."""
        self.panel.busy = True
        self._player.do(command, *arguments)
        self._player.do(self._visit.post, lambda: self.panel.param.update(busy=False))

    # These run on the worker.

    def _open_experiment(self, name: str, content: bytes) -> None:
        try:
            recipe = formats.from_json(content)
        except ValueError as error:
            raise ValueError(f"Cannot open {name}: {error}") from None
        self._player.open(recipe, "before another was opened")

    def _choose(self, option: str, label: str) -> None:
        if self._own:
            self._use(*self._own.choosing(option, label))

    def _use(self, own: OwnTable, table: Table | None) -> None:
        self._own, self._opened_over = own, weakref.ref(self._player.run)
        if table is not None and table.kind == "numbers":
            self._player.open_series(table.series)
        elif table is not None:
            recipe, column = _symbol_recipe(table.symbols), table.column
            self._visit.post(lambda: self._run_symbols(recipe, column))

    def _run_symbols(self, recipe: Recipe, column: str) -> None:
        self._visit.tab = "memory"
        memory: Any = self._visit.tabs["memory"]
        memory.player.do(memory.player.open, recipe)
        self._visit.tell(f"“{column[:60]}” holds words, so it runs here, as symbols. Press Play.")


def _symbol_recipe(stream: SymbolStream) -> Recipe:
    symbols = {symbol for sequence in stream.parsed for symbol in sequence}
    settings = Settings.preset("classroom" if len(symbols) <= _ROOM_IN_CLASSROOM else "table1")
    return Recipe(settings, stream.replace(**coding_for(settings.columns)))
