"""What runs on the worker, what is dropped, and what is never done twice."""

import subprocess
import sys
import threading
import time


def until(condition):
    for _ in range(6_000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("It never came about.")


def at_rest(player):
    reached = threading.Event()
    player.worker.submit(reached.set)
    reached.wait()
    until(lambda: not player.runner.playing)


def test_values_that_pass_during_a_fit_are_never_fitted(playground, newcomer):
    player, fitting, go_on = playground(show="box"), threading.Event(), threading.Event()
    newcomer.on_fit = lambda: (fitting.set(), go_on.wait())
    player.do(player.edit, "box", "slack:1.5")
    fitting.wait()
    assert player.runner.doing() == ("Fitting A box", 0)
    for slack in (2, 3, 4):
        player.do(player.edit, "box", f"slack:{slack}")
    go_on.set()
    at_rest(player)
    for name, text in [("probe", "1,1"), ("rate", "20"), ("toggle", "mahalanobis")]:
        player.do(player.edit, name, text)
    at_rest(player)
    assert newcomer.fits == [1.5, 4]
    assert player.bench.parts["land:box"]["side"] > 100


def test_cancel_stops_between_refits_and_going_on_loses_none(playground, newcomer):
    player = playground(show="box", cut="folds")
    newcomer.on_fit = lambda: (
        len(newcomer.fits) == 2 and (player.do(player.cancel), time.sleep(0.1))
    )
    player.do(lambda: None)
    until(lambda: player.stopped)
    player.do(player.edit, "probe", "1,1")
    at_rest(player)
    assert (len(newcomer.fits), player.stopped) == (3, {"box"})
    player.do(player.use, {"n": 1, "bench": "points", "do": "resume"})
    at_rest(player)
    assert len(newcomer.fits) == 6
    assert player.bench.outcomes["box"].verdict


def test_one_detectors_trouble_leaves_the_others_drawn(playground, newcomer):
    newcomer.on_fit = lambda: 1 / 0
    parts = playground(show="box,mahalanobis").drawn()
    assert "ZeroDivisionError" in parts["reading:box"]["trouble"]
    assert parts["land:mahalanobis"]["boundary"]


def test_play_passes_through_the_steps_and_stops_at_the_end(playground):
    player, passed = playground(show="gwr", rows=20, speed="max"), set()
    player.on_change = lambda: passed.add(player.bench.parts.get("inside:gwr", {}).get("seen"))
    player.do(player.play)
    until(lambda: len(passed) > 5 and not player.playing)
    assert player.bench.step is None
    assert player.told == []


def test_models_count_against_the_visitors_memory(playground, monkeypatch):
    monkeypatch.setattr("explorer.pages.novelty.player._WEIGHING_SECONDS", 0)
    player = playground("series", megabytes=0.01, show="kalman")
    player.do(lambda: None)
    until(lambda: player.told)
    at_rest(player)
    assert player.essential_bytes >= 1200 * 8
    assert "memory budget of 0.01 MB" in player.told[0]
    assert player.stopped == {"kalman"}


def test_neither_the_lessons_nor_the_empty_tab_load_the_detectors():
    script = """
import sys
from explorer.teaching import load_lessons
load_lessons()
assert "explorer.pages.novelty.tab" not in sys.modules
import explorer.pages.novelty.tab, explorer.teaching.subjects.novelty
assert not {"htm.novelty", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
