"""The course of one diagnosis: fit the rules, then ask what else would fit."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from htm.memory import RULES, SWITCHES, Settings
from htm.runs.diagnosis import caveats, search
from htm.runs.diagnosis.activation import plain_findings
from htm.runs.diagnosis.candidates import space_for
from htm.runs.diagnosis.episodes import HELD, Givens, episodes_of
from htm.runs.diagnosis.findings import Finding
from htm.runs.diagnosis.hypotheses import RATES, THETA, THETA_M, Box, Hypothesis
from htm.runs.diagnosis.judging import Judge, OutOfEffortError
from htm.runs.diagnosis.results import Diagnosis, Estimate, Objections
from htm.runs.traces.cases import Case
from htm.runs.traces.decoding import Progress

VALUES = (THETA, THETA_M, *RATES)
_INFERRED = (THETA, *RATES)  # θm is a switch, and so is always open.
_LIKELIEST_FIRST = ("nupic", "paper", "literal")
# A stage may take this much work, and half of what one pass over the case took.
_WORK = 40_000
_WITH_ALL_STATES = 10  # Times as much: such a search is almost always finished, and then exact.
_WELL_FOLLOWED = 0.9


def diagnose(case: Case, effort: float = 1, progress: Progress = lambda _: None) -> Diagnosis:
    """Which rules and values fit every step of a case, whatever draws were made.

    `effort` scales the work after which a search is given up; the notes say if one was.

    >>> from htm.runs import Recipe, traces
    >>> from htm.streams import task
    >>> settings = Settings.preset("classroom", rules="nupic", increment=0.15)
    >>> recorded = traces.export(Recipe(settings, task("context", 256)), steps=60)
    >>> recorded["params"]["increment"] = 0.1
    >>> found = diagnose(*traces.from_bytes(traces.to_bytes([recorded])))
    >>> found.explained, found.switches["reinforce"], found.values["increment"]
    (True, ['all'], Estimate(declared=0.1, behaves_as=0.15, fit=[0.15]))
    """
    return _Inquiry(case, effort, progress).run()


class _Inquiry:
    def __init__(self, case: Case, effort: float, progress: Progress) -> None:
        self._case, self._progress, self._stage = case, progress, "Checking the cells"
        self._givens = Givens.of(case)
        episodes = episodes_of(case, self._givens)
        self._plain: list[Finding] = []
        for place, episode in enumerate(episodes):
            self._tick(place / len(episodes))
            self._plain += plain_findings(episode)
        stated = Settings(rules="nupic").to_dict() | case.params
        self._space = space_for(stated, episodes)
        self._declared = self._space.hypothesis({name: stated[name] for name in self._space.bits})
        self._judge = Judge(episodes, self._space, self._tick)
        self._effort = effort
        self._allowance = effort * _WORK
        self._unfinished: list[str] = []
        self._notes: list[str] = []

    def run(self) -> Diagnosis:
        best = self._fit() or self._closest()
        findings = self._plain + [
            self._judge.reworded(*found, best) for found in self._judge.findings(best)
        ]
        if findings:
            if self._plain:  # No search could have explained those.
                self._unfinished.clear()
            return self._diagnosis(best, {name: [] for name in (*SWITCHES, *VALUES)}, {}, findings)
        self._unfinished.clear()
        best, box = self._keeping_declared(best)
        self._notes += self._better_followed(best)
        self._begin("Trying the other settings")
        return self._diagnosis(best, self._alternatives(best, box), self._objections(best), [])

    def _tick(self, share: float) -> None:
        self._progress(f"{self._stage} ({share:.0%} through the trace)")

    def _begin(self, stage: str) -> float:
        """The work at which this stage is to give up."""
        judge, self._stage = self._judge, stage
        stepwise = all(len(episode.steps) == 1 for episode in judge.episodes)
        scale = self._effort * (_WITH_ALL_STATES if stepwise else 1)
        self._allowance = scale * (_WORK + judge.work_of_a_pass / 2)
        return judge.work + self._allowance

    def _named(self, values: Hypothesis) -> Iterator[Hypothesis]:
        return (self._space.hypothesis(values.values | RULES[name]) for name in _LIKELIEST_FIRST)

    def _as_declared(self, *names: str) -> Box:
        return self._space.pinned({n: v for n, v in self._case.params.items() if n in names})

    def _fit(self) -> Hypothesis | None:
        """Trust the declared values first, then doubt one at a time, then all of them."""
        doubts = [(), *((name,) for name in _INFERRED), _INFERRED]
        for doubted in doubts:
            until = self._begin("Inferring the values" if doubted else "Fitting the switches")
            until -= self._allowance * 3 / 4 if len(doubted) == 1 else 0
            box = self._as_declared(*(name for name in _INFERRED if name not in doubted))
            try:
                if found := search.find(self._judge, box, self._declared, until):
                    return found
                if doubted == _INFERRED:  # This box holds all the earlier ones.
                    self._unfinished.clear()
            except OutOfEffortError:
                self._unfinished = ["the search for rules that fit"]
        return None

    def _closest(self) -> Hypothesis:
        self._stage = "Looking for the closest rules"
        self._judge.share_followed(self._declared)  # A whole pass, to size the allowance by.
        until = self._begin(self._stage) + self._allowance
        rule_sets = [RULES[name] for name in _LIKELIEST_FIRST]
        best = search.closest(self._judge, self._declared, rule_sets, until)
        if not self._unfinished:
            return best
        # Rules that are far from the declared ones may be near these.
        until = self._begin("Fitting the switches") + 3 * self._allowance
        with suppress(OutOfEffortError):
            return search.find(self._judge, self._as_declared(*_INFERRED), best, until) or best
        return best

    def _keeping_declared(self, best: Hypothesis) -> tuple[Hypothesis, Box]:
        """A fit that keeps all that it can of what is declared, and the box of the kept values."""
        until = self._begin("Inferring the values")
        kept = values = self._space.everything
        for name in (*_INFERRED, *SWITCHES):
            narrower = kept & self._as_declared(name)
            with suppress(OutOfEffortError):
                if found := search.find(self._judge, narrower, best, until):
                    best, kept = found, narrower
            values = kept if name in _INFERRED else values
        for name in _LIKELIEST_FIRST:  # Where the trace leaves a choice, prefer familiar rules.
            with suppress(OutOfEffortError):
                if found := search.find(
                    self._judge, kept & self._space.pinned(RULES[name]), best, until
                ):
                    best = found
                    break
        if best.values[THETA_M] != self._case.params.get(THETA_M):
            best = self._space.hypothesis(best.values | {THETA_M: best.min_match})
        return best, values

    def _better_followed(self, best: Hypothesis) -> Iterator[str]:
        """Odd rules may fit the declared values only because little can be checked under them."""
        share = self._judge.share_followed(best)
        if share >= _WELL_FOLLOWED or any(best.values.items() >= r.items() for r in RULES.values()):
            return
        until = self._begin("Trying the named rules with other values")
        for rules, doubted in itertools.product(_LIKELIEST_FIRST, _INFERRED):
            kept = self._as_declared(*(name for name in _INFERRED if name != doubted))
            with suppress(OutOfEffortError):
                named = kept & self._space.pinned(RULES[rules])
                other = search.find(self._judge, named, self._declared, until)
                if other and (better := self._judge.share_followed(other)) > share:
                    yield caveats.rival(rules, doubted, other.values[doubted], better)
                    return

    def _alternatives(self, best: Hypothesis, box: Box) -> dict[str, list[Any]]:
        """For each field, the values with which some hypothesis in the box is not ruled out."""
        space, questions = self._space, {}
        for name in (*SWITCHES, *_INFERRED):
            scope, values = box, space.outwards(name, best.values[name])
            if name in _INFERRED and len(space.values(box, name)) == 1:
                # It fits as declared. Does the trace bear that out, the rest being as they are?
                scope = space.pinned({k: v for k, v in best.values.items() if k != name})
                values = values[:3] if name in RATES else values
            for value in values:
                part = scope & space.where(name, [value])
                if name == THETA_M and value != best.values[name]:
                    part &= space.above(THETA, value - 1)  # Above θ it is θ, which says nothing.
                if space.holds_any(part):
                    questions[name, value] = partial(search.any_fits, self._judge, part, best)
        # The thresholds have many values, which must not crowd out the switches.
        switches = {key: ask for key, ask in questions.items() if key[0] not in VALUES}
        numbers = {key: ask for key, ask in questions.items() if key[0] in VALUES}
        answers = search.answers(self._judge, switches, self._allowance)
        answers |= search.answers(self._judge, numbers, self._allowance / 3)
        self._unfinished += dict.fromkeys(key[0] for key in questions if key not in answers)
        return {
            name: [v for v in values if (name, v) in questions and answers.get((name, v), True)]
            for name, values in space.bits.items()
        }

    def _rule_sets(self, best: Hypothesis) -> dict[str, Finding | None]:
        fault = self._plain[0] if self._plain else None
        return {
            name: self._judge.first_finding(named) or fault
            for name, named in zip(_LIKELIEST_FIRST, self._named(best), strict=True)
        }

    def _objections(self, best: Hypothesis) -> Objections:
        """Change each switch alone, and each value to what was declared."""
        changes = [(name, value) for name in RULES["nupic"] for value in self._space.bits[name]]
        changes += [(name, self._case.params[name]) for name in VALUES if name in self._case.params]
        questions = {
            (name, value): partial(
                self._judge.first_finding, self._space.hypothesis(best.values | {name: value})
            )
            for name, value in changes
            if value != best.values[name]
        }
        answers = search.answers(self._judge, questions, self._allowance / 3)
        return {change: finding for change in questions if (finding := answers.get(change))}

    def _diagnosis(
        self,
        best: Hypothesis,
        fits: dict[str, list[Any]],
        objections: Objections,
        findings: list[Finding],
    ) -> Diagnosis:
        case, defaults = self._case, Settings().to_dict()
        settings = {name: defaults[name] for name in HELD} | case.params | best.values
        found = Diagnosis(
            name=case.name,
            n_steps=len(case.steps),
            n_states=sum(step.after is not None for step in case.steps),
            declared=case.params,
            best={name: settings[name] for name in defaults if name in settings},
            followed=self._judge.share_followed(best),
            switches={name: fits[name] for name in SWITCHES},
            values={n: Estimate(case.params.get(n), best.values[n], fits[n]) for n in VALUES},
            rule_sets=self._rule_sets(best),
            objections=objections,
            findings=findings,
            exhaustive=not self._unfinished,
        )
        notes = caveats.notes(case, self._givens, found, self._unfinished)
        return replace(found, notes=[*self._notes, *notes])
