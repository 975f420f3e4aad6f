"""What a diagnosis had to assume, and what it could not check."""

from collections.abc import Iterator
from typing import Any

from htm.fields import brief
from htm.memory import RULE_LABELS
from htm.runs.diagnosis import habits
from htm.runs.diagnosis.episodes import HELD, Givens
from htm.runs.diagnosis.hypotheses import RATES
from htm.runs.diagnosis.results import CHECKED_RULES, Diagnosis
from htm.runs.traces.cases import NEVER_USED, Case
from htm.runs.traces.reading import CAPS


def percent(share: float) -> str:
    """Rounded down, so that nearly all is never shown as all."""
    return f"{int(100 * share)}%"


def unexercised(case: Case, fits: dict[str, list[Any]]) -> list[str]:
    """The rules that could as well be absent: the trace fits with them and without."""
    absences: dict[str, tuple[str, Any]] = {
        **{rate: (rate, 0.0) for rate in RATES},
        "regrow": ("regrow", "none"),
        "clipping": ("unclipped", True),
        "prune": ("prune", False),
    }
    for cap, switch in zip(CAPS, ("evict_segments", "evict_synapses"), strict=True):
        if cap in case.params:
            absences[switch] = (switch, False)
    found = {rule for rule, (f, value) in absences.items() if value in fits[f] and len(fits[f]) > 1}
    width = case.params["cells_per_column"]
    if not any(
        step.now.active.size < step.columns.size * width
        or (step.now.predictive is not None and step.now.predictive.size)
        for step in case.steps
    ):
        found.add("predicting")
    return [rule for rule in CHECKED_RULES if rule in found]


def rival(rules: str, changes: dict[str, Any], share: float, givens: Givens) -> str:
    conditions = " and ".join(
        habits.described(name, value, givens) if name in habits.HABITS else f"{name} is {value:g}"
        for name, value in changes.items()
    )
    return (
        f"The rules “{RULE_LABELS[rules]}” fit too if {conditions}, and "
        f"{percent(share)} of the learning can then be checked."
    )


def notes(case: Case, givens: Givens, found: Diagnosis, unfinished: list[str]) -> Iterator[str]:
    yield from _about_params(case, found)
    yield from _about_gaps(case, givens, found)
    if unfinished:
        yield (
            f"The limit on effort cut short: {', '.join(unfinished)}. What was not tried is not "
            "ruled out. `htm-explorer diagnose --effort 10` goes further."
        )


def _about_params(case: Case, found: Diagnosis) -> Iterator[str]:
    if case.ignored:
        yield f"These params mean nothing here, and were passed over: {brief(case.ignored)}."
    assumed = [f"{name} = {found.best[name]:g}" for name in HELD if name not in case.params]
    assumed += [f"{cap} unlimited" for cap in CAPS if cap not in case.params]
    if assumed:
        yield f"Not declared, and so assumed: {', '.join(assumed)}."


def _about_gaps(case: Case, givens: Givens, found: Diagnosis) -> Iterator[str]:
    states = [step.after for step in case.steps if step.after is not None]
    has_gaps = found.n_states < found.n_steps
    if has_gaps:
        shown = f"after only {len(states):,} of {found.n_steps:,} steps" if states else "nowhere"
        draws = (
            "Draws were taken to be the lowest, since `randomness` says so."
            if givens.lowest
            else "A setting counts as fitting unless every legal draw contradicts it."
        )
        yield f"The trace lists synapses {shown}, so they were worked out from the cells. {draws}"
    if has_gaps and found.causes:
        yield "Where states are missing, a cause is the simplest found, and another may be true."
    if has_gaps and found.followed < 1:
        yield (
            f"Only {percent(found.followed)} of the learning could be checked. A column is left "
            "once it hinges on too much that the trace does not show; from there on, only its "
            "cells are held to eq. 2. Record the segments after every step to check it all."
        )
    if any(step.now.winners is None for step in case.steps):
        yield "Winner cells are not recorded, so growth from any active cell counts as legal."
    if any(step.now.predictive is None for step in case.steps):
        yield "Predictive cells are not recorded, so eq. 1 is checked only in the input's columns."
    undated = any((state.last_used == NEVER_USED).all() for state in states if state.cells.size)
    evicts = "max_segments_per_cell" in case.params and "evict_segments" not in found.unexercised
    if has_gaps and undated and evicts and not givens.lowest:
        yield (
            "Segments have no last_used, so a full cell may have dropped any one that was not "
            "used since the last state."
        )
