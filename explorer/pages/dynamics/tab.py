"""Wires the lab to the toolbar, the form, the stage and the address."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn

from explorer.kit import palette
from explorer.kit.painter import Painter
from explorer.pages.dynamics import link
from explorer.pages.dynamics.bench import Bench
from explorer.pages.dynamics.lab import Lab
from explorer.pages.dynamics.toolbar import Toolbar
from explorer.pages.fields import as_text
from explorer.pages.tab import Export, Tab, Visit
from explorer.views.dynamics.inputs import ACROSS, Form
from explorer.views.dynamics.stage import Stage, frame_of
from explorer.views.sidebar import BAND, FEW, FULL_WIDTH, STACKED, when_narrow
from explorer.views.tables import as_csv


class DynamicsTab(Tab):
    """One set of views serves every bench, so a bench costs nothing until it is opened."""

    def __init__(self, visit: Visit, **params: Any) -> None:
        super().__init__(visit, **params)
        opened, shelf, complaints = link.read(visit.fields)
        self.lab = lab = Lab(visit.worker, opened, shelf)
        self._toolbar = Toolbar(lab, visit.hiding, self._open)
        self._form = Form(width=250, sizing_mode="stretch_height", margin=0)
        self._stage = Stage(
            lambda time: lab.do(lab.point_at, time), sizing_mode="stretch_both", margin=0
        )
        self._body = pn.Row(
            self._form, self._stage, margin=0, sizing_mode="stretch_both",
            styles={"padding": "8px", "gap": "8px", "min-height": "440px"},
        )  # fmt: skip
        self._formed: str | None = None  # The bench whose controls the form holds.
        self._form_update()()
        lab.on_change = Painter(
            self._stage, visit.worker, visit.post, self._frame, self._report
        ).changed
        self._form.on_msg(lambda event: lab.do(lab.use_form, event.data))
        self._stage.on_msg(lambda event: self._on_stage(event.data))
        visit.param.watch(lambda _: lab.do(lambda: None), "dark")
        visit.hiding.watch(self._arrange)
        lab.do(lab.scene)  # Loads the kernels while the browser loads the page.
        visit.complain(complaints)

    def __panel__(self) -> Any:
        return pn.Column(self._toolbar, self._body, sizing_mode="stretch_both")

    def exports(self) -> list[Export]:
        return [Export("Results as CSV", lambda: self.lab.do(self._export_csv))]

    def on_key(self, key: str, down: bool) -> None:
        self._toolbar.transport.on_key(key, down)

    def hide(self) -> None:
        self.lab.do(self.lab.pause)

    def _arrange(self) -> None:
        self._stage.show_equations = self.visit.hiding.shows("dynamics", "equations")
        self._formed = None
        self.lab.do(lambda: None)

    def _fill_form(self, bench: Bench) -> None:
        shows = partial(self.visit.hiding.shows, "dynamics")
        contents = bench.form(lambda key: shows("constants", key))
        if not shows("experiment"):
            contents |= {"about": "", "examples": []}
        self._formed, self._form.contents = bench.name, contents
        count = sum(len(group["controls"]) for group in contents["groups"])
        self._form.visible = bool(count or contents["examples"])
        applied = when_narrow if count > FEW or contents["examples"] else str
        self._body.stylesheets = [applied(STACKED)]
        self._form.stylesheets = [applied(BAND + FULL_WIDTH + ACROSS)]

    def _open(self, name: str) -> None:
        self._stage.await_bench(name)
        self.lab.do(self.lab.open, name)

    def _on_stage(self, message: dict[str, Any]) -> None:
        if "name" in message:
            self.lab.do(self.lab.switch, message["name"], None)
        elif "row" in message:
            self.lab.do(self.lab.choose, message["row"], message["column"])

    # These run on the worker. What they return runs on the event loop.

    def _form_update(self) -> Callable[[], None]:
        bench, recipe, revision = self.lab.bench, self.lab.recipe, self.lab.revision

        def show() -> None:
            form = self._form
            if self._formed != bench.name:
                self._fill_form(bench)
            texts = {key: as_text(value) for key, value in recipe.values.items()}
            form.shown = {"texts": texts, "revision": revision}
            form.example = bench.example_shown(recipe)

        return show

    def _frame(self) -> Callable[[], None]:
        lab = self.lab
        scene = lab.scene()
        bench, recipe, playing, show_form = lab.bench, lab.recipe, lab.playing, self._form_update()
        frame = frame_of(scene, bench=bench.name, time=recipe.time, playing=playing)

        def show() -> None:
            with pn.io.hold():
                self._toolbar.show(bench, recipe, playing)
                show_form()
                self._stage.show_curves(scene, palette.colours(self.visit.dark))
                self._stage.show(frame)

        return show

    def _report(self) -> Callable[[], None]:
        fields = link.write(self.lab.bench.name, self.lab.shelf)
        return partial(self.visit.set_fields, fields, replacing=link.PREFIX)

    def _export_csv(self) -> None:
        self.visit.hand_over(f"{self.lab.bench.name}.csv", as_csv(self.lab.table()))
