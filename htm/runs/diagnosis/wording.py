"""Says in words why a column's cells are not those that a hypothesis expects."""

from typing import TYPE_CHECKING, Any

from htm.fields import UNIT
from htm.runs.diagnosis.dendrites import Bounds, Dendrite, World
from htm.runs.diagnosis.findings import Finding, SegmentEvidence, listed, permanences
from htm.runs.diagnosis.hypotheses import THETA, Rules

if TYPE_CHECKING:
    from htm.runs.diagnosis.stepping import ColumnStep


def threshold(values: dict[str, Any]) -> str:
    return f"{'>' if values['strict'] else '≥'} {values[THETA]}"


def between(bounds: Bounds) -> str:
    low, high = bounds
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _evidence(dendrite: Dendrite | None, active: frozenset[int]) -> SegmentEvidence | None:
    """The segment that decides about some cells. It is the same in all three views."""
    if dendrite is None:
        return None
    synapses = permanences(dendrite.closest_to({}))
    return SegmentEvidence(dendrite.cell, active, synapses, synapses, synapses)


def best_match(best: Dendrite, active: frozenset[int]) -> str:
    return (
        "The winner is the lowest cell with the best matching segment, which has "
        f"{between(best.potential(active))} synapses from active cells"
    )


def least_used(lowest: bool) -> str:
    return (
        f"No segment matches, so {'the lowest' if lowest else 'a'} cell with fewest segments wins"
    )


def wrong_winner(
    at: "ColumnStep", why: str, legal: list[int], found: list[int], best: Dendrite | None
) -> Finding:
    choice = listed(legal) if len(legal) == 1 else f"one of {listed(legal)}"
    message = f"Column {at.column} burst. {why}: {choice}. The trace has {listed(found)}."
    evidence = _evidence(best, at.was)
    return Finding(at.step.number, "winner", at.column, message, legal, found, evidence)


def misprediction(
    at: "ColumnStep",
    rules: Rules,
    world: World,
    active: frozenset[int],
    expected: list[int],
    found: list[int],
) -> Finding:
    """Eq. 1 worked out for the first cell in dispute."""
    cell, connected = min(set(expected) ^ set(found), default=-1), at.givens.connected
    own = [dendrite for dendrite in world if dendrite.cell == cell]
    best = max(own, key=lambda dendrite: dendrite.overlap(active, connected), default=None)
    verdict = (
        "should be predictive, but is not"
        if cell in expected
        else "is predictive, but should not be"
    )
    if best is None:
        message = f"Cell {cell} {verdict}: it should have no segment."
        return Finding(at.step.number, "predict", at.column, message, expected, found)
    values, overlap = rules.hypothesis.values, best.overlap(active, connected)
    message = (
        f"Cell {cell} {verdict}. Its best segment has {between(overlap)} connected synapses "
        f"from active cells, and eq. 1 asks for {threshold(values)}."
    )
    above = best.overlap(active, connected + 1)[1]
    on_threshold = cell in expected and above < values[THETA] + values["strict"]
    if on_threshold:
        message += f" That counts {overlap[1] - above} at exactly {connected / UNIT:g}."
    return Finding(
        at.step.number,
        "predict",
        at.column,
        message,
        expected,
        found,
        _evidence(best, active),
        on_threshold=on_threshold,
    )
