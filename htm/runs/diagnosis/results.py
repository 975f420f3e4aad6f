"""What a diagnosis found."""

from dataclasses import asdict, dataclass, field
from typing import Any

from htm.drawn import Drawn
from htm.memory import Settings
from htm.runs.diagnosis.findings import PHASES, Finding
from htm.runs.traces.reading import CAPS

MAX_LISTED_FINDINGS = 50  # For each phase, in JSON.

Objections = dict[tuple[str, Any], Finding]  # By a setting's name and value.


@dataclass(frozen=True)
class Estimate:
    """One of θ, θm, p+, p− and p−−."""

    declared: float | None
    behaves_as: float  # In the best fitting rules.
    fit: list[float]  # All that were tried and could not be ruled out.


@dataclass(frozen=True, repr=False)
class Diagnosis(Drawn):
    name: str
    n_steps: int
    n_states: int  # Steps after which all segments were recorded.
    declared: dict[str, Any]
    best: dict[str, Any]  # Every setting: rules that fit or, failing that, the closest found.
    followed: float  # The share of the inputs to a column whose learning could be checked.
    switches: dict[str, list[Any]]  # The values that fit every step. Empty if nothing does.
    values: dict[str, Estimate]
    rule_sets: dict[str, Finding | None]  # Where each named one fails, with `best`'s values.
    # Where `best` fails if only this switch or value is changed. It may still fit with others.
    objections: Objections = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)  # What `best` leaves unexplained.
    exhaustive: bool = True  # False if the limit on effort cut a search short.
    notes: list[str] = field(default_factory=list)  # What was assumed, or could not be checked.

    _drawing = "diagnosis:diagnosis"

    def __repr__(self) -> str:
        from htm.runs.diagnosis.summary import details, headline  # That module imports this one.

        return f"<Diagnosis of {self.name!r}: {' '.join([headline(self), *details(self)])}>"

    @property
    def explained(self) -> bool:
        return not self.findings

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
            "switches": self.switches,
            "values": {name: asdict(estimate) for name, estimate in self.values.items()},
            "rule_sets": [name for name, finding in self.rule_sets.items() if finding is None],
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


def _finding_dict(finding: Finding) -> dict[str, Any]:
    described = {"step": finding.step, "column": finding.column, "message": finding.message}
    if finding.expected_cells or finding.recorded_cells:
        return described | {"expected": finding.expected_cells, "recorded": finding.recorded_cells}
    if (segment := finding.segment) is None:
        return described
    views = {"before": segment.before, "expected": segment.expected, "recorded": segment.recorded}
    synapses = {k: None if v is None else [*map(list, sorted(v.items()))] for k, v in views.items()}
    return described | {"cell": segment.cell} | synapses
