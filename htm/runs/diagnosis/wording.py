"""Says in words why a column's cells are not those that a hypothesis expects."""

from typing import TYPE_CHECKING, Any

from htm.fields import UNIT
from htm.runs.diagnosis.dendrites import Bounds, Dendrite, World
from htm.runs.diagnosis.findings import Finding, SegmentEvidence, listed, permanences
from htm.runs.diagnosis.hypotheses import THETA

if TYPE_CHECKING:
    from htm.runs.diagnosis.stepping import ColumnStep


def threshold(values: dict[str, Any]) -> str:
    return f"{'>' if values['strict'] else '≥'} {values[THETA]}"


def between(bounds: Bounds) -> str:
    low, high = bounds
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def shown(dendrite: Dendrite, active: frozenset[int], title: str) -> SegmentEvidence:
    """A segment that decides about some cells. It is the same in all three views."""
    synapses = permanences(dendrite.wiring.closest_to({}))
    return SegmentEvidence(dendrite.cell, active, synapses, synapses, synapses, title)


def _one_of(cells: list[int]) -> str:
    return listed(cells) if len(cells) == 1 else f"one of {listed(cells)}"


def not_the_best_match(at: "ColumnStep", world: World, best: list[Dendrite], won: int) -> Finding:
    was, legal = at.was, sorted({dendrite.cell for dendrite in best})
    message = (
        f"Column {at.column} burst. The best matching segment has "
        f"{between(best[0].wiring.potential(was))} synapses from active cells, so "
        f"{_one_of(legal)} should win. The trace has cell {won}."
    )
    rivals = [shown(best[0], was, f"Cell {best[0].cell} matches best")]
    if own := [dendrite for dendrite in world if dendrite.cell == won]:
        closest = max(own, key=lambda dendrite: dendrite.wiring.potential(was))
        rivals.append(shown(closest, was, f"Cell {won} won"))
    number, pattern = at.step.number, "not_best_match"
    return Finding(number, "winner", at.column, pattern, message, legal, [won], rivals=(*rivals,))


def not_the_least_used(at: "ColumnStep", rule: str, legal: list[int], won: int) -> Finding:
    message = (
        f"Column {at.column} burst. No segment matches, so {rule} wins: {_one_of(legal)}. "
        f"The trace has cell {won}."
    )
    number, pattern = at.step.number, "not_least_used"
    return Finding(
        number, "winner", at.column, pattern, message, legal, [won], detail=f"not {rule}"
    )


def misprediction(
    at: "ColumnStep", world: World, moment: int, expected: list[int], found: list[int]
) -> Finding:
    """Eq. 1 worked out for the first cell in dispute."""
    cell, connected = min(set(expected) ^ set(found), default=-1), at.givens.connected
    active, values = at.episode.active(moment), at.rules.hypothesis.values
    pattern, verdict = ("false_prediction", "is predictive, but should not be")
    if cell in expected:
        pattern, verdict = ("missed_prediction", "should be predictive, but is not")
    own = [dendrite for dendrite in world if dendrite.cell == cell]
    best = max(own, key=lambda dendrite: dendrite.wiring.overlap(active, connected), default=None)
    if best is None:
        message = f"Cell {cell} {verdict}: it should have no segment."
        return Finding(at.step.number, "predict", at.column, pattern, message, expected, found)
    overlap = best.wiring.overlap(active, connected)
    message = (
        f"Cell {cell} {verdict}. Its best segment has {between(overlap)} connected synapses "
        f"from active cells, and eq. 1 asks for {threshold(values)}."
    )
    above = best.wiring.overlap(active, connected + 1)[1]
    if cell in expected and above < values[THETA] + values["strict"]:
        message += f" That counts {overlap[1] - above} at exactly {connected / UNIT:g}."
    segment = shown(best, active, f"The segment of cell {cell} that decides")
    return Finding(at.step.number, "predict", at.column, pattern, message, expected, found, segment)
