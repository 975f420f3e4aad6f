"""A diagnosis and its evidence as plain data, for report.js to draw."""

from dataclasses import dataclass
from typing import Any

from explorer.views.segments import Card, segment_card
from htm.memory import RULE_LABELS, RULES, Segment, Settings
from htm.runs.diagnosis import PHASES, Diagnosis, Finding, SegmentEvidence, summary
from htm.runs.diagnosis.findings import counted
from htm.wording import value_label

Sheet = dict[str, Any]

_ABOUT_CELLS = {"activate": "active", "winner": "winner", "predict": "predictive"}
_MOST_ROWS = 6


@dataclass(frozen=True)
class Exhibit:
    """A finding, with the rules that it contradicts."""

    finding: Finding
    against: str
    changes: dict[str, Any]  # From the best fitting settings.


class Dossier:
    """One diagnosis. The page names an exhibit by its place in `exhibits`."""

    def __init__(self, found: Diagnosis) -> None:
        self.found = found
        self.exhibits: list[Exhibit] = []
        phases = [self._phase(phase, findings) for phase, findings in found.by_phase().items()]
        values = [self._value(name) for name in found.values]
        switches = [self._switch(name) for name in found.switches if name not in found.values]
        self.sheet: Sheet = {
            "explained": found.explained,
            "doubtful": bool(found.misdeclared) or found.followed < 1,
            "headline": summary.headline(found),
            "details": " ".join(summary.details(found)),
            "ruleSets": [self._rule_set(name) for name in found.rule_sets]
            if found.explained
            else [],
            "switches": switches,
            "values": values,
            "phases": phases,
            "notes": found.notes,
        }

    def _add(self, finding: Finding | None, against: str, changes: dict[str, Any]) -> int | None:
        if finding is None:
            return None
        self.exhibits.append(Exhibit(finding, against, changes))
        return len(self.exhibits) - 1

    def _phase(self, phase: str, findings: list[Finding]) -> Sheet:
        firsts: dict[int, int | None] = {}
        for finding in findings:
            firsts.setdefault(finding.step, self._add(finding, "the closest rules", {}))
        title = f"{PHASES[phase]}: {counted(len(firsts), 'step')}"
        return {"title": title, "steps": [*map(list, firsts.items())]}

    def _rule_set(self, name: str) -> Sheet:
        finding, label = self.found.rule_sets[name], RULE_LABELS[name]
        exhibit = self._add(finding, f"the rules “{label}”", RULES[name])
        return {"label": label, "state": "fails" if finding else "fits", "exhibit": exhibit}

    def _objection(self, name: str, value: Any) -> int | None:
        against = f"{summary.SYMBOLS.get(name, name)} = {summary.word(value)}"
        return self._add(self.found.objections.get((name, value)), against, {name: value})

    def _switch(self, name: str) -> Sheet:
        declared, fit = Settings.param[name], self.found.switches[name]
        options = []
        for value in getattr(declared, "objects", (True, False)):
            exhibit = self._objection(name, value)
            state = "fails" if value not in fit else "fits" if exhibit is None else "jointly"
            if not self.found.explained:
                state = "closest" if value == self.found.best[name] else "other"
            label = summary.word(value) if isinstance(value, str) else value_label(declared, value)
            tip = f"{name} = {summary.word(value)}: {value_label(declared, value)}"
            options.append({"label": label, "tip": tip, "state": state, "exhibit": exhibit})
        return {
            "label": declared.label,
            "tip": declared.doc,
            "options": options,
            "open": len(fit) > 1,
        }

    def _value(self, name: str) -> Sheet:
        return {
            "label": Settings.param[name].label,
            "tip": Settings.param[name].doc,
            "account": summary.value_account(self.found, name),
            "wrong": name in self.found.misdeclared,
            "exhibit": self._objection(name, self.found.values[name].declared),
        }

    def evidence(self, place: int) -> Sheet:
        """Expected beside recorded."""
        exhibit, n_findings = self.exhibits[place], len(self.found.findings)
        finding, settings = exhibit.finding, self.found.settings.replace(**exhibit.changes)
        sheet: Sheet = {
            "place": place,
            "step": finding.step,
            "title": f"Step {finding.step:,} against {exhibit.against}",
            "phase": PHASES[finding.phase],
            "message": finding.message,
            "of": n_findings if place < n_findings else 0,
        }
        if finding.phase in _ABOUT_CELLS and finding.column is not None:
            first = finding.column * settings.cells_per_column
            sheet["cells"] = {
                "kind": _ABOUT_CELLS[finding.phase],
                "all": list(range(first, first + settings.cells_per_column)),
                "expected": finding.expected_cells,
                "recorded": finding.recorded_cells,
            }
        if (segment := finding.segment) is None:
            return sheet
        if finding.phase in _ABOUT_CELLS:
            whole = Segment(segment.cell, 0, 0, segment.expected or {})
            title = f"The segment of cell {segment.cell} that decides"
            return sheet | {"cards": [segment_card(whole, segment.active, settings, title=title)]}
        return sheet | {"cards": _side_by_side(segment, settings)} | _differences(segment)


def _side_by_side(segment: SegmentEvidence, settings: Settings) -> list[Card]:
    """Both cards have a place for every source, so that their bars line up."""
    sides = {"Expected": segment.expected, "Recorded": segment.recorded}
    sources = sorted(
        {*(segment.before or ()), *(segment.expected or ()), *(segment.recorded or ())}
    )
    gap = {"permanence": None, "from": None, "to": None, "kind": "silent"}
    cards = []
    for title, synapses in sides.items():
        whole = None if synapses is None else Segment(segment.cell, 0, 0, synapses)
        note = "No such segment." if synapses is None else "" if synapses else "An empty segment."
        card = segment_card(
            whole, segment.active, settings, before=segment.before or {}, title=title, note=note
        )
        if whole is not None:
            bars = {bar["source"]: bar for bar in card["bars"]}
            card["bars"] = [bars.get(source, {"source": source} | gap) for source in sources]
        cards.append(card)
    return cards


def _differences(segment: SegmentEvidence) -> Sheet:
    views = [view or {} for view in (segment.before, segment.expected, segment.recorded)]
    _, expected, recorded = views
    differing = [c for c in sorted({*expected, *recorded}) if expected.get(c) != recorded.get(c)]
    rows = [
        [f"cell {cell}", *(summary.word(view.get(cell, "–")) for view in views)]
        for cell in differing[:_MOST_ROWS]
    ]
    return {"rows": rows, "moreRows": len(differing) - len(rows)}
