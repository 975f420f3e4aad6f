"""What a diagnosis had to assume, and what it could not check."""

from collections.abc import Iterator

from htm.fields import brief
from htm.memory import RULE_LABELS
from htm.runs.diagnosis.episodes import HELD, Givens
from htm.runs.diagnosis.results import Diagnosis
from htm.runs.traces.cases import NEVER_USED, Case
from htm.runs.traces.reading import CAPS


def percent(share: float) -> str:
    """Rounded down, so that nearly all is never shown as all."""
    return f"{int(100 * share)}%"


def rival(rules: str, name: str, value: float, share: float) -> str:
    return (
        f"The rules “{RULE_LABELS[rules]}” fit too if {name} is {value:g}, and {percent(share)} "
        "of the learning can then be checked."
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
    if found.n_states < found.n_steps:
        shown = f"after only {len(states):,} of {found.n_steps:,} steps" if states else "nowhere"
        draws = (
            "Draws were taken to be the lowest, since `randomness` says so."
            if givens.lowest
            else "A setting counts as fitting unless every legal draw contradicts it."
        )
        yield f"The trace lists synapses {shown}, so they were worked out from the cells. {draws}"
    if found.followed < 1 and (found.explained or found.n_states < found.n_steps):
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
    evicts = "max_segments_per_cell" in case.params and found.best["evict_segments"]
    if undated and evicts and not givens.lowest:
        yield "Segments have no last_used, so a full cell may have dropped any one of them."
