"""NAB's scoring, against its rules spelt out and against its published scores."""

import json
import math
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import telemetry
from htm import Settings
from htm.errors import InputError
from htm.experiments import nab
from htm.experiments.nab import PROFILES, Ledger
from htm.experiments.nab.corpus import DEVELOPMENT
from htm.pipeline import Pipeline
from htm.runs.series import detectors


def sigmoid(place):
    return -1 if place > 3 else 2 / (1 + math.exp(5 * place)) - 1


def total(scores, windows, threshold, profile):
    """Row by row, at one threshold."""
    alarms = [i for i, score in enumerate(scores) if score >= threshold and i >= 15]
    found = 0.0
    for first, last in windows:
        inside = [i for i in alarms if first <= i <= last]
        place = -(last - min(inside, default=0) + 1) / (last - first + 1)
        found += sigmoid(place) / sigmoid(-1) if inside else -profile.miss
    for i in alarms:
        if not any(first <= i <= last for first, last in windows):
            before = [(i - last) / (last - first) for first, last in windows if last < i]
            found += profile.false_alarm * (sigmoid(before[-1]) if before else -1)
    return found


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from(list(PROFILES.values())))
def test_one_sort_finds_what_trying_every_threshold_does(seed, profile):
    rng, files = np.random.default_rng(seed), []
    for n_windows in (0, 1, 3):
        edges = np.sort(rng.choice(np.arange(14, 100), 2 * n_windows, replace=False))
        scores = np.where(rng.random(100) < 0.1, np.nan, (rng.random(100) ** 8).round(1))
        files.append((scores, edges.reshape(-1, 2).tolist()))
    ledger = Ledger.joined(Ledger.of(*file) for file in files)
    totals = {t: sum(total(*f, t, profile) for f in files) for t in [*np.arange(11) / 10, math.inf]}
    for threshold, expected in totals.items():
        assert ledger.at(threshold, profile).total == pytest.approx(expected)
    best = ledger.best(profile)
    assert best.total == pytest.approx(max(totals.values())) == totals[best.threshold]
    assert best.score == pytest.approx(25 * (best.total + 4 * profile.miss) / (1 + profile.miss))


def test_cases_small_enough_to_follow():
    def at(*rows, windows=((40, 49),)):
        return Ledger.of(np.isin(np.arange(100), rows), windows).at(1)

    assert (at().score, at(40).score, at(40, 41, 49).score, at(14, 40).score) == (0, 100, 100, 100)
    assert at(15, 40).total == at(40, 99).total == pytest.approx(0.89)
    assert at(49).total == pytest.approx(math.tanh(0.25) / math.tanh(2.5))
    assert at(20, 40, 50, 51)[3:] == (1, 3)
    assert at(40, windows=[(2, 5), (40, 40)]).score == 100  # The first is within the probation.
    assert Ledger.of(np.arange(100) == 20, [(40, 49)]).best(nab.Profile(50, 1)).score == 0
    for windows in ([(40, 49), (49, 60)], [(90, 100)], [(-1, 5)]):
        with pytest.raises(InputError, match="do not overlap"):
            Ledger.of(np.zeros(100), windows)


@pytest.mark.parametrize(
    ("name", "thresholds", "published", "optimised"),
    [
        (
            "numenta", (0.5421876907, 0.5751955032, 0.5421876907),
            [70.101056, 63.116842, 74.320244], [70.101056, 63.209185, 74.320244],
        ),
        (
            "ARTime", (0.317486, 0.317585, 0.317486),
            [74.853772, 65.154000, 80.362285], [74.853772, 65.154000, 80.362285],
        ),
    ],
)  # fmt: skip
def test_the_published_scores(public_data, name, thresholds, published, optimised):
    folder = stored(public_data, "scores")
    files = json.loads((folder / "nab_windows.json").read_text())
    with np.load(folder / f"nab_scores_{name}.npz") as scores:
        ledger = Ledger.joined(Ledger.of(scores[file], files[file]["windows"]) for file in files)
    at_theirs = map(ledger.at, thresholds, PROFILES.values())
    assert [round(found.score, 6) for found in at_theirs] == published
    assert [round(ledger.best(profile).score, 6) for profile in PROFILES.values()] == optimised


def stored(public_data, part, source="nab"):
    """Nothing downloads these, so a user may have the taxi data without them."""
    if not (folder := public_data / source / part).is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {folder}")
    return folder


def test_times_become_the_published_rows_and_the_baseline_gets_its_known_score(public_data):
    published = json.loads((stored(public_data, "scores") / "nab_windows.json").read_text())
    files, found = nab.files(stored(public_data, "data").parent, development=True), {}
    assert [file.name for file in files] == DEVELOPMENT
    for file in files:
        series, windows = file.load()
        assert {"rows": len(series), "windows": [*map(list, windows)]} == published[file.name]
        found[file.name] = Ledger.of(detectors.scores("range", series), windows)
    report = nab.report(found)
    assert round(report["standard"], 1) == 48.4 and report["best"]["standard"]["hits"] == 33


@pytest.mark.parametrize(("name", "least"), [("habituating", 75), ("numenta", 67)])
def test_the_targets_hold_on_the_short_files_of_the_development_half(public_data, name, least):
    """All of that half would take half a minute: see docs/nab.md."""
    files = nab.files(stored(public_data, "data").parent, development=True)
    short = [file for file in files if file.name.startswith(("realTraffic", "realAdExchange"))]
    assert nab.report(dict(nab.ledgers(short, name, jobs=1)))["standard"] >= least


def test_event_f1_counts_runs_of_labels_with_three_rows_of_leeway():
    labels, alarms = np.zeros((2, 200), bool)
    labels[[10, 60, 61, 62, 100, 150]] = alarms[[20, 57, 61, 104, 153, 180]] = True
    assert telemetry.tally(alarms, labels) == (3, 2, 2) and telemetry.f1(3, 2, 2) == 4 / 7


def test_the_default_beats_the_two_line_rule_on_the_hourly_telemetry(public_data):
    """These 32 of the 41 series hold 152 of the 165 events. See docs/nab.md for all of them."""
    stored(public_data, "data", "cloud")
    ours, rule = [], []
    for _, series, labels in (file for file in telemetry.files() if len(file.series) < 1_000):
        rows = (
            Pipeline(memory=Settings(columns=256, cells_per_column=4))
            .feed(series.values, series.times)
            .rows
        )
        ours.append(telemetry.tally(rows["alarm"], labels))
        rule.append(telemetry.tally(telemetry.two_line_rule(series.values), labels))
    ours, rule = (telemetry.f1(*np.sum(each, axis=0)) for each in (ours, rule))
    assert ours >= 0.65 and ours > rule
