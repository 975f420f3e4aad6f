"""Finds the hypothesis that explains a case best, and most simply."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from htm.memory import RULES, SWITCHES
from htm.runs.diagnosis import search
from htm.runs.diagnosis.closest import closest
from htm.runs.diagnosis.habits import HABITS
from htm.runs.diagnosis.hypotheses import INFERRED, RATES, THETA_M, Box, Hypothesis
from htm.runs.diagnosis.judging import Judge, OutOfEffortError

LIKELIEST_FIRST = ("nupic", "htmcore", "paper", "literal")


class Fitter:
    """`declared` is what the trace says of itself, with the habits that its states prove."""

    def __init__(self, judge: Judge, declared: Hypothesis, params: dict[str, Any]) -> None:
        self._judge, self._space, self._params = judge, judge.space, params
        self._declared = declared
        self.finished = True  # False if the search for rules that fit was cut short.

    def best(self) -> Hypothesis:
        if found := self._exact():
            return self._simplest(found)
        found = self._closest()
        return found if self._judge.verdict(found).finding else self._simplest(found)

    def as_declared(self, *names: str) -> Box:
        return self._space.pinned({n: v for n, v in self._params.items() if n in names})

    def same(self, hypothesis: Hypothesis, *names: str) -> Box:
        return self._space.pinned({name: hypothesis.values[name] for name in names})

    def _found(self, box: Box, liked: Hypothesis, until: float) -> Hypothesis | None:
        with suppress(OutOfEffortError):
            return search.find(self._judge, box, liked, until)
        return None

    def _exact(self) -> Hypothesis | None:
        """Trust the declared values first, then doubt one at a time, then all of them."""
        judge, space, declared = self._judge, self._space, self._declared
        judge.begin("Fitting the switches")
        named = [space.hypothesis(declared.values | RULES[name]) for name in LIKELIEST_FIRST]
        for hypothesis in (declared, *named):
            if not judge.verdict(hypothesis).finding:
                return hypothesis
        for doubted in [(), *((name,) for name in INFERRED), INFERRED]:
            stage = "Inferring the values" if doubted else "Fitting the switches"
            until = judge.begin(stage, 1 / 4 if len(doubted) == 1 else 1)
            box = self.as_declared(*(name for name in INFERRED if name not in doubted))
            for rate in set(doubted).intersection(RATES):  # A rate of 1 would pass for an eviction.
                box &= ~space.bits[rate][1.0] | declared.point
            try:
                if found := search.find(judge, box & self.same(declared, *HABITS), declared, until):
                    return found
                self.finished |= doubted == INFERRED  # That box holds all the earlier ones.
            except OutOfEffortError:
                self.finished = False
        return None

    def _allowed(self) -> Box:
        """Every hypothesis with the habits that are proven."""
        box = self._space.everything
        for name in HABITS:
            if self._declared.values[name]:
                box &= ~self._space.bits[name][False]
        return box

    def _closest(self) -> Hypothesis:
        judge, stage = self._judge, "Looking for the causes"
        judge.begin(stage)
        judge.share_followed(self._declared)  # A whole pass, to size the allowance by.
        rule_sets = [RULES[name] for name in LIKELIEST_FIRST]
        best = closest(judge, self._declared, self._allowed(), rule_sets, judge.begin(stage, 4))
        # Some changes mend nothing but together.
        box = self._allowed() & self.same(best, *INFERRED)
        return self._found(box, best, judge.begin(stage, 1 / 100 if self.finished else 1)) or best

    def _simplest(self, best: Hypothesis) -> Hypothesis:
        """A fit with no needless habit, that keeps all that it can of what is declared."""
        space, until = self._space, self._judge.begin("Inferring the values")
        for name in reversed(HABITS):
            values = space.values(self._allowed(), name)
            simpler = space.where(name, values[: values.index(best.values[name])])
            others = self.same(best, *INFERRED, *(other for other in HABITS if other != name))
            while found := self._found(simpler & others, best, until):
                best = found
                simpler = space.where(name, values[: values.index(best.values[name])])
        kept = self.same(best, *HABITS)
        for name in (*INFERRED, *SWITCHES):
            if found := self._found(kept & self.as_declared(name), best, until):
                best, kept = found, kept & self.as_declared(name)
        for name in LIKELIEST_FIRST:  # Where the trace leaves a choice, prefer familiar rules.
            if found := self._found(kept & space.pinned(RULES[name]), best, until):
                best = found
                break
        if best.values[THETA_M] != self._params.get(THETA_M):
            best = space.hypothesis(best.values | {THETA_M: best.min_match})
        return best

    def rivals(self) -> Iterator[tuple[str, Hypothesis]]:
        """Rule sets that fit too, with one value or some habits changed."""
        until = self._judge.begin("Trying the named rules with other values")
        sound = self.same(self._declared, *HABITS)
        boxes = [sound & self.as_declared(*set(INFERRED) - {doubted}) for doubted in INFERRED]
        for name in LIKELIEST_FIRST:
            for box in (*boxes, self._allowed() & self.as_declared(*INFERRED, THETA_M)):
                named = box & self._space.pinned(RULES[name])
                if found := self._found(named, self._declared, until):
                    yield name, found
