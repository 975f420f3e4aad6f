"""Groups the findings that no known habit explains, and says what each group's steps share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from htm.runs.diagnosis.episodes import Givens
from htm.runs.diagnosis.findings import Cause, Finding
from htm.runs.traces.cases import RecordedStep

PATTERNS = {
    "burst_though_predicted": "a column bursts although it had a predictive cell",
    "predicted_cells_silent": "some of a column’s predictive cells do not fire",
    "partial_burst": "a column with no predictive cell does not burst",
    "stray_cells": "cells fire that are neither predicted nor in a bursting column",
    "burst_winners": "a bursting column does not have exactly one winner",
    "predicted_winners": "the winners of a column that did not burst are not its active cells",
    "not_best_match": "a burst is won by another segment than the best matching one",
    "not_least_used": "with no matching segment, a burst is won by the wrong cell",
    "missed_prediction": "cells with an active segment are not predictive",
    "false_prediction": "cells are predictive without an active segment",
    "not_reinforced": "segments that should be reinforced are left as they were",
    "not_punished": "segments that should be punished are left as they were",
    "needless_change": "segments change that should be left as they were",
    "reinforced_active": "reinforcing moves synapses from active cells by the wrong amount",
    "reinforced_silent": "reinforcing moves synapses from silent cells by the wrong amount",
    "punished_active": "punishing moves synapses from active cells by the wrong amount",
    "punished_silent": "punishing moves synapses from silent cells by the wrong amount",
    "drift": "permanences are not what the steps since the last state should leave",
    "synapse_kept": "synapses stay that should be deleted",
    "synapse_lost": "synapses vanish that should stay",
    "wrong_synapse_evicted": "a full segment evicts the wrong synapses",
    "grows_more": "segments grow more synapses than they should",
    "grows_fewer": "segments grow fewer synapses than they should",
    "growth_source": "synapses grow from cells that no legal draw could pick",
    "initial_permanence": "new synapses do not start at the initial permanence",
    "segment_not_created": "a new segment is not created where one is due",
    "segment_created": "a new segment is created where none is due",
    "segment_kept": "segments stay that should be deleted",
    "segment_lost": "segments vanish that should stay",
    "wrong_segment_evicted": "a full cell evicts the wrong segment",
    "too_many": "the recorded totals are higher than the rules allow",
    "too_few": "the recorded totals are lower than the rules allow",
    "miscounted": "the recorded totals are not those of the listed segments",
}
_MOST = 0.6  # The share of a group that must have a detail for it to be mentioned.
_SEVERAL, _MANY = 3, 10  # Fewer than this may share a trait by chance.


def grouped(findings: list[Finding], steps: list[RecordedStep], givens: Givens) -> list[Cause]:
    groups: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[finding.pattern].append(finding)
    by_number = {step.number: step for step in steps}
    causes = []
    for pattern, group in groups.items():
        text = PATTERNS[pattern] + _detail(group)
        traits = ", ".join(_traits(group, by_number, givens))
        causes.append(Cause.of(pattern, f"{text}; {traits}" if traits else text, group))
    return causes


def _detail(group: list[Finding]) -> str:
    ((detail, count),) = Counter(finding.detail for finding in group).most_common(1)
    if not detail or count < _MOST * len(group):
        return ""
    return f": {detail}" if count == len(group) else f": mostly {detail}"


def _traits(
    group: list[Finding], steps: Mapping[int, RecordedStep], givens: Givens
) -> Iterator[str]:
    """What holds wherever the pattern shows, and not everywhere else."""
    numbers = sorted({finding.step for finding in group})
    tests: dict[str, tuple[int, Callable[[RecordedStep], bool]]] = {
        "always with learning off": (1, lambda step: not step.learn),
        "always just after a reset": (_SEVERAL, lambda step: step.reset),
        "always two steps after a reset": (
            _MANY,
            lambda step: steps.get(step.number - 1, step).reset and not step.reset,
        ),
    }
    for words, (least, test) in tests.items():
        shared = len(numbers) >= least and all(test(steps[number]) for number in numbers)
        if shared and not all(map(test, steps.values())):
            yield words
    if len(numbers) < _SEVERAL:
        return
    if numbers[-1] - numbers[0] < len(steps) / 3:
        yield f"only from step {numbers[0]:,} to {numbers[-1]:,}"
    columns = {finding.column for finding in group}
    if len(columns) == 1 and None not in columns:
        yield f"always in column {columns.pop()}"
    elif len(group) >= _MANY and givens.width > 1:
        yield from _cell_traits(group, steps, givens)


def _cell_traits(
    group: list[Finding], steps: Mapping[int, RecordedStep], givens: Givens
) -> Iterator[str]:
    if not all(finding.segment and finding.phase != "learn" for finding in group):
        return
    cells = {finding.segment.cell for finding in group if finding.segment}
    if len(positions := {cell % givens.width for cell in cells}) == 1:
        yield f"always on cell {positions.pop()} of a column"
    elif len(cells) >= _MANY and len(parities := {cell % 2 for cell in cells}) == 1:
        yield f"always on {'odd' if parities.pop() else 'even'}-numbered cells"
    if all(finding.phase == "reinforce" for finding in group):
        active = (givens.among(steps[f.step].now.active, f.column or 0) for f in group)
        if len(bursts := {len(cells) == givens.width for cells in active}) == 1:
            yield f"always in {'bursting' if bursts.pop() else 'predicted'} columns"
