"""A visitor's figures and sweeps, on a real worker thread."""

import json
import shlex
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from explorer.kit.painter import packed
from explorer.pages.reproduce.bench import Bench
from explorer.pages.reproduce.choices import Choices, read
from explorer.pages.reproduce.figure import FigureStudy
from explorer.pages.reproduce.form import form
from explorer.pages.reproduce.sweep import SweepStudy
from explorer.shell.worker import Worker
from htm.experiments import FIGURES, TASKS, Result, Trial
from htm.experiments.baselines import Baseline
from htm.runs import Run

SMALL = Choices("reber", seeds=2, models=("htm", "markov"), settings="preset=classroom steps=400")
SWEEP = Choices(
    sweep=True, seeds=2, tasks=("context",), grid="preset=classroom steps=200\n"
    "activation_threshold = 5, 9\nstrict=true,false",
)  # fmt: skip


class Page:
    def __init__(self, scheduler, choices):
        self.told = []
        self.worker = Worker(self.told.append)
        tell = self.told.append
        self.bench = self.call(Bench, self.worker, scheduler, choices, tell, lambda: None)

    def call(self, function, *arguments):
        future = Future()

        def carry_out():
            try:
                future.set_result(function(*arguments))
            except Exception as error:
                future.set_exception(error)

        self.worker.submit(carry_out)
        return future.result()

    def do(self, name, *arguments):
        return self.call(getattr(self.bench, name), *arguments)

    def frame(self):
        return json.loads(packed(self.do("frame")))

    def says(self, words):
        return self.frame()["job"]["words"] == words


@pytest.fixture
def visit(server, crew, monkeypatch):
    monkeypatch.setattr("explorer.pages.reproduce.bench._LOOK_SECONDS", 0.01)
    crew.make, scheduler, pages = Trial.run, server(), []

    def make(choices):
        pages.append(Page(scheduler, choices))
        return pages[-1]

    yield make
    for page in pages:
        page.worker.close()


def test_a_short_run_has_no_marks_beyond_its_axis():
    (plot,) = FigureStudy(Choices(settings="steps=9700")).scene({})["plots"]
    assert (plot["marks"], plot["lines"][0]["published"]) == ([], [])


@pytest.mark.parametrize("name", FIGURES)
def test_before_any_run_a_figure_has_published_values_and_none_of_ours(name):
    choices = Choices().having("figure", name)
    study = FigureStudy(choices)
    scene = study.scene({})
    cells = [cell for _, row in scene["table"]["rows"] for cell in row]
    assert not any(ours for ours, _ in cells)
    assert any(published for _, published in cells)
    assert not any(line["points"] for plot in scene["plots"] for line in plot["lines"])
    for plot in scene["plots"]:
        styles = [(line["colour"], line["dash"]) for line in plot["lines"]]
        assert plot["kind"] == "bars" or len(set(styles)) == len(styles)
    assert study.command == f"htm-explorer reproduce {name}"


def test_a_figure_fills_in_and_each_point_is_the_run_that_it_opens(visit, crew, until):
    page = visit(SMALL)
    page.do("run")
    crew.allow()
    until(lambda: page.says("8 of 8 runs done"))
    line = page.frame()["scene"]["plots"][1]["lines"][0]
    trials = [t for t in page.bench.study.trials if t.is_htm and t.task == "reber"]
    results = [trial.run() for trial in trials]
    last = [result.y[-1] for result in results]
    assert [run[-1][1] for run in line["runs"]] == pytest.approx(last, abs=1e-4)
    assert line["points"][-1][1] == pytest.approx(sum(last) / 2, abs=1e-4)
    point = {"plot": 1, "line": 0, "seed": 1, "x": 400}
    run = Run.open(page.bench.study.recipe(point, page.bench.results))
    assert run.memory.n_synapses == results[1].measures["synapses"]
    with pytest.raises(ValueError, match="no sequence memory"):
        page.bench.study.recipe(point | {"line": 1}, {})

    classmate = visit(SMALL)
    until(lambda: classmate.says("8 of 8 runs done"))
    assert (classmate.frame()["scene"], len(crew.started)) == (page.frame()["scene"], 8)
    assert classmate.frame()["job"]["verb"] == "Run again"


def test_a_sweep_resumes_after_cancel_and_goes_on_out_of_view(visit, crew, until):
    page = visit(SWEEP)
    assert (page.says("0 of 8 runs done"), crew.started) == (True, [])
    page.do("run")
    crew.allow(3)
    until(lambda: len(crew.started) == 4)
    page.do("cancel")
    until(lambda: crew.killed and page.says("3 of 8 runs done"))
    frame = page.frame()
    assert [bool(cell["text"]) for cell in frame["scene"]["cells"]] == [True, True, True, False]
    assert (len(frame["scene"]["table"]["rows"]), frame["job"]["verb"]) == (3, "Resume")

    page.do("run")
    page.do("choose", {"sweep": "0"})
    assert page.says("The sweep: 3 of 8 runs")
    crew.allow()
    until(lambda: page.frame()["job"]["share"] is None)
    page.do("choose", {"sweep": "1", "measure": "accuracy"})
    until(lambda: page.says("8 of 8 runs done"))
    assert len(crew.started) == 9
    scene = page.frame()["scene"]
    assert (scene["rows"], scene["columns"]) == (["5", "9"], ["true", "false"])
    assert scene["cells"][0]["shade"] > scene["cells"][2]["shade"]  # 8 synapses cannot pass 9.
    recipe = page.bench.study.recipe({"point": scene["cells"][3]["point"], "seed": 1}, {})
    assert (recipe.settings.min_overlap, recipe.seed, recipe.step) == (9, 1, 200)


