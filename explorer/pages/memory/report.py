"""The slower half of the page: what the curves and the histogram show."""

from dataclasses import dataclass
from typing import Any, Self

from explorer.views.curves import Series, chart
from htm.memory import SWITCHES, Settings
from htm.runs import Edit, Run
from htm.runs.history import CURVE_LABELS
from htm.streams import SymbolStream
from htm.wording import value_label

SERIES = {
    "segments": Series(CURVE_LABELS["segments"], "faint", is_count=True),
    "anomaly": Series(f"{CURVE_LABELS['anomaly']} (surprise)", "amber"),
    "ending_accuracy": Series(CURVE_LABELS["ending_accuracy"], "green", "dashed"),
    "accuracy": Series(CURVE_LABELS["accuracy"], "blue"),
}
_SAMPLED_SYNAPSES = 500_000


@dataclass(frozen=True)
class Report:
    curves: dict[str, Any]
    permanences: Any
    synapses: int
    connected: float

    @classmethod
    def of(cls, run: Run, hurried: bool = False) -> Self:
        """A `hurried` one estimates the permanences of a large model from a sample."""
        now = run.now
        edits = [(edit.step, _label(edit)) for edit in run.script.recipe.edits]
        if 0 < now.stream.swap_at <= run.end:
            edits.append((now.stream.swap_at, "endings swap"))
        points, note = run.history.curves(run.window), f"means over {run.window:,} steps"
        if first := run.first:  # The axis counts from where a model was taken over.
            points["step"] = points["step"] - first
            edits = [(0, f"steps since step {first:,}"), *((at - first, k) for at, k in edits)]
        curves = chart(SERIES, points, run.step - first, run.end - first, sorted(edits), note)
        memory = run.memory
        counts = memory.permanence_counts(1 + hurried * (memory.n_synapses // _SAMPLED_SYNAPSES))
        return cls(curves, counts, memory.n_synapses, now.settings.connected_permanence)


def _label(edit: Edit) -> str:
    switches = [name for name in edit.settings if name in SWITCHES]
    parts = [f"{len(switches)} rules"] if len(switches) > 2 else []
    for kind, values in ((Settings, edit.settings), (SymbolStream, edit.stream)):
        parts += [
            _change(kind, name, value)
            for name, value in values.items()
            if len(switches) <= 2 or name not in switches
        ]
    if edit.dead:
        parts.append(f"{100 * edit.dead:g}% of cells killed")
    if edit.learn is not None:
        parts.append(f"learning {'on' if edit.learn else 'off'}")
    if edit.use_rule is not None:
        parts.append(f"Python rule {'on' if edit.use_rule else 'off'}")
    if edit.feed is not None:
        parts.append(f"fed {edit.feed}")
    return ", ".join(parts[:3]) + "…" * (len(parts) > 3)


def _change(kind: Any, name: str, value: Any) -> str:
    if name == "strict":
        return "count > θ" if value else "count ≥ θ"
    if name == "swap":
        return "endings swapped" if value else "endings swapped back"
    if name == "sequences":
        return "new sequences"
    return f"{kind.param[name].label} → {value_label(kind.param[name], value)}"
