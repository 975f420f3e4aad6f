"""The rule set "htmcore" against htm.core's own steps, and its five switches by hand."""

import gzip
import json
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from htm.memory import RULES, Segment, Settings, Snapshot, TemporalMemory
from htm.memory.presets import HTM_CORE

TRACES = Path(__file__).parents[2] / "traces" / "others"


def memory_with(settings, segments, active=(), winners=None, seed=0):
    """`segments` are (cell, synapses), oldest first, and the oldest was used last."""
    made = [Segment(cell, i - len(segments), -i, s) for i, (cell, s) in enumerate(segments)]
    snapshot = Snapshot.of_segments(made, active, active if winners is None else winners)
    return TemporalMemory.from_snapshot(snapshot, settings, seed)


def segments_after(step):
    return [
        (s["cell"], {source: round(p, 4) for source, p in s["synapses"]})  # From float32.
        for s in step["after"]["segments"]
    ]


def by_cell(segments):
    cells = defaultdict(list)
    for cell, synapses in segments:
        cells[cell].append(dict(synapses))
    return cells


def tied(values):
    return len(values) > 1 and sorted(values)[0] == sorted(values)[1]


def undrawn(synapses, winners):
    """What no draw and no tie decides: how many come from winners, and the others' permanences."""
    return len(synapses.keys() & winners), sorted(
        p for c, p in synapses.items() if c not in winners
    )


def disagreements(name, **changes):
    """Takes each step from htm.core's state before it. Yields each check, and if it failed."""
    (case,) = json.loads(gzip.decompress((TRACES / f"{name}.json.gz").read_bytes()))["cases"]
    settings = Settings(rules="htmcore", **case["params"] | changes)
    segments, active, winners = [], [], []
    for recorded in case["steps"]:
        if recorded["reset"]:
            active = winners = []
        memory = memory_with(settings, segments, active, winners)
        changes = memory.run([recorded["columns"]], watch="all").changes
        yield "cells", memory.active_cells.tolist() != recorded["active"]
        yield "cells", memory.winner_cells.tolist() != recorded["winner"]

        old = by_cell(segments)
        segments = segments_after(recorded)
        theirs = by_cell(segments)
        ours = by_cell((s.cell, s.synapses) for s in memory.snapshot().segments())
        grew, evicted, reinforced = map(changes.cells, ("grew", "evicted", "reinforced"))
        for cell in {*old, *ours, *theirs}:
            if ours[cell] == theirs[cell] == old[cell]:
                continue
            # htm.core settles these ties by a storage slot, which a trace does not show.
            if cell in evicted and tied(
                [round(sum(p * p for p in s.values()), 8) for s in old[cell]]
            ):
                continue
            if cell in reinforced and tied([-len(s.keys() & active) for s in old[cell]]):
                continue
            if cell in grew:
                a, b = (sorted(undrawn(s, winners) for s in side[cell]) for side in (ours, theirs))
                yield "grown", a != b
            else:
                a, b = (sorted(sorted(s.items()) for s in side[cell]) for side in (ours, theirs))
                yield "exact", a != b
        active, winners = recorded["active"], recorded["winner"]


@pytest.mark.parametrize("name", ["htmcore", "htmcore_nocaps", "htmcore_evict"])
def test_every_synapse_that_no_draw_decides_is_as_in_htm_core(name):
    checks = Counter(disagreements(name))
    assert not [kind for kind, failed in checks if failed]
    assert checks["grown", False] > 100


@pytest.mark.parametrize("switch", sorted(HTM_CORE.keys() - {"grow_candidates"}))
def test_the_traces_need_each_switch(switch):
    checks = disagreements("htmcore", **{switch: RULES["nupic"][switch]})
    assert any(failed for _, failed in checks)


@pytest.mark.parametrize(("candidates", "possible"), [("all", True), ("new", False)])
def test_some_draw_raises_a_synapse_as_htm_core_did(candidates, possible):
    """The traces show this rule only through a draw: here, that of cell 132 in step 104."""
    (case,) = json.loads(gzip.decompress((TRACES / "htmcore.json.gz").read_bytes()))["cases"]
    settings = Settings(rules="htmcore", grow_candidates=candidates, **case["params"])
    earlier, step = case["steps"][102:104]
    old, new = (by_cell(segments_after(each))[132] for each in (earlier, step))

    def outcome(seed):
        memory = memory_with(settings, [(132, *old)], earlier["active"], earlier["winner"], seed)
        memory.step([132 // 4])
        return [segment.synapses for segment in memory.segments(132)]

    assert (new in map(outcome, range(60))) == possible


def tiny(**values):
    sizes = {"columns": 8, "cells_per_column": 2, "activation_threshold": 2}
    return Settings(rules="htmcore", **sizes | {"max_new_synapses": 4} | values)


@pytest.mark.parametrize(
    ("candidates", "cap", "expected"),
    [
        ("new", 9, {0: 0.15, 2: 0.15, 14: 0.8, 4: 0.21, 6: 0.21}),
        ("all", 9, {0: 0.21, 2: 0.21, 14: 0.8, 4: 0.21, 6: 0.21}),
        ("new", 5, {0: 0.15, 2: 0.15, 14: 0.8, 4: 0.21, 6: 0.21}),
        ("all", 5, {0: 0.21, 2: 0.21, 4: 0.21, 6: 0.21}),  # Room is made for four, and two come.
        ("all", 2, {0: 0.15, 2: 0.15}),  # With no room, none is met.
    ],
)
def test_growth_that_meets_old_synapses(candidates, cap, expected):
    settings = tiny(grow_candidates=candidates, max_new_synapses=6, max_synapses_per_segment=cap)
    memory = memory_with(settings, [(8, {0: 0.05, 2: 0.05, 14: 0.9})], [0, 2, 4, 6])
    memory.step([4])
    assert memory.segments(8)[0].synapses == expected


def test_growth_stops_at_the_last_new_synapse_and_draws_which():
    def grown(seed):
        memory = memory_with(
            tiny(max_new_synapses=3), [(8, {0: 0.05, 2: 0.05})], [0, 2, 4], None, seed
        )
        memory.step([4])
        return tuple(memory.segments(8)[0].synapses.values())

    assert set(map(grown, range(30))) == {(a, b, 0.21) for a in (0.15, 0.21) for b in (0.15, 0.21)}


@pytest.mark.parametrize(("by", "kept"), [("recency", {2: 0.4, 4: 0.4}), ("permanence", {6: 0.6})])
def test_a_full_cell_weighs_squares_and_not_sums(by, kept):
    settings = tiny(cells_per_column=1, max_segments_per_cell=2, evict_segments_by=by)
    memory = memory_with(settings, [(7, {2: 0.4, 4: 0.4}), (7, {6: 0.6})], [0])
    memory.step([7])
    assert [segment.synapses for segment in memory.segments(7)] == [kept, {0: 0.21}]


def test_files_from_before_these_switches_keep_their_rule_sets():
    for rules in ("literal", "paper", "nupic"):
        stored = {name: Settings(rules=rules).to_dict()[name] for name in Settings.required()}
        assert not stored.keys() & HTM_CORE.keys()
        assert Settings(**stored).rule_set == rules
    assert Settings(rules="htmcore").with_rules("nupic") == Settings(rules="nupic")