def test_leaving_ends_the_job(visit, crew, until):
    page = visit(SMALL)
    page.do("run")
    until(lambda: crew.started)
    page.bench.close()
    until(lambda: crew.killed == crew.started)


def test_a_failed_run_is_said_and_tried_again(visit, crew, until):
    page = visit(replace(SMALL, seeds=1, models=("htm",)))
    crew.make = lambda _: Result(error="No such luck.")
    crew.allow()
    page.do("run")
    until(lambda: page.says("0 of 2 runs done, 2 failed"))
    assert page.frame()["scene"]["errors"] == ["HTM: No such luck."]
    crew.make = Trial.run
    page.do("run")
    until(lambda: page.says("2 of 2 runs done"))


def test_a_missing_extra_is_said_and_the_rest_runs(monkeypatch):
    missing = property(lambda self: "Install the extra." * bool(self.needs))
    monkeypatch.setattr(Baseline, "missing", missing)
    study = FigureStudy(Choices())
    assert {trial.model for trial in study.trials} == {"htm", "markov", "elm"}
    assert "Install the extra." in study.scene({})["missing"]


@pytest.mark.parametrize(
    ("choices", "texts", "problem"),
    [
        (SMALL, {"models": ""}, "Tick at least one model"),
        (SMALL, {"settings": "punishment=2"}, "from 0 to 1, not 2"),
        (SMALL, {"settings": "full=true"}, "cannot be typed"),
        (SMALL, {"settings": "steps=2000000"}, "up to 200,000 steps"),
        (SWEEP, {"grid": "scheduler=somewhere"}, "No setting is called 'scheduler'"),
        (SWEEP, {"grid": "noise=0:100 width=1:100"}, "20,200 runs, and the page takes 1,000"),
        (SWEEP, {"grid": "steps=100,2000000"}, "up to 200,000 steps"),
    ],
)
def test_what_cannot_run_is_explained_and_stays_to_be_mended(visit, choices, texts, problem):
    page = visit(choices)
    page.do("choose", texts)
    frame = page.frame()
    assert problem in frame["problem"]
    assert texts.items() <= frame["form"]["values"].items()
    assert (frame["scene"], frame["job"]["can_run"]) == (None, False)
    with pytest.raises(ValueError, match=problem):
        page.do("run")


def test_every_line_that_the_grid_offers_can_run():
    for task in ("fig9", "fig11"):
        choices = Choices(sweep=True, seeds=1, tasks=(task,))
        for line, _ in form(choices)["fields"]:
            assert len(SweepStudy(replace(choices, grid=line)).trials) >= 1, line
    assert [name for name, *_ in form(Choices())["tasks"]] == list(TASKS)


def test_the_ready_made_sweep_flips_every_switch_on_several_tasks():
    choices = Choices(sweep=True)
    for name, text in dict(form(choices)["ready"])["Which switches matter"].items():
        choices = choices.having(name, text)
    study = SweepStudy(choices)
    scene = study.scene({})
    assert "strict=false" in scene["rows"]
    assert set(scene["columns"]) == set(choices.tasks) > {"fig4", "reber"}
    assert "--switches" in shlex.split(study.command)


@pytest.mark.parametrize("choices", [Choices(), SMALL, SWEEP, replace(SWEEP, grid="", models=())])
def test_a_link_holds_the_choices(choices):
    link = {name: text for name, text in choices.link().items() if text is not None}
    assert read(link, pytest.fail) == choices


def test_a_bad_field_of_a_link_is_named_and_the_others_are_kept():
    told = []
    link = {"rep.models": "rls", "rep.figure": "fig10", "rep.seeds": "0", "rep.sedes": "2"}
    choices = read(link, told.append)
    assert (choices.figure, choices.models, choices.seeds) == ("fig10", ("rls",), 3)
    assert [words.split()[2] for words in told] == ["rep.seeds", "rep.sedes"]
    assert read({"rep.v": "2", "rep.figure": "fig9"}, told.append) == Choices()
    assert "reads only 1" in told[-1]


def test_links_of_format_1_still_open():
    path = Path(__file__).parents[2] / "fixtures" / "reproduce-link-v1.json"
    for case in json.loads(path.read_text(encoding="utf-8")):
        choices = read(dict(parse_qsl(case["query"], keep_blank_values=True)), pytest.fail)
        study = (SweepStudy if choices.sweep else FigureStudy)(choices)
        assert (study.command, len(study.trials)) == (case["command"], case["runs"])
