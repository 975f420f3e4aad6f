"""Holds a column's expected segments against the recorded ones, in whatever order they come."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from htm.fields import UNIT
from htm.runs.diagnosis.dendrites import Dendrite, Units, World
from htm.runs.diagnosis.findings import Finding, SegmentEvidence, counted, listed, permanences
from htm.runs.diagnosis.stepping import ColumnStep
from htm.runs.traces.cases import NEVER_USED

Fault = tuple[str, str]  # Phase and sentence.


def unmatched(expected: World, recorded: World) -> tuple[list[Dendrite], list[Dendrite]]:
    """What is left of each side after pairing as many segments as can be."""
    alike: dict[tuple[int, frozenset[int]], list[Dendrite]] = defaultdict(list)
    for theirs in recorded:
        alike[theirs.cell, theirs.sources].append(theirs)
    missing = []
    for ours in (dendrite for dendrite in expected if not dendrite.draws):
        twins = alike[ours.cell, ours.sources]
        twin = next((theirs for theirs in twins if theirs.sure == ours.sure), None)
        twins.remove(twin) if twin else missing.append(ours)
    left = [theirs for twins in alike.values() for theirs in twins]
    partners: dict[Dendrite, Dendrite] = {}  # Recorded: expected.

    def pair(ours: Dendrite, tried: set[Dendrite]) -> bool:
        """A segment with open draws may fit several, so an earlier one may have to move over."""
        fitting = [
            d for d in left if d.cell == ours.cell and d not in tried and ours.admits(d.sure)
        ]
        tried.update(fitting)
        for theirs in sorted(fitting, key=partners.__contains__):
            if theirs not in partners or pair(partners[theirs], tried):
                partners[theirs] = ours
                return True
        return False

    missing += [ours for ours in expected if ours.draws and not pair(ours, set())]
    return missing, [theirs for theirs in left if theirs not in partners]


def misdated(at: ColumnStep, start: World, recorded: World) -> Finding | None:
    """Checks `last_used` on full cells, where it decides what goes. Any clock will do."""
    if len(recorded) < at.givens.max_segments or not at.step.learn:
        return None
    owned = Counter(dendrite.cell for dendrite in recorded)
    full = tuple(
        dendrite for dendrite in recorded if owned[dendrite.cell] >= at.givens.max_segments
    )
    if not start or NEVER_USED in {dendrite.last_used for dendrite in (*start, *full)}:
        return None
    latest = max(dendrite.last_used for dendrite in start)
    for dendrite in at.firing(full, at.active):
        if dendrite.last_used < latest:
            message = (
                f"Cell {dendrite.cell} is full, and one of its segments is active. Its last_used "
                f"should be renewed, but is {dendrite.last_used}, so it may be evicted too soon."
            )
            return Finding(at.step.number, "grow", at.column, message)
    return None


def difference(
    at: ColumnStep, start: World | None, missing: list[Dendrite], extra: list[Dendrite]
) -> Finding:
    """The first difference in words. `start` is given if only one step led here from it."""
    cell = (missing or extra)[0].cell
    ours = missing[0] if missing else None
    theirs = _most_like(ours or extra[0], extra)
    if ours and theirs and ours.origin is not None and start:
        # Each side may have evicted the segment that the other kept.
        untouched = [dendrite.sure for dendrite in start if dendrite.cell == cell]
        theirs = None if theirs.sure != ours.origin and theirs.sure in untouched else theirs
    recorded = theirs.sure if theirs else None
    expected = ours.closest_to(recorded or {}) if ours else None
    before = ours.origin if ours else None
    if ours is None and theirs is not None:
        earlier = _most_like(theirs, start or ())
        before = earlier.sure if earlier and earlier.sources >= theirs.sources else None

    adapting = "reinforce" if at.is_input else "punish"
    if expected is None or recorded is None:
        faults = [_segment_fault("grow" if at.is_input else adapting, before, expected, recorded)]
    else:
        single = start is not None
        faults = list(_synapse_faults(at, adapting, before or {}, expected, recorded, single))
    # Overlapping pools can disagree with a record in a way that no one synapse shows.
    phase, sentence = faults[0] if faults else ("grow", "no legal draw leaves these synapses.")
    if not at.step.learn and start is not None:
        sentence += " Learning was off."
    return Finding(
        at.step.number,
        "learn" if start is None else phase,
        at.column,
        f"Cell {cell}: {sentence}",
        segment=SegmentEvidence(cell, at.was, *map(permanences, (before, expected, recorded))),
        # A wrong size also hides what the synapses would have been.
        weight=len(faults)
        + (len(expected or ()) != len(recorded or ()))
        + max(len(missing), len(extra)),
    )


def _most_like(model: Dendrite, others: Iterable[Dendrite]) -> Dendrite | None:
    own = [other for other in others if other.cell == model.cell]
    return max(own, key=lambda other: len(other.sources & model.sources), default=None)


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
            old, due, found = (f"{side[first] / UNIT:g}" for side in (before, expected, recorded))
            fate = f"stay at {old}" if old == due else f"go from {old} to {due}"
            sentence = f"the synapse from {kind}cell {first} should {fate}, but is {found}."
            yield adapting, sentence + _also(cells)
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
    return f" The same goes for {len(cells) - 1} more." if len(cells) > 1 else ""
