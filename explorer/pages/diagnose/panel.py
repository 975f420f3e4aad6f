"""Wires an upload to a diagnosis, and the diagnosis to its report."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param
from panel.custom import JSComponent

from explorer.pages.diagnose.job import LARGER_FILES, Job
from explorer.pages.diagnose.sheets import Dossier
from explorer.pages.tab import Visit
from explorer.views import segments
from explorer.views.controls import text
from explorer.views.upload import Upload
from htm.fields import brief
from htm.runs import traces
from htm.runs.diagnosis import Diagnosis
from htm.runs.diagnosis.examples import EXAMPLES

EXAMPLE_FIELD = "diag.example"
_HERE = Path(__file__).parent


class Report(JSComponent):
    """Draws the guide, or one case with its evidence. It reports clicks to `on_msg`."""

    usage = param.String(traces.recorder_usage(), doc="The guide's sample of code.")
    file = param.String(doc="The name of the trace that is shown.")
    cases = param.List([], doc="The name of each case, and whether it is explained.")
    chosen = param.Integer(0)
    sheet = param.Dict({}, doc="The chosen case. Without one, the guide is shown.")
    evidence = param.Dict({})
    problem = param.String(doc="Why the last file could not be read.")

    _esm = _HERE / "report.js"
    _stylesheets = [segments.STYLE, (_HERE / "report.css").read_text(encoding="utf-8")]


class DiagnosePanel(pn.viewable.Viewer):
    """What is shown stays until another trace has given a result."""

    def __init__(self, visit: Visit, **params: Any) -> None:
        super().__init__(**params)
        self._visit = visit
        self._job: Job | None = None
        self._shown_job: Job | None = None
        self._example: str | None = None
        self._diagnoses: list[Diagnosis] = []
        self._dossier: Dossier | None = None

        self.report = Report(sizing_mode="stretch_width", margin=0, css_classes=["picture"])
        self.report.on_msg(lambda event: self._on_click(event.data))
        placed = {"margin": (0, 4), "align": "center"}
        upload = Upload(
            self.open_file, self._refuse, label="Open a trace…", remedy=LARGER_FILES, **placed
        )
        plain = {"variant": "text", "size": "small", **placed}
        examples = {
            name: self._button(e.title, self.open_example, name, **plain)
            for name, e in EXAMPLES.items()
        }
        self._status = text(align="center", margin=(0, 8))
        self._bar = pmui.LinearProgress(variant="indeterminate", width=90, visible=False, **placed)
        self._cancel = self._button("Cancel", self.cancel, visible=False, **plain)
        self._save = self._button("Save as JSON", self._save_json, visible=False, **plain)
        toolbar = pn.Row(
            upload,
            text("or an example:", sizing_mode=None, width=90, align="center", margin=(0, 0, 0, 8)),
            *examples.values(),
            self._status,
            self._bar,
            self._cancel,
            self._save,
            self._button("Download the recorder", self._save_recorder, icon="download", **plain),
            sizing_mode="stretch_width",
            margin=(4, 8),
        )
        self._layout = pn.Column(toolbar, self.report, sizing_mode="stretch_width")

        if (document := pn.state.curdoc) is not None and document.session_context is not None:
            pn.state.on_session_destroyed(lambda _: self._stop())
        if (name := visit.fields.get(EXAMPLE_FIELD)) in EXAMPLES:
            self.open_example(name)
        elif name is not None:
            self._refuse(
                f"The link asks for an example called {brief(name)}, which does not exist."
            )
            visit.set_fields({EXAMPLE_FIELD: None})

    def __panel__(self) -> pn.Column:
        return self._layout

    @staticmethod
    def _button(label: str, action: Callable[..., None], *arguments: str, **params: Any) -> Any:
        button = pmui.Button(label=label, **params)
        button.on_click(lambda _: action(*arguments))
        return button

    def open_file(self, name: str, content: bytes) -> None:
        self._start(name[:120], lambda: content, None)

    def open_example(self, name: str) -> None:
        self._start("An example made by this app’s engine", EXAMPLES[name].content, name)

    def cancel(self) -> None:
        self._stop()
        self._show_status("Cancelled.")

    def _stop(self) -> None:
        if self._job is not None:
            self._job.cancel()
        self._job = None

    def _start(self, name: str, content: Callable[[], bytes], example: str | None) -> None:
        self._stop()
        self._job = Job(name, content, lambda *news: self._visit.post(lambda: self._hear(*news)))
        self._example = example
        self.report.problem = ""
        self._show_status("Reading…")
        self._job.thread.start()

    def _refuse(self, problem: str) -> None:
        self.report.problem = problem

    def _hear(self, job: Job, kind: str, news: str | Diagnosis) -> None:
        if job is not self._job:
            return
        if isinstance(news, Diagnosis):
            self._add(job, news)
        elif kind == "progress":
            self._show_status(news)
        else:
            self._job, self.report.problem = None, news
            self._show_status("")

    def _show_status(self, words: str) -> None:
        with pn.io.hold():
            self._status.object = words
            self._bar.visible = self._cancel.visible = self._job is not None
            self._save.visible = self._job is None and bool(self._diagnoses)

    def _add(self, job: Job, found: Diagnosis) -> None:
        with pn.io.hold():
            if job is not self._shown_job:
                self._shown_job, self._diagnoses = job, []
                self._visit.set_fields({EXAMPLE_FIELD: self._example})
            self._diagnoses.append(found)
            cases = [[each.name, each.explained] for each in self._diagnoses]
            self.report.param.update(file=job.name, cases=cases)
            if len(cases) == 1:
                self._choose(0)

    def _choose(self, case: int) -> None:
        self._dossier = dossier = Dossier(self._diagnoses[case])
        evidence = dossier.evidence(0) if dossier.exhibits else {}
        self.report.param.update(chosen=case, sheet=dossier.sheet, evidence=evidence)

    def _on_click(self, message: dict[str, Any]) -> None:
        if (case := message.get("case", -1)) in range(len(self._diagnoses)):
            self._choose(int(case))
        elif self._dossier and (place := message.get("exhibit", -1)) in range(
            len(self._dossier.exhibits)
        ):
            self.report.evidence = self._dossier.evidence(int(place))

    def _save_recorder(self) -> None:
        self._visit.browser.download(traces.RECORDER_NAME, traces.recorder_source())

    def _save_json(self) -> None:
        content = json.dumps({"cases": [found.to_dict() for found in self._diagnoses]})
        self._visit.browser.download("diagnosis.json", content.encode())
