"""The tab's player, scenes and address on a real worker, without a browser."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from explorer.kit.painter import packed
from explorer.pages.compare import link, scenes
from explorer.pages.compare.player import ComparisonPlayer
from explorer.shell.worker import Worker
from explorer.views.compare.difference import magnified
from htm.memory import Settings
from htm.runs import Budget, Edit, Recipe, Run, read_sdrs
from htm.runs.comparison import GALLERY, Plan
from htm.streams import task


class Driven:
    """`do` returns once the command, and any work that it starts, has ended."""

    def __init__(self, megabytes=512):
        self.errors = []
        self.worker = Worker(self.errors.append)
        self.player = ComparisonPlayer(self.worker, Budget(megabytes))

    def do(self, command, *arguments):
        done = threading.Event()
        self.player.do(getattr(self.player, command), *arguments)
        self.player.do(done.set)
        assert done.wait(120)
        return self.player


@pytest.fixture
def driven():
    made = Driven()
    made.do("open", *link.read({}, pytest.fail))
    yield made
    made.worker.close()


def address(player):
    return {name: text for name, text in player.address().items() if text is not None}


def digests(player):
    return [run.memory.digest() for run in (player.comparison.a, player.comparison.b)]


def test_a_change_repeats_the_search_or_returns_to_the_step(driven):
    assert driven.player.finding.step == 8
    player = driven.do("change", "b", {"increment": 0.2})
    assert (player.finding.step, player.finding.cause.fields) == (7, ("increment",))
    driven.do("seek", 50)
    driven.do("set_rules", "a", "literal")
    assert (player.comparison.step, player.finding) == (50, None)
    assert player.comparison.a.now.settings.rule_set == "literal"


def test_dead_cells_are_drawn(driven):
    assert "dead" not in scenes.frame(driven.player)["scene"]["marks"]
    base = Recipe(Settings.preset("classroom"), task("context", 256), edits=(Edit(2, dead=0.5),))
    player = driven.do("fork_from", lambda: Run.open(replace(base, step=4)))
    scene = scenes.frame(player)["scene"]
    in_view = {column for group in scene["groups"] for column in group["columns"]}
    dead = [cell for cell in player.comparison.b.memory.dead_cells if cell // 4 in in_view]
    assert scene["marks"]["dead"].tolist() == dead != []


def test_the_address_brings_back_step_synapses_and_view(driven):
    driven.do("restart", {"dropout": 0.1}, 7)
    driven.do("find", "symbol")
    player = driven.do("choose", 98)
    fields, before = address(player), (digests(player), packed(scenes.frame(player)))
    driven.do("open", *link.of_scenario("prune"))
    driven.do("open", *link.read(fields, pytest.fail))
    assert (digests(player), packed(scenes.frame(player))) == before
    assert address(player) == fields
    assert player.finding.level == "symbol"


@pytest.mark.parametrize(
    ("field", "text"),
    [
        ("cmp.find", "x"),
        ("cmp.show", "x"),
        ("cmp.case", "x"),
        ("cmp.cell", "9999:0"),
        ("cmp.step", "2000000000"),
    ],
)
def test_a_bad_field_of_the_view_is_reported(field, text):
    plan, problems = replace(Plan.default(), b={"prune": False}), []
    assert link.read(plan.to_fields() | {field: text}, problems.append)[0] == plan
    assert len(problems) == 1


@pytest.mark.parametrize("name", GALLERY)
def test_a_scenario_opens_at_its_difference(driven, name):
    player = driven.do("open", *link.read({"cmp.case": name}, pytest.fail))
    shown = scenes.finding(player)
    assert shown["title"].endswith(f"step {GALLERY[name].step}")
    assert GALLERY[name].story in shown["story"]
    assert any(a != b for _, a, b in shown["segment"]["rows"])
    assert link.read(address(player), pytest.fail)[1].case == name


def test_a_fork_starts_from_the_run_and_cannot_go_back_past_it(driven):
    run = Run(Recipe(Settings.preset("classroom", rules="nupic"), task("futures", 256)))
    run.seek(90)
    player = driven.do("fork_from", lambda: run)
    assert digests(player) == [run.memory.digest()] * 2
    assert player.plan.settings("b").rule_set == "paper"
    driven.do("seek", 120)
    driven.do("reset")
    driven.do("back")
    assert player.comparison.step == 90


def test_a_fork_sets_a_python_rule_against_the_settings_own(driven):
    run = Run(Recipe(Settings.preset("classroom"), task("context", 256), learning_rule=id))
    driven.do("fork_from", lambda: run)
    driven.do("restart", {"noise": 1})
    assert driven.do("find", "synapses").finding.cause.fields == ("use_rule",)


def test_a_fork_that_differs_at_once_opens_on_the_difference(driven):
    run = Run(GALLERY["strict"].plan().base)
    run.seek(5)
    found = driven.do("fork_from", lambda: run).finding
    assert (found.step, found.level, found.cause.fields) == (5, "predictions", ("strict",))


def test_a_refused_change_or_link_loses_nothing(driven):
    player = driven.do("seek", 40)
    before = address(player)
    driven.do("change", "a", {"increment": 3})
    driven.do("restart", {"sequences": ""})
    driven.do("open", Plan(replace(Plan.default().base, step=5, digest="0" * 16)), link.Focus())
    assert len(driven.errors) == 3
    assert address(player) == before


def test_a_search_in_vain_goes_further_when_asked_again(driven):
    driven.do("set_rules", "b", "paper")
    assert scenes.finding(driven.player)["title"] == "A and B have equal settings"
    player = driven.do("change", "b", {"evict_segments": False})
    assert scenes.finding(player)["title"] == "No difference in synapses up to step 20,000"
    assert driven.do("find", "synapses").comparison.step == 40_000


def test_a_chosen_cell_shows_the_segment_that_differs_first(driven):
    player = driven.do("choose", driven.player.finding.cell)
    a, b = scenes.finding(player)["segment"]["cards"]
    assert [{bar["permanence"] for bar in card["bars"]} for card in (a, b)] == [{0.21}, {0.16}]


def test_a_large_model_sends_few_cells_but_colours_every_column():
    cells = np.arange(2048 * 32)
    marks = {"only_a": cells[:32_000], "only_b": cells[32_001:64_000], "same": cells[64_000:]}
    scene = magnified(marks, 32, chosen=500)
    sent = np.concatenate(list(scene["marks"].values()))
    assert sent.size < 12_000
    assert np.unique(sent // 32).size == 2048
    assert np.isin(np.arange(500 * 32, 501 * 32), scene["marks"]["only_a"]).all()
    assert [group["title"] for group in scene["groups"]] == [
        "Chosen", "Only A (1,000)", "Only B (1,000)", "Both"
    ]  # fmt: skip


def test_a_comparison_too_long_for_a_link_is_known_as_such():
    words = " ".join(f"{hash((n,)):x}" for n in range(900))
    plan = Plan(Recipe(stream=task("context", sequences=words)))
    assert not link.fits(plan.to_fields(), {})
    assert link.fits(Plan.default().to_fields(), {"run": "x" * 6000})


def test_a_comparison_of_any_length_is_read_from_its_link_and_file():
    plan = replace(Plan.default(), step=5_000_000)
    assert link.read(plan.to_fields(), pytest.fail)[0] == plan
    wordy = [Edit(n, stream={"sequences": f"{n} " + f"{'é' * 59} " * 20_000}) for n in (1, 2)]
    plan = Plan(Recipe(edits=wordy, step=2))
    assert Plan.from_json(plan.to_json(), pytest.fail) == plan


def test_own_inputs_stay_through_changes_until_a_task_is_chosen(driven):
    inputs = read_sdrs([range(n, n + 30) for n in (0, 100, 3_000)])
    player = driven.do("open_inputs", inputs)
    assert [player.plan.settings(side).rule_set for side in "ab"] == ["paper", "nupic"]
    driven.do("restart", {"dropout": 0.1})
    driven.do("set_model", "classroom")
    assert (player.comparison.b.now.inputs, player.plan.base.settings.columns) == (inputs, 3_030)
    driven.do("restart", {"sequences": "AB", "grammar": "none"})
    assert (player.plan.base.inputs, driven.errors) == (None, [])
