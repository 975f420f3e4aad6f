"""What the benches share in working out results from their state."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Generic, TypeVar

from numpy.typing import ArrayLike

from explorer.kit.controls import Control, Select
from explorer.kit.errors import message_for
from explorer.kit.files import File
from explorer.kit.table_form import Options
from explorer.tabs.novelty.benches.state import OWN, BenchState
from explorer.tabs.novelty.benches.verdicts import OWN_RULE, Result, Threshold, threshold_at
from explorer.tabs.novelty.drawing import Part
from explorer.tabs.novelty.tables import OwnTable
from explorer.tabs.novelty.tasks import SCENE, Cache, Resumable, Steps, Task
from htm.errors import InputError
from htm.novelty import Calibration, Detector
from htm.novelty.examples import usual_label
from htm.novelty.rows import Floats
from htm.streams import AmbiguousTable
from htm.streams.tables import Columns

LOADING = Task("Loading the data")

Data = TypeVar("Data")
Table = Mapping[str, ArrayLike]  # By column.


class Bench(BenchState, Generic[Data]):
    """Its `work` brings `end`, `results` and the `parts` of its picture up to date."""

    TAKES_TABLES: ClassVar[bool] = True

    def __init__(self) -> None:
        self.end = 0
        self.cache = Cache()
        self.parts: dict[str, Part] = {}
        self.results: dict[str, Result] = {}
        super().__init__()

    # What a bench fills in.

    def scene(self) -> Steps[Data]:
        """Sets `end` and the part "scene"."""
        raise NotImplementedError

    def panel(self, key: str) -> Steps[None]:
        """Sets one detector's result, and its parts "NAME:key"."""
        raise NotImplementedError

    def account(self) -> str:
        """The sentence over the picture."""
        raise NotImplementedError

    def table(self, results: Mapping[str, Result]) -> Table:
        raise NotImplementedError

    @staticmethod
    def read_file(file: File, options: Options) -> Any:
        """This may run in another process."""
        raise NotImplementedError

    def table_controls(self, own: OwnTable[Any]) -> list[Control]:
        raise NotImplementedError

    def point_out_failure(self, key: str) -> Steps[None]:
        """After `set_up_failure`, put an input that the detector gets wrong in view."""
        yield from ()

    # Work.

    def running(self) -> list[str]:
        return self.shown

    def work(self) -> dict[str, Iterator[Task]]:
        owners = [SCENE, *self.running()]
        self.cache.keep_only(owners)
        self.results = {key: each for key, each in self.results.items() if key in owners}
        self.parts = {k: part for k, part in self.parts.items() if k.partition(":")[2] in owners}
        return {key: self.work_for(key) for key in owners}

    def work_for(self, key: str) -> Iterator[Task]:
        """One detector's trouble is said in its own place, and the others are still drawn."""
        try:
            yield from self.panel(key) if key else self.scene()
        except Exception as error:
            self.results.pop(key, None)
            self.parts = {k: v for k, v in self.parts.items() if k.partition(":")[2] != key}
            self.parts[f"reading:{key}" if key else "scene"] = {"trouble": message_for(error)}
            self.end = self.end if key else 0

    def picture(self) -> dict[str, Part]:
        return dict(self.parts)

    @property
    def position(self) -> int:
        return self.end if self.step is None else min(self.step, self.end)

    def chosen(self, key: str, name: str) -> float | None:
        """The value that a detector has taken from the data for an automatic setting."""
        chosen = self.results[key].chosen if key in self.results else {}
        return float(f"{chosen[name]:.3g}") if name in chosen else None

    def loaded(self) -> Data:
        """What `scene` returns, at once."""
        steps = self.scene()
        while True:
            try:
                next(steps)
            except StopIteration as end:
                data: Data = end.value
                return data

    def _settle(self, key: str, result: Result) -> None:
        self.results[key], self.parts[f"reading:{key}"] = result, result.reading()

    def _threshold(
        self, key: str, inputs: object, detector: Detector, fresh: Floats | None
    ) -> Steps[Threshold]:
        """From `fresh` normal rows if there are any, and otherwise by cross-validation."""
        method, label = self.values["cut"], f"Finding a threshold for {detector.card.title}"
        if method == "own" and (own := detector.own_threshold()) is not None:
            return Threshold(own, OWN_RULE)
        if fresh is None:
            folds = self.cache.now(key, "folds", inputs, lambda: Resumable(detector.calibrating()))
            yield from folds.steps(lambda done: Task(f"{label} by refitting", done or 0))
            calibration = detector.calibration()
        else:
            calibration = yield from self.cache.later(
                key, "fresh", inputs, Task(label), lambda: Calibration(detector.novelty(fresh))
            )
        return threshold_at(calibration, self.values["rate"], method)

    # The visitor's own table.

    def use_table(self, own: OwnTable[Any]) -> None:
        """The same file, read another way, keeps what was chosen in it."""
        awaited = self.data == OWN and not self.values["file"]  # By a link of release 0.2.0.
        if own.file.reference != self.values["file"]:
            self.put("file", own.file.reference)
        self.own, self.values["read_as"] = own, own.read_as
        if not awaited:
            self.put("data", OWN)

    def _source(self) -> tuple[object, ...]:
        """All that the data depend on."""
        if self.data != OWN:
            return self.data, self.values["seed"], self.values.get("rows")
        chosen = map(self.values.get, ("normal_class", "across", "up"))
        return self.own_is_current and self.own, *chosen

    def _own_content(self) -> Any:
        if not (self.own and self.own_is_current):
            raise InputError(
                "This link was made with a table of your own. Open that file to go on."
            )
        if isinstance(self.own.error, AmbiguousTable):
            raise InputError("There is a question about your table. Answer it beside the picture.")
        if self.own.error:
            raise InputError(f"Cannot read {self.own.file.name}: {self.own.error}")
        return self.own.content

    def _normal_class(self, table: Columns) -> str:
        chosen: str = self.values["normal_class"]
        return chosen if chosen in table.classes() else str(usual_label(table.labels))

    def _class_menu(self, table: Columns) -> list[Control]:
        def menu() -> list[Control]:
            classes = {f"{name} ({rows:,})": name for name, rows in table.classes().items()}
            declared, call = self.options["normal_class"], ("set", "normal_class")
            normal = self._normal_class(table)
            return [Select(declared.label, call, normal, classes, help=declared.doc)]

        return [] if table.labels is None else self.cache.now(SCENE, "menu", self._source(), menu)
