"""Files: saving and opening an experiment, and the exports."""

from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.kit.painter import packed
from explorer.pages.memory.frame import frame
from explorer.pages.memory.input_files import ACCEPTED, TOO_LARGE, InputFiles, is_saved_run
from explorer.pages.memory.player import MemoryPlayer
from explorer.pages.tab import Export, Visit
from explorer.views.controls import number_box, text, typed_number
from explorer.views.memory.replay import replay_page
from explorer.views.tables import as_csv
from explorer.views.upload import Upload
from htm.fields import whole_number
from htm.runs import Run, formats
from htm.runs.run import Progress

MOST_REPLAYED = 5_000
_USUALLY_REPLAYED = 1_000


def recording(run: Run, first: int, last: int, frames: list[str]) -> Progress:
    """Add the frames of these steps to `frames`, leaving `run` where it is."""
    whole_number("The replay's last step", last, 0, run.end)
    whole_number("The replay's first step", first, max(run.first, last - MOST_REPLAYED), last)
    replica = run.replica()
    for _ in replica.seeking(first):
        yield 0.0
    for step in range(first, last + 1):
        replica.seek(step)
        frames.append(packed(frame(replica)))
        yield (step - first) / (last + 1 - first)


class Keeping:
    def __init__(self, visit: Visit, player: MemoryPlayer, show: Callable[[Any], None]) -> None:
        """`show` opens a dialog."""
        self._visit, self._player, self._show = visit, player, show
        self.input_files = InputFiles(
            visit, lambda inputs: player.do(player.open_inputs, inputs), self._open_table
        )
        self.opener = Upload(
            self._open, visit.tell, label="Open…", accept=f"{ACCEPTED},.xlsx",
            max_bytes=formats.MAX_BYTES, remedy=TOO_LARGE, align="center", margin=(0, 3, 0, 12),
        )  # fmt: skip

    def exports(self) -> list[Export]:
        return [
            Export("Save experiment", self.save),
            Export("Curves as CSV", lambda: self._download("curves.csv", _curves)),
            Export("Python script", lambda: self._download("replay_run.py", _script)),
            Export("Offline replay…", lambda: self._player.do(self._offer_replay)),
        ]

    def save(self) -> None:
        self._download("experiment.json", lambda run: formats.to_json(run.recipe()))

    def _download(self, name: str, make: Callable[[Run], bytes]) -> None:
        self._player.do(lambda: self._visit.hand_over(name, make(self._player.run)))

    def _open(self, name: str, content: bytes) -> None:
        def open_recipe() -> None:
            try:
                recipe = formats.from_json(content)
            except ValueError as error:
                raise ValueError(f"Cannot open {name}: {error}") from None
            self._player.open(recipe)

        if name.lower().endswith(".json.gz"):
            self._visit.tell(
                f"{name} looks like a trace. Open it in Paper vs code → Diagnose, which can send "
                "any of its states here."
            )
        elif is_saved_run(name, content):
            self._player.do(open_recipe)
        else:
            self.input_files.open(name, content)

    def _open_table(self, name: str, content: bytes) -> None:
        self._visit.tab = "data"
        data_streams: Any = self._visit.tabs["data"]
        data_streams.open_table(name, content)

    def _offer_replay(self) -> None:
        last = self._player.run.step
        first = max(self._player.run.first, last - _USUALLY_REPLAYED)
        self._visit.post(lambda: self._show(self._replay_dialog(first, last)))

    def _replay_dialog(self, start: int, step: int) -> pmui.Dialog:
        first = number_box("From", start, size="small", width=120)
        last = number_box("To", step, size="small", width=120)
        save = pmui.Button(label="Save replay", width=120)
        about = f"One HTML file that needs no server, with up to {MOST_REPLAYED:,} steps."
        body = pn.Column(text(about), pn.Row(first, last, save), width=420, height=90)
        dialog = pmui.Dialog(body, title="Offline replay", show_close_button=True)

        def on_save(_: Any) -> None:
            dialog.open = False
            self._player.do(self._record, *(typed_number(box.value_input) for box in (first, last)))

        save.on_click(on_save)
        return dialog

    def _record(self, first: int, last: int) -> None:
        frames: list[str] = []
        self._player.work(
            "Recording the replay",
            recording(self._player.run, first, last, frames),
            lambda: self._visit.hand_over("replay.html", replay_page(frames)),
        )


def _curves(run: Run) -> bytes:
    return as_csv(run.table())


def _script(run: Run) -> bytes:
    return formats.to_script(run.recipe()).encode()
