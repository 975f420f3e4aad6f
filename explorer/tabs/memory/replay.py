"""A stretch of a run as one HTML file."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from explorer.kit.controls import Button, Dialog, Group, Note, TextBox
from explorer.kit.recording import recording_page
from explorer.kit.spec import TabSpec
from explorer.kit.values import packed
from explorer.tabs.memory.frame import frame
from htm.fields import whole_number
from htm.runs import Run

USUAL_STEPS, MOST_STEPS = 1_000, 5_000


def dialog(drafts: Mapping[str, str]) -> Dialog:
    about = Note(f"One HTML file that needs no server, with up to {MOST_STEPS:,} steps.")
    boxes = [TextBox(name, ("draft", name), drafts.get(name, "")) for name in ("From", "To")]
    row = Group("", [*boxes, Button("Save replay", ("save_replay",), primary=True)], row=True)
    return Dialog("Offline replay", [about, row], ("close_dialog",))


def recording(run: Run, first: int, last: int, frames: list[str]) -> Iterator[float]:
    """Work that adds the frames of these steps to `frames`, leaving `run` where it is."""
    whole_number("The replay's last step", last, run.first, run.end)
    whole_number("The replay's first step", first, max(run.first, last - MOST_STEPS), last)

    def record() -> Iterator[float]:
        replica = run.replica()
        for _ in replica.seeking(first):
            yield 0.0
        for step in range(first, last + 1):
            replica.seek(step)
            frames.append(packed(frame(replica)))
            yield (step - first) / (last + 1 - first)

    return record()


def page(frames: Sequence[str], spec: TabSpec) -> bytes:
    content, script = f"[{','.join(frames)}]", Path(__file__).with_suffix(".js")
    return recording_page("HTM Explorer replay", content, [script], spec.stylesheets())
