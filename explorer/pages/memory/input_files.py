"""Reads an uploaded file of SDRs, and asks where it can be read in several ways."""

from collections.abc import Callable
from functools import partial

import panel as pn
import panel_material_ui as pmui

from explorer.pages.tab import Visit
from explorer.views.controls import text
from htm.errors import InputError
from htm.runs import sdrs

ACCEPTED = ",".join(sdrs.SUFFIXES)
TOO_LARGE = "Masks take far less room when saved with numpy.savez_compressed."
_NEVER_TABLES = (".npy", ".npz", ".json", ".jsonl")


def is_saved_run(name: str, content: bytes) -> bool:
    """Whether it is meant as an experiment or a comparison. SDRs in JSON are a list."""
    start = content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n")
    return start.startswith(b"{") or (name.lower().endswith(".json") and not start.startswith(b"["))


class InputFiles(pn.viewable.Viewer):
    """Holds its dialog. `on_inputs` runs on the worker, and `on_table` on the event loop."""

    def __init__(
        self,
        visit: Visit,
        on_inputs: Callable[[sdrs.SDRs], object],
        on_table: Callable[[str, bytes], object] | None = None,
    ) -> None:
        super().__init__()
        self._visit, self._on_inputs, self._on_table = visit, on_inputs, on_table
        self._slot = pn.Column(width=0, height=0, margin=0)

    def __panel__(self) -> pn.Column:
        return self._slot

    def open(self, name: str, content: bytes, *readings: str) -> None:
        self._visit.worker.submit(lambda: self._read(name, content, readings))

    def _read(self, name: str, content: bytes, readings: tuple[str, ...]) -> None:
        visit, budget = self._visit, self._visit.budget
        on_table = None if readings or name.lower().endswith(_NEVER_TABLES) else self._on_table
        try:
            remedy = f"That is half of the memory budget: raise it with {budget.option}."
            inputs = sdrs.from_bytes(content, readings, budget.megabytes / 2, remedy)
        except sdrs.AmbiguousSDRs as unclear:
            answers: dict[str, Callable[[], object]] = {
                meaning: partial(self.open, name, content, *readings, word)
                for word, meaning in unclear.choices.items()
            }
            if on_table:
                answers["It is a table of measurements"] = partial(on_table, name, content)
            visit.post(partial(self._ask, f"{name}: {unclear.question}", answers))
        except ValueError as error:
            if not (on_table and isinstance(error, sdrs.NotSDRs)):
                raise InputError(f"Cannot open {name}: {error}") from None
            visit.post(partial(on_table, name, content))
        else:
            self._on_inputs(inputs)
            visit.tell_soon(f"{name}: {inputs}.")

    def _ask(self, question: str, answers: dict[str, Callable[[], object]]) -> None:
        def answer(then: Callable[[], object], _: object) -> None:
            dialog.open = False
            then()

        buttons = [
            pmui.Button(
                label=label, on_click=partial(answer, then), variant="outlined",
                sizing_mode="stretch_width",
            )
            for label, then in answers.items()
        ]  # fmt: skip
        body = pn.Column(text(question, bold=True), *buttons, sizing_mode="stretch_width")
        dialog = pmui.Dialog(
            body, title="How is this file to be read?", show_close_button=True, open=True
        )
        self._slot.objects = [dialog]
