"""Wires a bench to the stage, the address and the exports."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from explorer.kit.csv_export import as_csv
from explorer.kit.painter import Painter, packed
from explorer.pages.hiding import names_in
from explorer.pages.tab import Export, Tab, Visit
from explorer.views.reproduce.stage import ReproduceStage

if TYPE_CHECKING:
    from explorer.pages.reproduce.bench import Bench

_NAME = "reproduce"


class ReproduceTab(Tab):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._bench: Bench | None = None
        self._stage = ReproduceStage(sizing_mode="stretch_both", margin=0)
        self._painter = Painter(self._stage, visit.worker, visit.post, self._frame)
        self._stage.on_msg(lambda event: self._on_message(event.data))
        visit.hiding.watch(self._arrange)
        visit.param.watch(lambda _: visit.worker.submit(self._painter.changed), "tab")
        visit.worker.submit(partial(self._open, dict(visit.fields)))

    def __panel__(self) -> ReproduceStage:
        return self._stage

    def exports(self) -> list[Export]:
        return [
            Export(label, partial(self.visit.worker.submit, partial(self._export, kind)))
            for label, kind in (("Runs as CSV", "runs"), ("Means as CSV", "means"))
        ]

    def close(self) -> None:
        if self._bench:
            self._bench.close()

    def _arrange(self) -> None:
        shows = partial(self.visit.hiding.shows, _NAME)
        self._stage.hidden_parts = [name for name in names_in(_NAME) if not shows(name)]

    def _on_message(self, message: dict[str, Any]) -> None:
        if "painted" not in message:
            self.visit.worker.submit(partial(self._on_gesture, message))

    # The rest runs on the worker, which also does the importing, so that the tab opens at once.

    def _open(self, fields: dict[str, str]) -> None:
        from explorer.pages.reproduce import choices
        from explorer.pages.reproduce.bench import Bench
        from explorer.pages.reproduce.scheduler import shared_scheduler

        visit, problems = self.visit, list[str]()
        chosen = choices.read(fields, problems.append)
        visit.post(partial(visit.complain, problems))
        visit.post(partial(visit.set_fields, chosen.link(), replacing=choices.PREFIX))
        scheduler = shared_scheduler(visit.processes)
        self._bench = Bench(visit.worker, scheduler, chosen, visit.tell_soon, self._painter.changed)

    def _on_gesture(self, message: dict[str, Any]) -> None:
        from explorer.pages.reproduce.opening import open_run

        if (bench := self._bench) is None:
            return
        match message:
            case {"choose": dict(texts)}:
                bench.choose(texts)
            case {"tick": str(name), "item": str(item), "on": bool(on)}:
                bench.tick(name, item, on)
            case {"press": "run"}:
                bench.run()
            case {"press": "cancel"}:
                bench.cancel()
            case {"open": dict(point)}:
                open_run(self.visit, bench.study.recipe(point, bench.results))

    def _export(self, kind: str) -> None:
        if bench := self._bench:
            study = bench.study
            if not (rows := (study.runs if kind == "runs" else study.means)(bench.results)):
                raise ValueError("There are no results to export yet. Press Run.")
            self.visit.hand_over(f"{study.name}-{kind}.csv", as_csv(rows))

    def _frame(self) -> Callable[[], None] | None:
        if self._bench is None or self.visit.tab != _NAME:
            return None
        text, fields = packed(self._bench.frame()), self._bench.choices.link()

        def show() -> None:
            self.visit.set_fields(fields)
            self._stage.show(text)

        return show
