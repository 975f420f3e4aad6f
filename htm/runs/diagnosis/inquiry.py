"""The course of one diagnosis: fit the rules, then ask what else would fit."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from htm.memory import RULES, SWITCHES, Settings
from htm.runs.diagnosis import caveats, search
from htm.runs.diagnosis.activation import plain_findings
from htm.runs.diagnosis.candidates import space_for
from htm.runs.diagnosis.episodes import HELD, Givens, episodes_of
from htm.runs.diagnosis.findings import Finding
from htm.runs.diagnosis.hypotheses import RATES, THETA, THETA_M, Box, Hypothesis
from htm.runs.diagnosis.judging import Judge
from htm.runs.diagnosis.results import Diagnosis, Estimate
from htm.runs.diagnosis.search import OutOfEffortError
from htm.runs.traces.cases import Case
from htm.runs.traces.decoding import Progress

VALUES = (THETA, THETA_M, *RATES)
_INFERRED = (THETA, *RATES)  # θm is a switch, and so is always open.
_LIKELIEST_FIRST = ("nupic", "paper", "literal")
# Each stage of a search may take this many column steps, and as many for each input to a column.
_WORK, _WORK_PER_INPUT = 60_000, 6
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
        for episode in episodes:
            self._tick()
            self._plain += plain_findings(episode)
        stated = Settings(rules="nupic").to_dict() | case.params
        self._space = space_for(stated, episodes)
        self._declared = self._space.hypothesis({name: stated[name] for name in self._space.bits})
        self._judge = Judge(episodes, self._space, self._tick)
        inputs = sum(step.columns.size for step in case.steps)
        self._allowance = effort * (_WORK + _WORK_PER_INPUT * inputs)
        self._unfinished: list[str] = []
        self._notes: list[str] = []

    def run(self) -> Diagnosis:
        best = self._fit()
        if best is None:
            until = self._begin("Looking for the closest rules")
            best = search.closest(
                self._judge, [self._declared, *self._named(self._declared)], until
            )
        findings = self._plain + [finding for _, finding in self._judge.findings(best)]
        if findings:
            return self._diagnosis(best, {name: [] for name in (*SWITCHES, *VALUES)}, findings)
        best, box = self._keeping_declared(best)
        self._doubt_if_unfollowed(best)
        return self._diagnosis(best, self._alternatives(best, box), [])

    def _tick(self) -> None:
        self._progress(self._stage)

    def _begin(self, stage: str) -> float:
        """The work at which this stage is to give up."""
        self._stage = stage
        return self._judge.work + self._allowance

    def _named(self, values: Hypothesis) -> Iterator[Hypothesis]:
        return (self._space.hypothesis(values.values | RULES[name]) for name in _LIKELIEST_FIRST)

    def _as_declared(self, *names: str) -> Box:
        return self._space.pinned({n: v for n, v in self._case.params.items() if n in names})

    def _fit(self) -> Hypothesis | None:
        """Trust the declared values first, then doubt one at a time, then all of them."""
        doubts = [(), *((name,) for name in _INFERRED), _INFERRED]
        for doubted in doubts:
            until = self._begin("Inferring the values" if doubted else "Fitting the switches")
            box = self._as_declared(*(name for name in _INFERRED if name not in doubted))
            try:
                share = until - self._allowance * (2 / 3 if len(doubted) == 1 else 0)
                if found := search.find(self._judge, box, self._declared, share):
                    return found
            except OutOfEffortError:
                if doubted == _INFERRED:
                    self._unfinished.append("the search for rules that fit")
        return None

    def _keeping_declared(self, best: Hypothesis) -> tuple[Hypothesis, Box]:
        """A fit with as many declared values as can be kept, and the box that keeps them."""
        self._unfinished.clear()
        until, box = self._begin("Inferring the values"), self._space.everything
        for name in _INFERRED:
            narrower = box & self._as_declared(name)
            with suppress(OutOfEffortError):
                if found := search.find(self._judge, narrower, best, until):
                    best, box = found, narrower
        # Where the trace leaves a choice, prefer a familiar set of rules, and what it declares.
        for named in self._named(best):
            keeps_declared = all(
                named.values[name] == value or best.values[name] != value
                for name, value in self._case.params.items()
                if name in named.values
            )
            if keeps_declared and self._judge.verdict(named).finding is None:
                best = named
                break
        for name in (THETA_M, *SWITCHES):
            if name in self._case.params:
                declared = self._space.hypothesis(best.values | {name: self._case.params[name]})
                best = best if self._judge.verdict(declared).finding else declared
        return best, box

    def _doubt_if_unfollowed(self, best: Hypothesis) -> None:
        """Odd rules may fit only because little can be checked under them. Say so."""
        share = self._judge.share_followed(best)
        if share >= _WELL_FOLLOWED or not all(self._rule_sets(best).values()):
            return
        until = self._begin("Trying the named rules with other values")
        for rules in _LIKELIEST_FIRST:
            for doubted in _INFERRED:
                kept = self._as_declared(*(name for name in _INFERRED if name != doubted))
                box = kept & self._space.pinned(RULES[rules])
                with suppress(OutOfEffortError):
                    other = search.find(self._judge, box, self._declared, until)
                    if other and (better := self._judge.share_followed(other)) > share:
                        self._notes.append(caveats.rival(rules, doubted, other, better))
                        return

    def _alternatives(self, best: Hypothesis, box: Box) -> dict[str, list[Any]]:
        space = self._space
        fits: dict[str, list[Any]] = {}
        for name in dict.fromkeys((THETA, *SWITCHES, *RATES)):
            until = self._begin("Trying the other settings") - self._allowance / 2
            scope = box
            if name in _INFERRED and box & space.masks[name] != space.masks[name]:
                # It fits as declared. Does the trace bear that out, the rest being as they are?
                scope = space.pinned({k: v for k, v in best.values.items() if k != name})
            elif name == THETA_M:  # Above θ it acts as θ, so higher values say nothing new.
                highest = max(
                    space.values(box, THETA) if len(space.values(box, THETA)) == 1 else fits[THETA]
                )
                scope &= space.where(name, {*range(1, highest + 1), best.values[name]})
            fit, untried = search.values_that_fit(self._judge, scope, name, best, until)
            fits[name] = [value for value in space.bits[name] if value in (*fit, *untried)]
            self._unfinished += [name] if untried else []
        return fits

    def _rule_sets(self, best: Hypothesis) -> dict[str, Finding | None]:
        fault = self._plain[0] if self._plain else None
        return {
            name: self._judge.first_finding(named) or fault
            for name, named in zip(_LIKELIEST_FIRST, self._named(best), strict=True)
        }

    def _objections(
        self, best: Hypothesis, fits: dict[str, list[Any]]
    ) -> Iterator[tuple[tuple[str, Any], Finding]]:
        for name, fit in fits.items():
            tried = [self._case.params.get(name)] if name in VALUES else self._space.bits[name]
            for value in tried:
                if fit and value not in (None, best.values[name]):
                    changed = self._space.hypothesis(best.values | {name: value})
                    if finding := self._judge.first_finding(changed):
                        yield (name, value), finding

    def _diagnosis(
        self, best: Hypothesis, fits: dict[str, list[Any]], findings: list[Finding]
    ) -> Diagnosis:
        case, defaults = self._case, Settings().to_dict()
        found = Diagnosis(
            name=case.name,
            n_steps=len(case.steps),
            n_states=sum(step.after is not None for step in case.steps),
            declared=case.params,
            best={name: defaults[name] for name in HELD} | case.params | best.values,
            followed=self._judge.share_followed(best),
            switches={name: fits[name] for name in SWITCHES},
            values={n: Estimate(case.params.get(n), best.values[n], fits[n]) for n in VALUES},
            rule_sets=self._rule_sets(best),
            objections=dict(self._objections(best, fits)),
            findings=findings,
        )
        notes = caveats.notes(case, self._givens, found, self._unfinished)
        return replace(found, notes=[*self._notes, *notes])
