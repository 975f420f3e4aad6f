"""Wires an upload to a diagnosis, and the diagnosis to its report."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param
from panel.custom import JSComponent

from explorer.kit.cells import segment_card
from explorer.pages.diagnose.job import LARGER_FILES, Diagnosed, Job
from explorer.pages.diagnose.sheets import Dossier
from explorer.pages.tab import Visit
from explorer.views.controls import text
from explorer.views.upload import Upload
from htm.fields import brief
from htm.runs import traces
from htm.runs.diagnosis import Diagnosis
from htm.runs.diagnosis.examples import EXAMPLES
from htm.runs.recorded_states import recorded_steps

EXAMPLE_FIELD = "diag.example"
_HERE = Path(__file__).parent


class Report(JSComponent):
    """Draws the guide, or one case with its evidence. It reports clicks to `on_msg`."""

    usage = param.String(traces.recorder_usage(), doc="The guide's sample of code.")
    file = param.String(doc="The name of the trace that is shown.")
    cases = param.List([], doc="The name of each case, and its verdict.")
    chosen = param.Integer(0)
    sheet = param.Dict({}, doc="The chosen case. Without one, the guide is shown.")
    evidence = param.Dict({})
    problem = param.String(doc="Why the last file could not be read.")

    _esm = _HERE / "report.js"
    _stylesheets = [segment_card.STYLE, (_HERE / "report.css").read_text(encoding="utf-8")]


class DiagnosePanel(pn.viewable.Viewer):
    """What is shown stays until another trace has given a result."""

    def __init__(self, visit: Visit, **params: Any) -> None:
        super().__init__(**params)
        self._visit = visit
        self._job: Job | None = None
        self._shown_job: Job | None = None
        self._example: str | None = None
        self._cases: list[Diagnosed] = []
        self._accepted: set[str] = set()  # The keys of causes, in every case of the trace.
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
        self._status = text(sizing_mode=None, align="center", margin=(0, 8))
        self._bar = pmui.LinearProgress(variant="indeterminate", width=90, visible=False, **placed)
        self._cancel = self._button("Cancel", self.cancel, visible=False, **plain)
        self._save = self._button("Save as JSON", self._save_json, visible=False, **plain)
        self._open = self._button("Open its last state", self._open_state, visible=False, **plain)
        toolbar = pn.FlexBox(
            upload,
            text("or an example:", sizing_mode=None, width=90, align="center", margin=(0, 0, 0, 8)),
            *examples.values(),
            self._status,
            self._bar,
            self._cancel,
            self._save,
            self._open,
            self._button("Download the recorder", self._save_recorder, icon="download", **plain),
            align_items="center",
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

    def _hear(self, job: Job, kind: str, news: str | Diagnosed) -> None:
        if job is not self._job:
            return
        if not isinstance(news, str):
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
            self._save.visible = self._job is None and bool(self._cases)

    @property
    def _diagnoses(self) -> list[Diagnosis]:
        return [found.accepting(self._accepted) for _, found in self._cases]

    def _add(self, job: Job, diagnosed: Diagnosed) -> None:
        with pn.io.hold():
            if job is not self._shown_job:
                self._shown_job, self._cases, self._accepted = job, [], set()
                self._visit.set_fields({EXAMPLE_FIELD: self._example})
            self._cases.append(diagnosed)
            self.report.file = job.name
            self._list_cases()
            if len(self._cases) == 1:
                self._choose(0)

    def _list_cases(self) -> None:
        self.report.cases = [[found.name, found.verdict] for found in self._diagnoses]

    def _choose(self, place: int) -> None:
        case, found = self._cases[place]
        self._dossier = Dossier(found.accepting(self._accepted))
        self._open.visible = bool(recorded_steps(case))
        self.report.param.update(chosen=place, sheet=self._dossier.sheet)
        self._show_evidence(0)

    def _show_evidence(self, place: int) -> None:
        if self._dossier is None or not self._dossier.exhibits:
            self.report.evidence = {}
            return
        self.report.evidence = self._dossier.evidence(place) | {"hasState": self._open.visible}

    def _on_click(self, message: dict[str, Any]) -> None:
        if self._dossier is None:
            return
        match message:
            case {"case": int(place)} if place in range(len(self._cases)):
                self._choose(place)
            case {"exhibit": int(place)} if place in range(len(self._dossier.exhibits)):
                self._show_evidence(place)
            case {"state": int(step)} if self._open.visible:
                self._open_state(step)
            case {"accept": str(key)}:
                self._accept(self._accepted | {key})
            case {"retract": str(key)}:
                self._accept(self._accepted - {key})

    def _accept(self, keys: set[str]) -> None:
        self._accepted = keys
        with pn.io.hold():
            self._list_cases()
            self._choose(self.report.chosen)

    def _open_state(self, step: int | None = None) -> None:
        case, found = self._cases[self.report.chosen]
        self._visit.tab = "memory"
        self._visit.tabs["memory"].open_state(case, step, found.settings)

    def _save_recorder(self) -> None:
        self._visit.browser.download(traces.RECORDER_NAME, traces.recorder_source())

    def _save_json(self) -> None:
        content = json.dumps({"cases": [found.to_dict() for found in self._diagnoses]})
        self._visit.browser.download("diagnosis.json", content.encode())
