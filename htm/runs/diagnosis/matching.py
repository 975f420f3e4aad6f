"""Holds a column's expected segments against the recorded ones, in whatever order they come."""

from collections.abc import Iterator

from htm.fields import UNIT
from htm.runs.diagnosis.dendrites import Dendrite, Units, World
from htm.runs.diagnosis.findings import Finding, SegmentEvidence, counted, listed, permanences
from htm.runs.diagnosis.stepping import ColumnStep

Fault = tuple[str, str]  # Phase and sentence.


def unmatched(expected: World, recorded: World) -> tuple[list[Dendrite], list[Dendrite]]:
    """What is left of each side after pairing as many segments as can be."""
    partners: dict[Dendrite, Dendrite] = {}  # Recorded: expected.
    by_cell: dict[int, list[Dendrite]] = {}
    for theirs in recorded:
        by_cell.setdefault(theirs.cell, []).append(theirs)

    def pair(ours: Dendrite, tried: set[Dendrite]) -> bool:
        """A segment with open draws may fit several, so an earlier one may have to move over."""
        fitting = [d for d in by_cell.get(ours.cell, ()) if d not in tried and ours.admits(d.sure)]
        tried.update(fitting)
        for theirs in sorted(fitting, key=partners.__contains__):
            if theirs not in partners or pair(partners[theirs], tried):
                partners[theirs] = ours
                return True
        return False

    missing = [ours for ours in expected if not pair(ours, set())]
    return missing, [theirs for theirs in recorded if theirs not in partners]


def difference(
    at: ColumnStep, start: World | None, missing: list[Dendrite], extra: list[Dendrite]
) -> Finding:
    """The first difference in words. `start` is given if only one step led here from it."""
    cell = (missing or extra)[0].cell
    ours = missing[0] if missing else None
    theirs = _most_like(ours.sources if ours else extra[0].sources, cell, extra)
    recorded = theirs.sure if theirs else None
    expected = ours.closest_to(recorded or {}) if ours else None
    before = ours.origin if ours else None
    if ours is None and theirs is not None:
        earlier = _most_like(theirs.sources, cell, list(start or ()))
        before = earlier.sure if earlier and earlier.sources >= theirs.sources else None

    adapting = "reinforce" if at.is_input else "punish"
    if expected is not None and recorded is not None:
        faults = list(
            _synapse_faults(at, adapting, before or {}, expected, recorded, bool(start is not None))
        )
    else:
        faults = [
            _segment_fault(adapting if not at.is_input else "grow", before, expected, recorded)
        ]
    # Overlapping pools can disagree with a record in a way that no one synapse shows.
    phase, sentence = faults[0] if faults else ("grow", "No legal draw leaves these synapses.")
    if not at.step.learn and start is not None:
        sentence += " Learning was off."
    views = map(permanences, (before, expected, recorded))
    return Finding(
        at.step.number,
        "learn" if start is None else phase,
        at.column,
        f"Cell {cell}: {sentence}",
        segment=SegmentEvidence(cell, at.was, *views),
        weight=len(faults) + max(len(missing), len(extra)) - 1,
    )


def _most_like(sources: frozenset[int], cell: int, others: list[Dendrite]) -> Dendrite | None:
    own = [other for other in others if other.cell == cell]
    return max(own, key=lambda other: len(other.sources & sources), default=None)


def _segment_fault(
    phase: str, before: Units | None, expected: Units | None, recorded: Units | None
) -> Fault:
    size = counted(len(expected or recorded or {}), "synapse")
    if expected is None:
        fate = "should not have been created" if before is None else "should have been deleted"
    else:
        fate = "should have been created" if before is None else "is gone, but should have stayed"
    return phase, f"a segment with {size} {fate}."


def _synapse_faults(
    at: ColumnStep, adapting: str, before: Units, expected: Units, recorded: Units, single: bool
) -> Iterator[Fault]:
    """One sentence for each kind of thing that is wrong."""
    wrong = [c for c in sorted(expected.keys() & recorded) if expected[c] != recorded[c]]
    for heard in (True, False):
        if cells := [c for c in wrong if c in before and (c in at.was) == heard]:
            first = cells[0]
            kind = ("active " if heard else "silent ") if single else ""
            yield (
                adapting,
                f"the synapse from {kind}cell {first} was {before[first] / UNIT:g} and should now "
                f"be {expected[first] / UNIT:g}, but is {recorded[first] / UNIT:g}.{_also(cells)}",
            )
    for cells, fate in (
        (sorted(recorded.keys() & before.keys() - expected.keys()), "should be gone, but is there"),
        (sorted(expected.keys() & before.keys() - recorded.keys()), "is gone, but should be there"),
    ):
        if cells:
            first = cells[0]
            value = recorded.get(first, expected.get(first, 0))
            at_cap = max(len(expected), len(recorded)) >= at.givens.max_synapses
            yield (
                "grow" if at.is_input and at_cap and value > 0 else adapting,
                f"the synapse from cell {first}, at {value / UNIT:g}, {fate}.{_also(cells)}",
            )
    ours, theirs = expected.keys() - before.keys(), recorded.keys() - before.keys()
    if len(ours) != len(theirs):
        yield "grow", f"a segment should gain {counted(len(ours), 'synapse')}, not {len(theirs)}."
    elif ours != theirs:
        sources = listed(sorted(theirs - ours)[:8])
        yield "grow", f"a segment grew from {sources}, which no legal draw could have picked."
    if cells := [c for c in wrong if c not in before]:
        first = cells[0]
        yield (
            "grow",
            f"the new synapse from cell {first} should be {expected[first] / UNIT:g}, "
            f"but is {recorded[first] / UNIT:g}.{_also(cells)}",
        )


def _also(cells: list[int]) -> str:
    return f" So with {len(cells) - 1} more." if len(cells) > 1 else ""
