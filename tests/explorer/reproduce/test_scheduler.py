"""How visitors share the server's processes and finished runs."""

import os

from explorer.tabs.reproduce import scheduler
from explorer.tabs.reproduce.archive import Archive
from explorer.tabs.reproduce.orders import Account, Order
from htm.experiments import Result, Store, Trial

RUNS = Trial.for_seeds("context", "htm", range(12))


def placed(at, trials, **options):
    order = Order(trials, Account(), **options)
    at.place(order)
    return order


def test_a_class_that_runs_one_figure_makes_each_run_once(server, crew, until):
    at = server(slots=2)
    orders = [placed(at, RUNS) for _ in range(30)]
    until(lambda: orders[0].seconds == 2)
    assert crew.started == RUNS[:2]
    crew.allow()
    until(lambda: not at.orders)
    assert crew.started == RUNS
    assert all(
        [order.results[t].measures["seed"] for t in RUNS] == [*range(12)] for order in orders
    )

    late = placed(server(), RUNS)  # Another process, or another day.
    until(lambda: late.ended)
    assert (late.results, crew.started) == (orders[0].results, RUNS)
    again = placed(at, RUNS[:1], fresh=True)
    until(lambda: again.ended)
    assert crew.started == [*RUNS, RUNS[0]]


def test_whoever_has_had_least_goes_next(server, crew, until):
    at = server()
    crew.seconds = lambda trial: 2.5 if trial.seed < 6 else 1.0
    placed(at, RUNS[:3])
    until(lambda: crew.started)
    placed(at, RUNS[6:])
    crew.allow()
    until(lambda: not at.orders)
    assert [trial.seed for trial in crew.started if trial.seed != 2][:6] == [0, 6, 7, 8, 1, 9]


def test_a_run_is_killed_only_when_its_last_visitor_cancels(server, crew, until):
    at = server()
    first, second = placed(at, RUNS), placed(at, RUNS)
    until(lambda: crew.started)
    first.end()
    crew.allow(1)
    until(lambda: len(crew.started) == 2)
    assert (crew.killed, first.results, list(second.results)) == ([], {}, RUNS[:1])
    second.end()
    until(lambda: crew.killed)
    assert (crew.killed, at.archive.is_claimed(RUNS[1])) == (RUNS[1:2], False)


def test_two_processes_of_a_server_divide_the_runs(server, crew, until):
    one = placed(server(), RUNS[:2])
    until(lambda: crew.started)
    other = placed(server(), RUNS[:2])
    until(lambda: len(crew.started) == 2)
    crew.allow()
    until(lambda: one.ended and other.ended)
    assert (crew.started, len(one.results), len(other.results)) == (RUNS[:2], 2, 2)


def test_a_dead_process_loses_its_claim(server):
    archive = server().archive
    archive.renew_claim(RUNS[0])
    assert archive.is_claimed(RUNS[0])
    for path in (Store().folder / "page").iterdir():
        os.utime(path, (0, 0))
    assert not archive.is_claimed(RUNS[0])


def test_a_demo_stops_a_job_and_keeps_what_finished(server, crew, until):
    crew.allow(2)
    order = placed(server(), RUNS, most_seconds=2.5)
    until(lambda: crew.killed)
    assert "stops a job after 2.5 seconds" in order.why
    assert (list(order.results), crew.killed) == (RUNS[:2], RUNS[2:3])


def test_a_very_long_run_gives_way_only_if_someone_waits(server, crew, until):
    at = server()
    crew.seconds = lambda trial: 1.0 if trial.seed else 500.0
    long = placed(at, RUNS[:1])
    until(lambda: long.seconds == 500)
    assert not long.ended
    placed(at, RUNS[1:2])
    until(lambda: len(crew.started) == 2)
    assert "while other visitors were waiting" in long.results[RUNS[0]].error


def test_the_slots_are_for_the_whole_server(monkeypatch):
    class Memory:
        total = 64 * 2**30

    monkeypatch.setattr(scheduler.joblib, "cpu_count", lambda: 8)
    monkeypatch.setattr(scheduler.psutil, "virtual_memory", lambda: Memory)
    assert [scheduler.slots_for(processes) for processes in (1, 3, 4)] == [8, 2, 2]
    Memory.total = 8 * 2**30
    assert [scheduler.slots_for(processes) for processes in (1, 4)] == [2, 1]


def test_the_archive_is_bounded_and_never_deletes_a_commands_results(server, tmp_path):
    Store().put(RUNS[0], Result())
    archive = Archive(most=3)
    for age, trial in enumerate(RUNS[1:]):
        archive.put(trial, Result())
        os.utime(Store(tmp_path / "page").path(trial), (age, age))
    assert [trial for trial in RUNS if archive.get(trial)] == [RUNS[0], *RUNS[-3:]]


def test_the_archive_does_without_a_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HTM_EXPLORER_RESULTS", str(tmp_path / "file" / "results"))
    archive = Archive()
    archive.put(RUNS[0], Result(x=[1], y=[0.5]))
    assert archive.get(RUNS[0]) == Result(x=[1], y=[0.5])
