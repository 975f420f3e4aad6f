"""Sharing the processor."""

import queue
import threading
import time
from itertools import count

from explorer.pages.player import Player
from explorer.shell.turns import Turns
from explorer.shell.worker import Worker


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


class Counter(Player):
    stride, playable = 1, property(lambda self: self)

    def __init__(self, worker, speed):
        super().__init__(worker, speed)
        self.steps = 0

    def advance(self, n):
        self.steps += n


def test_a_slow_run_is_drawn_once_a_step():
    player, drawn = Counter(Worker(print), speed=5), queue.SimpleQueue()
    player.on_change = lambda: drawn.put(player.steps)
    player.do(player.play)
    steps = [drawn.get(timeout=60) for _ in range(4)]
    player.worker.close()
    assert steps == sorted(set(steps))


def test_endless_work_ends_at_the_workers_limit_and_the_player_goes_on():
    said = queue.SimpleQueue()
    player = Counter(Worker(said.put, longest_job=0.05), speed=5)
    player.do(player.work, "Counting", (0.5 for _ in count()), lambda: said.put("finished"))
    assert "after 0.05 seconds of work" in said.get(timeout=60)
    player.do(player.step)
    player.do(lambda: said.put((player.steps, player.moving)))
    assert said.get(timeout=60) == (1, False)
    player.worker.close()
