"""Sharing the processor."""

import threading
import time
from itertools import count

import pytest

from explorer.kit.jobs import JobRunner
from explorer.shell.turns import Turns
from explorer.shell.worker import Worker
from htm.errors import InputError


class Owner:
    pass


def test_whoever_worked_least_goes_next_and_only_one_at_a_time():
    turns, order = Turns(at_once=1, lease=60), []
    greedy, modest = Owner(), Owner()
    with turns.turn(greedy):
        time.sleep(0.01)

    def work(owner):
        with turns.turn(owner):
            order.append(owner)

    threads = [threading.Thread(target=work, args=[owner]) for owner in (greedy, modest)]
    with turns.turn(Owner()):
        for waiting, thread in enumerate(threads, 1):
            thread.start()
            while turns.waiting < waiting and thread.is_alive():
                time.sleep(0.001)
        assert order == []
    for thread in threads:
        thread.join()
    assert order == [modest, greedy]


def test_a_worker_that_is_stuck_holds_nobody_up():
    turns, stuck, freed = Turns(at_once=1, lease=0.01), threading.Event(), threading.Event()
    first, second = Worker(print, turns), Worker(print, turns)
    first.submit(lambda: (stuck.set(), freed.wait()))
    stuck.wait()
    second.submit(freed.set)
    assert freed.wait(60)
    first.close()
    second.close()


def test_a_slow_run_is_drawn_once_a_step(open_tab):
    lab, drawn = open_tab("dynamics", {"dyn.dipole.speed": "5"}), []
    lab.listeners.append(lambda: drawn.append(lab.position))
    lab.act("play")
    lab.workspace.jobs.run_until(lambda: len(drawn) == 4)
    assert drawn == sorted(set(drawn))


def test_endless_work_ends_at_the_limit_and_the_tab_goes_on(open_tab):
    lab = open_tab("dynamics", jobs=JobRunner(longest_job=0.05))
    start = lab.position
    lab.activity.work("Counting", (0.5 for _ in count()), pytest.fail)
    with pytest.raises(InputError, match=r"after 0\.05 seconds of work"):
        lab.workspace.settle()
    lab.act("step")
    assert (lab.position, lab.activity.moving) == (start + 1, False)
