"""Where nothing fits: the rules, habits and values that leave least unexplained."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from htm.runs.diagnosis.episodes import Episode
from htm.runs.diagnosis.findings import Finding
from htm.runs.diagnosis.habits import HABITS
from htm.runs.diagnosis.hypotheses import Box, Hypothesis
from htm.runs.diagnosis.judging import Judge

Place = tuple[Episode, int | None]  # With a column.
Change = dict[str, Any]

_COST_OF_BREAKING, _COST_OF_HIDING, _COST_OF_A_GROSS_FAULT = 3, 3, 6
_SAMPLES = 8  # Of each pattern of finding, on which a change is tried first.
_SAME = 1e-6


def closest(
    judge: Judge, start: Hypothesis, allowed: Box, rule_sets: list[Change], until: float
) -> Hypothesis:
    """Make the change that mends most, again and again, and then undo those that are not needed.

    A change is to a whole rule set or to one field. It must mend far more than it breaks: a bug
    that spares half of the segments is not a memory that never punishes.
    """
    space, climb = judge.space, _Climb(judge, start, until)
    singles = [
        {name: value}
        for name in space.bits
        for value in space.outwards(name, start.values[name])
        if allowed & space.bits[name][value]
    ]
    while any(climb.take(change) for change in climb.promising([*rule_sets, *singles])):
        pass
    for name in reversed(space.bits):
        values = space.outwards(name, start.values[name])
        for value in values[: values.index(climb.best.values[name])]:
            if allowed & space.bits[name][value] and climb.undo(name, value):
                break
    return climb.best


def _weight(episode: Episode, finding: Finding | None) -> float:
    if finding is None:
        return 0
    # A column is left at its first contradiction, so an early one hides more.
    unseen = (episode.steps[-1].number - finding.step) / len(episode.steps)
    # A wrong cell hides the column's learning, and a needless change all that the rules omit.
    hides_more = finding.phase in ("activate", "winner") or finding.pattern == "needless_change"
    return (_COST_OF_A_GROSS_FAULT if hides_more else finding.faults) * (1 + 4 * unseen)


class _Climb:
    def __init__(self, judge: Judge, start: Hypothesis, until: float) -> None:
        self._judge, self._until, self.best = judge, until, start
        self._blame = dict(self._blamed(start))

    def _blamed(self, hypothesis: Hypothesis) -> Iterator[tuple[Place, float]]:
        for episode, finding in self._judge.findings(hypothesis):
            yield (episode, finding.column), _weight(episode, finding)
        # After a wrong prediction a column's next step cannot be judged, which is no advantage.
        for episode, column, outcome in self._judge.outcomes(hypothesis):
            if outcome.missed and not (outcome.waived or outcome.finding or episode.steps[1:]):
                yield (episode, column), _COST_OF_HIDING

    def _changed(self, change: Change) -> Hypothesis:
        return self._judge.space.hypothesis(self.best.values | change)

    def promising(self, changes: list[Change]) -> list[Change]:
        """Those that mend some of a sample of the findings, by how much, and then as given."""
        groups: dict[str, list[tuple[Episode, Finding]]] = defaultdict(list)
        for episode, finding in self._judge.findings(self.best):
            groups[finding.pattern].append((episode, finding))
        samples = [(group[:: -(-len(group) // _SAMPLES)], len(group)) for group in groups.values()]

        def gain(change: Change) -> float:
            hypothesis, total = self._changed(change), 0.0
            if hypothesis.point == self.best.point or self._judge.work > self._until:
                return 0
            for sample, size in samples:
                for episode, old in sample:
                    new = self._judge.finding_at(episode, old.column, hypothesis)
                    total += (_weight(episode, old) - _weight(episode, new)) * size / len(sample)
            return total

        gains = [(gain(change), change) for change in changes]
        return [change for n, change in sorted(gains, key=lambda pair: -pair[0]) if n > _SAME]

    def take(self, change: Change, least_gain: float = _SAME) -> bool:
        judge, hypothesis = self._judge, self._changed(change)
        if judge.work > self._until:
            return False
        gain, left = sum(self._blame.values()), {}
        for place, weight in self._blamed(hypothesis):
            left[place] = weight
            gain -= weight if place in self._blame else _COST_OF_BREAKING * weight
            if gain < least_gain:
                return False
        # Rules under which columns cannot be followed would escape blame for anything.
        if judge.share_followed(hypothesis) < 0.8 * judge.share_followed(self.best):
            return False
        # This habit waives some learning, so it must earn its place by the predictions.
        is_new = change.get("predicts_early") and not self.best.values["predicts_early"]
        if is_new and self._mispredictions(hypothesis) >= self._mispredictions(self.best):
            return False
        self.best, self._blame = hypothesis, left
        return True

    def undo(self, name: str, value: Any) -> bool:
        """Take a simpler value if that is no worse. A habit must wholly explain some place."""
        if name not in HABITS:
            return self.take({name: value}, -_SAME)
        hypothesis, findings = self._changed({name: value}), self._judge.findings
        faulty = {(episode, finding.column) for episode, finding in findings(self.best)}
        if any(
            (episode, finding.column) not in faulty for episode, finding in findings(hypothesis)
        ):
            return False
        self.best, self._blame = hypothesis, dict(self._blamed(hypothesis))
        return True

    def _mispredictions(self, hypothesis: Hypothesis) -> int:
        return sum(f.phase in ("predict", "activate") for _, f in self._judge.findings(hypothesis))
