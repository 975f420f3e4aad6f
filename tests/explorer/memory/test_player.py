"""Commands on a real worker thread, in the orders that hands produce."""

import threading

import pytest

from explorer.pages.memory.address import OPENING, Address
from explorer.pages.memory.player import MemoryPlayer
from explorer.shell.worker import Worker
from htm import Settings
from htm.runs import Budget, Recipe, Run
from htm.streams import task


class Desk:
    def __init__(self, recipe, megabytes):
        self.told, self.worker = [], Worker(lambda message: self.told.append(message))
        start = Address(recipe)
        self.player = MemoryPlayer(self.worker, Budget(megabytes), self.told.append, start)
        self.do(("open_first", start))

    def do(self, *commands):
        """Give all the commands at once, and wait until the player has come to rest."""
        player, rested = self.player, threading.Event()
        for name, *arguments in commands:
            player.do(getattr(player, name), *arguments)

        def waiting():
            while player.playing or player.working:
                yield 0.002
            rested.set()

        self.worker.submit(lambda: self.worker.start(self, waiting()))
        assert rested.wait(120)
        return player.run


@pytest.fixture
def desk():
    desks = []

    def make(recipe=OPENING, megabytes=512):
        desks.append(Desk(recipe, megabytes))
        return desks[-1]

    yield make
    for each in desks:
        each.worker.close()


def test_quick_presses_all_count(desk):
    assert desk().do(*[("step",)] * 5, *[("back",)] * 9, ("step",)).step == OPENING.step - 3


def test_an_edit_during_a_seek_lands_where_the_seek_ends(desk):
    page = desk()
    page.do(("run_for", 3_000))
    run = page.do(("seek", 2_000), ("set_rules", "nupic"))
    assert [edit.step for edit in run.recipe().edits] == [2_000]
    assert [recipe.end for recipe in page.player.branches.recipes.values()] == [3_039]


def test_reset_and_a_branch_lose_nothing(desk):
    page = desk()
    digest = page.do(("run_for", 50)).memory.digest()
    assert page.do(("reset",)).memory.n_segments == 0
    run = page.do(("open_branch", *page.player.branches.recipes))
    assert (run.memory.digest(), page.player.branches.recipes) == (digest, {})


def test_a_recipe_that_fails_its_check_leaves_the_open_run(desk):
    page = desk()
    before = page.player.run
    assert page.do(("open", Recipe(step=5, digest="0" * 16))) is before
    assert "other synapses" in page.told[0]


def test_running_to_a_symbol_and_typing_symbols(desk):
    page = desk()
    assert page.do(("run_to_symbol", "D")).step == 44
    run = page.do(("feed", "/ XB", True))
    assert (run.step, run.symbol, run.expected()[0][0]) == (46, "B", "C")
    page.do(("run_to_symbol", "Q"))
    assert page.told == ["This run has no symbol 'Q'."]


def test_stepping_by_phase_takes_five_presses_a_step(desk):
    page = desk()
    run = page.do(("set_by_phase", True), *[("step",)] * 11, ("back",))
    assert (run.step, page.player.view.phase) == (41, 4)


def test_a_change_of_size_keeps_the_rules_and_the_sequences(desk):
    run = desk().do(("set_rules", "nupic"), ("set_preset", "table1"))
    assert run.now.settings == Settings(rules="nupic")
    assert (run.now.stream.sequences, run.now.stream.width) == (OPENING.stream.sequences, 40)


def test_at_the_budget_the_run_pauses_and_can_still_be_reset(desk):
    page = desk(Recipe(Settings(), task("noise")), megabytes=40)
    run = page.do(("run_for", 10**6))
    assert "40 MB" in page.told[0]
    assert Run.open(run.recipe()).step == run.step > 0
    del run
    assert page.do(("reset",), ("run_for", 100)).step == 100


def test_a_run_that_filled_the_budget_opens_again_in_the_same_page(desk):
    page = desk(Recipe(stream=task("noise")), megabytes=64)
    page.do(("run_for", 10_000))
    saved = page.player.run.recipe()
    assert "budget" in page.told.pop()
    assert page.do(("open", saved)).recipe() == saved
    assert (page.told, len(page.player.branches.recipes)) == ([], 1)
