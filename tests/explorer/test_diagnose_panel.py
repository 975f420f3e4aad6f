"""The panel's parts that need no browser."""

import json

import pytest

from explorer.pages.diagnose.job import Job
from explorer.pages.diagnose.sheets import Dossier
from htm.runs.diagnosis import diagnose
from htm.runs.diagnosis.examples import EXAMPLES
from tests.htm.runs.diagnosis.foreign import read, record, without


@pytest.mark.parametrize("every", [1, 5])
@pytest.mark.parametrize(
    "bugs", [(), ("duplicate synapses", "no clipping at 1"), ("the worst match learns",)]
)
def test_every_exhibit_can_be_drawn_and_its_bars_line_up(bugs, every):
    case = without(record(50, seed=1, bugs=bugs), "after", every=every)
    dossier = Dossier(diagnose(read(case), effort=0.05))
    sheets = json.loads(json.dumps([*map(dossier.evidence, range(len(dossier.exhibits)))]))
    assert [sheet["step"] for sheet in sheets] == [e.finding.step for e in dossier.exhibits] != []
    for sheet in sheets:
        cards = [card for card in sheet.get("cards", []) if "bars" in card and "rows" in sheet]
        assert all(bar["source"] < 72 for card in cards for bar in card["bars"])
        assert len({tuple(bar["source"] for bar in card["bars"]) for card in cards}) <= 1


def test_a_cancelled_job_stops_and_says_no_more():
    kinds = []

    def hear(job, kind, _):
        kinds.append(kind)
        job.cancel()

    job = Job("example", EXAMPLES["bug"].content, hear)
    job.thread.start()
    job.thread.join()
    assert kinds == ["progress"]
