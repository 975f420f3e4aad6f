"""What a diagnosis found."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from htm.drawn import Drawn
from htm.memory import Settings
from htm.runs.diagnosis.dendrites import COPY
from htm.runs.diagnosis.findings import PHASES, Cause, Finding
from htm.runs.traces.reading import CAPS

MAX_LISTED_FINDINGS = 50  # For each phase, in JSON.
# The rules of which a diagnosis says if the trace never exercised them.
CHECKED_RULES = {
    "predicting": "predicting",
    "increment": "p⁺",
    "decrement": "p⁻",
    "punishment": "punishing",
    "regrow": "growth on old segments",
    "clipping": "clipping at 1",
    "prune": "deleting dead synapses",
    "evict_segments": "a full cell",
    "evict_synapses": "a full segment",
}
# A verdict of "fits" takes this share of the learning, and these rules.
WELL_FOLLOWED, _ESSENTIAL_RULES = 0.9, ("predicting", "increment")

Objections = dict[tuple[str, Any], Finding]  # By a setting's name and value.


@dataclass(frozen=True)
class Estimate:
    """One of θ, θm, p+, p− and p−−."""

    declared: float | None
    behaves_as: float  # In the best fitting rules.
    fit: list[float]  # All that were tried and could not be ruled out.

    @property
    def measured(self) -> bool:
        """Whether the trace singles the value out. If not, `behaves_as` is an assumption."""
        return len(self.fit) == 1


@dataclass(frozen=True, repr=False)
class Diagnosis(Drawn):
    """The rules that one case follows. Its switches, values and rule sets set the causes aside."""

    name: str
    n_steps: int
    n_states: int  # Steps after which all segments were recorded.
    declared: dict[str, Any]
    best: dict[str, Any]  # Every setting: rules that fit or, failing that, the closest found.
    followed: float  # The share of the inputs to a column whose learning could be checked.
    switches: dict[str, list[Any]]  # The values that are not ruled out.
    values: dict[str, Estimate]
    rule_sets: dict[str, Finding | None]  # Where each named one fails, with `best`'s values.
    unexercised: list[str] = field(default_factory=list)  # Keys of CHECKED_RULES.
    causes: list[Cause] = field(default_factory=list)  # Of what `best` does not explain.
    accepted: list[Cause] = field(default_factory=list)  # Causes that no longer count against it.
    ties: Cause | None = None  # How it chooses among equally matching segments, which is no fault.
    # Where `best` fails if only this switch or value is changed. It may still fit with others.
    objections: Objections = field(default_factory=dict)
    exhaustive: bool = True  # False if the limit on effort cut a search short.
    searched_all_rules: bool = True  # False if that was the search for rules that fit.
    notes: list[str] = field(default_factory=list)  # What was assumed, or could not be checked.

    _drawing = "diagnosis:diagnosis"

    def __repr__(self) -> str:
        from htm.runs.diagnosis.summary import details, verdict  # That module imports this one.

        return f"<Diagnosis of {self.name!r}: {' '.join([verdict(self), *details(self)])}>"

    @property
    def explained(self) -> bool:
        return not self.causes

    @property
    def verdict(self) -> Literal["fits", "inconclusive", "departs"]:
        if self.causes:
            return "departs"
        untried = set(_ESSENTIAL_RULES).intersection(self.unexercised)
        return "inconclusive" if untried or self.followed < WELL_FOLLOWED else "fits"

    @property
    def passes(self) -> bool:
        """What `--check` asks: enough was checked, it fits, and it behaves as it declares."""
        return self.verdict == "fits" and not self.misdeclared

    @property
    def findings(self) -> list[Finding]:
        return [finding for cause in self.causes for finding in cause.findings]

    @property
    def fitting_rule_sets(self) -> list[str]:
        fitting = [name for name, finding in self.rule_sets.items() if finding is None]
        return [] if self.causes else fitting

    def accepting(self, names: Iterable[str | int]) -> "Diagnosis":
        """What remains with these causes set aside, each given by its key or its number from 1."""
        chosen = {str(name) for name in names}
        taken = [c for n, c in enumerate(self.causes, 1) if chosen & {c.key, str(n)}]
        left = [cause for cause in self.causes if cause not in taken]
        return replace(self, causes=left, accepted=[*self.accepted, *taken])

    @property
    def settings(self) -> Settings:
        """Our engine, set as `best` is. Caps above the engine's highest are lowered to it."""
        highest = {cap: Settings.param[cap].bounds[1] for cap in CAPS}
        caps = {cap: min(self.best.get(cap, most), most) for cap, most in highest.items()}
        return Settings(**self.best | caps)

    @property
    def undetermined(self) -> list[str]:
        """The switches and values for which more than one setting fits."""
        fits = self.switches | {name: value.fit for name, value in self.values.items()}
        return [name for name, fit in fits.items() if len(fit) > 1]

    @property
    def misdeclared(self) -> list[str]:
        """The settings that do not behave as the trace says that they do."""
        return [name for name, value in self.declared.items() if self.best[name] != value]

    @property
    def unexplained_steps(self) -> list[int]:
        return sorted({finding.step for finding in self.findings})

    def by_phase(self) -> dict[str, list[Finding]]:
        """The findings in the order of the steps, with the phase that fails first put first."""
        groups: dict[str, list[Finding]] = {}
        for finding in sorted(self.findings, key=lambda f: (f.step, list(PHASES).index(f.phase))):
            groups.setdefault(finding.phase, []).append(finding)
        return groups

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "explained": self.explained,
            "verdict": self.verdict,
            "passes": self.passes,
            "causes": [*map(_cause_dict, self.causes)],
            "accepted": [*map(_cause_dict, self.accepted)],
            "ties": self.ties and _cause_dict(self.ties),
            "unexercised": self.unexercised,
            "switches": self.switches,
            "values": {
                name: asdict(estimate) | {"measured": estimate.measured}
                for name, estimate in self.values.items()
            },
            "rule_sets": self.fitting_rule_sets,
            "undetermined": self.undetermined,
            "misdeclared": self.misdeclared,
            "best": self.best,
            "fails_alone": [
                {"field": name, "value": value} | _finding_dict(finding)
                for (name, value), finding in self.objections.items()
            ],
            "steps": self.n_steps,
            "states": self.n_states,
            "followed": round(self.followed, 4),
            "exhaustive": self.exhaustive,
            "unexplained": {
                phase: {
                    "steps": sorted({finding.step for finding in findings}),
                    "findings": [_finding_dict(each) for each in findings[:MAX_LISTED_FINDINGS]],
                }
                for phase, findings in self.by_phase().items()
            },
            "notes": self.notes,
        }


def _cause_dict(cause: Cause) -> dict[str, Any]:
    return {"key": cause.key, "text": cause.text, "steps": cause.steps}


def _finding_dict(finding: Finding) -> dict[str, Any]:
    described = {"step": finding.step, "column": finding.column, "message": finding.message}
    if finding.expected_cells or finding.recorded_cells:
        return described | {"expected": finding.expected_cells, "recorded": finding.recorded_cells}
    if (segment := finding.segment) is None:
        return described
    views = {"before": segment.before, "expected": segment.expected, "recorded": segment.recorded}
    synapses = {
        name: None if view is None else sorted([source % COPY, p] for source, p in view.items())
        for name, view in views.items()
    }
    return described | {"cell": segment.cell} | synapses
