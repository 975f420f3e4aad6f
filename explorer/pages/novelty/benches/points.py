"""Points in the plane: each detector's landscape, boundary and insides, and a probe."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from explorer.pages.fields import read_number
from explorer.pages.novelty.benches import clouds
from explorer.pages.novelty.benches.bench import LOADING, Bench
from explorer.pages.novelty.benches.clouds import Cloud
from explorer.pages.novelty.benches.state import BLANK, OWN, Drawn
from explorer.pages.novelty.benches.survey import Learner, Survey
from explorer.pages.novelty.benches.verdicts import (
    Cut,
    Outcome,
    cut_field,
    rate_field,
    verdicts,
)
from explorer.pages.novelty.own_file import OwnPlane
from explorer.pages.novelty.work import SCENE, Ongoing, Steps, Task
from explorer.views.novelty import drawing, landscape
from htm.fields import Count, Flag, brief
from htm.novelty import DETECTORS, EXAMPLES, Detector, Example
from htm.novelty.rows import LARGEST, Floats

_DRAWN_TESTS = 80


class Options(Drawn):
    rows = Count(
        300, bounds=(10, clouds.MOST_POINTS), label="Points", doc="How many a ready-made cloud has."
    )
    outliers = Count(
        0,
        bounds=(0, 100),
        label="Outliers in training",
        doc="Stray points that the detectors are told are normal.",
    )
    clump = Flag(False, label="Outliers in one clump", doc="Otherwise they are strewn about.")
    tests = Flag(
        False, label="Show novel test points", doc="Points that a detector should call novel."
    )
    landscapes = Flag(
        True, label="Show the landscapes", doc="Without them, you can guess before you probe."
    )
    wide = Flag(False, label="Zoom out", doc="Outliers and test points do so by themselves.")
    rate = rate_field(5)
    cut = cut_field("fresh", "folds", "own")


class Points(Bench):
    name = "points"
    OPTIONS = Options
    IN_VIEW = ("outliers", "rate")
    TELLING = ("mahalanobis", "parzen", "one_class_svm", "som", "gwr", "fuzzy_art")
    OPENING = "ring", ("mahalanobis", "gwr")
    OF_THE_DATA = ("step", "probe", "drawn", "erased")
    FILE = OwnPlane

    def examples(self) -> Mapping[str, tuple[str, str]]:
        flat = (e for e in EXAMPLES.values() if e.columns == 2 and e.kind in ("vectors", "sets"))
        return {e.key: (e.title, "Clouds") for e in flat} | {BLANK: ("Blank sheet", "Your own")}

    def takes(self, detector: type[Detector]) -> bool:
        return detector.kind in ("vectors", "sets")

    def about(self) -> str:
        return super().about() or "Choose Draw, and drag over a picture."

    def _case(self, example: Example, own_threshold: bool) -> dict[str, str]:
        plain = {"rows": str(example.rows), "outliers": "0", "drawn": "", "erased": "", "step": ""}
        cut = {"cut": "own" if own_threshold else "folds"}
        return super()._case(example, own_threshold) | plain | cut

    def fail(self, key: str) -> None:
        super().fail(key)
        self.values["tests"], self._failing = True, key

    def open_file(self, name: str, content: bytes) -> None:
        """The table is shown as it is, with its novel rows and without made-up outliers."""
        super().open_file(name, content)
        labelled = self.own is not None and "normal" in self.own.choices
        self.values |= {"outliers": 0, "tests": labelled}

    def picture(self) -> dict[str, Any]:
        hidden = () if self.values["landscapes"] else ("land:",)
        return {name: part for name, part in self.parts.items() if not name.startswith(hidden)}

    # The probe and the drawing.

    def _own_fields(self) -> dict[str, str]:
        probe = ",".join(map(repr, self.probe or ()))
        return {"probe": probe, "drawn": self.drawn, "erased": self.erased}

    def set_probe(self, text: str) -> None:
        """Without a place, it stands on a novel point."""
        self._failing = ""  # The detector whose mistake the probe is yet to be put on.
        self.probe = tuple(_numbers(text, LARGEST, most=2)[0].tolist()) if text else None

    def set_drawn(self, text: str) -> None:
        self.drawn = clouds.packed(clouds.unpacked(text))

    def set_erased(self, text: str) -> None:
        self.erased = clouds.packed(clouds.unpacked(text))

    def do_draw(self, text: str) -> None:
        self.set_drawn(self.drawn + self._marks(text))

    def _marks(self, text: str) -> str:
        """From shares of the picture as it is shown."""
        places = self._data().window.places(_numbers(text, 1, 2 * clouds.MOST_MARKS))
        return clouds.packed(self._source().window.shares(places))

    def do_erase(self, text: str) -> None:
        """Only the strokes that take away a point of the ready-made cloud need to be kept."""
        strokes, source = clouds.unpacked(self._marks(text)), self._source()
        left = source.window.shares(source.train)
        left = left[~clouds.rubbed_out(left, clouds.unpacked(self.erased))]
        erased = self.erased
        for stroke in strokes[:, None]:
            if (gone := clouds.rubbed_out(left, stroke)).any():
                left, erased = left[~gone], erased + clouds.packed(stroke)
        self.set_erased(erased)
        drawn = clouds.unpacked(self.drawn)
        self.drawn = clouds.packed(drawn[~clouds.rubbed_out(drawn, strokes)])

    def do_clear(self, _: str) -> None:
        self.drawn = self.erased = ""

    # The scene.

    def _origin(self) -> tuple[Any, ...]:
        drawn_by = self.values["seed"], self.values["rows"]
        return (self.own,) if self.data == OWN else (self.data, *drawn_by)

    def _source(self) -> Cloud:
        def load() -> Cloud:
            if self.own and self.data == OWN:
                self._own_data()
                return clouds.of_file(self.own)
            if self.data == BLANK:
                return clouds.blank()
            return clouds.of_example(EXAMPLES[self.data], *self._origin()[1:])

        return self.memo.now(SCENE, "source", self._origin(), load)

    def _scene(self) -> Steps[Cloud]:
        if not self.memo.holds(SCENE, "source", self._origin()) and self.data == OWN:
            yield LOADING
        source = self._source()
        spoilt = (self.values[name] for name in ("outliers", "clump", "seed"))
        edits: Any = self.drawn, self.erased, *spoilt, self.values["wide"] or self.values["tests"]
        cloud = self.memo.now(SCENE, "cloud", (source, edits), lambda: source.edited(*edits))
        online = [key for key in self.shown if DETECTORS[key].online and len(cloud.train)]
        self.end = max((len(self._learner(key, cloud).order) for key in online), default=0)
        basis = cloud, self.values["tests"]
        self.parts["scene"] = self.memo.now(SCENE, "drawn", basis, lambda: self._drawn(cloud))
        if (key := self._failing) and self.is_failing(key):
            survey, cut = yield from self._survey(key, cloud)
            self.probe = survey.mistake(cut, "false_alarms" in DETECTORS[key].card.failure.expect)
        self._failing = ""
        self.parts["probe"] = self.place(cloud).tolist()
        return cloud

    def _drawn(self, cloud: Cloud) -> dict[str, Any]:
        window, tests = cloud.window, cloud.novel if self.values["tests"] else cloud.novel[:0]
        return {
            "low": window.low.tolist(),
            "span": window.span.tolist(),
            "axes": cloud.axes,
            "points": window.listed(cloud.train),
            "outliers": cloud.outliers,
            "tests": window.listed(tests[:: len(tests) // _DRAWN_TESTS + 1]),
            "edited": bool(self.drawn or self.erased),
            "note": cloud.note,
        }

    def place(self, cloud: Cloud) -> Floats:
        """Where the probe is."""
        if self.probe:
            return np.array(self.probe)
        if not len(cloud.novel):
            return cloud.window.places(np.full(2, 0.5))
        if self.data in EXAMPLES and EXAMPLES[self.data].kind == "sets":
            return cloud.novel.mean(axis=0)
        return cloud.novel[0]

    # Each detector.

    def _learner(self, key: str, cloud: Cloud) -> Learner:
        settings = self.resolved(key)
        return self.memo.now(
            key,
            "learner",
            (cloud, settings),
            lambda: Learner(DETECTORS[key](**settings), cloud.train),
        )

    def _survey(self, key: str, cloud: Cloud) -> Steps[tuple[Survey, Cut]]:
        kind, settings, memo = DETECTORS[key], self.resolved(key), self.memo
        if len(cloud.train) < kind.least_rows:
            raise ValueError("It needs more points to learn from. Draw some.")
        learner = self._learner(key, cloud) if kind.online else None
        midway = learner and self.step is not None and self.step < len(learner.order)
        step, title = self.step if midway else None, kind.card.title
        basis = cloud, settings, step

        def fit() -> Detector:
            if learner and step is not None:
                return learner.at(step)
            return kind(**settings).fit(cloud.train)

        def survey() -> Survey:
            learnt = learner.order[:step] if learner and midway else None
            return Survey.of(detector, cloud, learnt)

        detector = yield from memo.later(key, "fit", basis, Task(f"Fitting {title}"), fit)
        fresh = None if self.values["cut"] == "folds" else cloud.fresh
        if midway:  # Refitting would judge a detector that has finished.
            fresh = cloud.train if cloud.fresh is None else cloud.fresh
        cut = yield from self._cut(key, basis, detector, fresh)
        return (yield from memo.later(key, "survey", basis, Task(f"Mapping {title}"), survey)), cut

    def _panel(self, key: str) -> Steps[None]:
        cloud = yield from self._scene()
        survey, cut = yield from self._survey(key, cloud)
        memo, title, met = self.memo, DETECTORS[key].card.title, self._met(survey.detector, cloud)
        probed = survey, met.tobytes()
        probing = Task(f"Probing {title}")
        score = yield from memo.later(key, "score", probed, probing, lambda: survey.score(met))
        self._settle(key, survey.outcome(cut, score, self.values["tests"]))
        if self.parts.get(f"inside:{key}") is not survey.inside:
            self.parts.pop(f"met:{key}", None)
        self.parts[f"inside:{key}"] = survey.inside
        normal = survey.normal if cut.normal is None else cut.normal
        self.parts[f"among:{key}"] = drawing.among(normal, cut.threshold, score)
        self._paint(key, survey, cut)

        looking = Task(f"Looking into {title}", extra=survey.grid is not None)
        meeting = partial(survey.meeting, met)
        self.parts[f"met:{key}"] = yield from memo.later(key, "met", probed, looking, meeting)
        sharper = memo.now(key, "sharper", survey, lambda: Ongoing(survey.sharpening()))
        yield from sharper.steps(lambda _: Task(f"Sharpening {title}", extra=True))
        self._paint(key, survey, cut)

    def _paint(self, key: str, survey: Survey, cut: Cut) -> None:
        if (grid := survey.grid) is not None:
            basis = survey, len(grid), repr(cut.threshold)
            self.parts[f"land:{key}"] = self.memo.now(
                key, "land", basis, lambda: landscape.painted(grid, cut.threshold)
            )

    def _met(self, detector: Any, cloud: Cloud) -> Floats:
        """The probe, or for a detector of sets a handful of points around it."""
        if detector.kind != "sets":
            return self.place(cloud)[None]
        of_sets = self.data in EXAMPLES and EXAMPLES[self.data].kind == "sets"
        pool = cloud.novel if of_sets else cloud.train if cloud.fresh is None else cloud.fresh
        rows = pool[np.linspace(0, len(pool) - 1, detector.window).astype(int)]
        return rows - pool.mean(axis=0) + self.place(cloud)

    def table(self, outcomes: Mapping[str, Outcome]) -> Any:
        cloud = self._data()
        own = len(cloud.train) - cloud.outliers
        groups = {
            "training": cloud.train[:own],
            "outlier": cloud.train[own:],
            "normal test": cloud.normal,
            "novel test": cloud.novel,
            "probe": self.place(cloud)[None],
        }
        rows = np.vstack(list(groups.values()))
        across, up = cloud.axes
        table = {"role": np.repeat(list(groups), [*map(len, groups.values())])}
        table |= {f"across: {across}": rows[:, 0], f"up: {up}": rows[:, 1]}
        for key, outcome in outcomes.items():
            scores = np.hstack([outcome.model.novelty(each) for each in groups.values()])
            scores[-1] = outcome.score
            table |= {f"{key} score": scores, f"{key} verdict": verdicts(scores, outcome.cut)}
        return table


def _numbers(text: str, limit: float, most: int) -> Floats:
    words = text.split(",")
    if len(words) % 2 or len(words) > most:
        raise ValueError(f"A place is two numbers, as in 0.5,-1, not {brief(text)}.")
    values = [read_number(word, -limit, limit, called="A coordinate") for word in words]
    return np.array(values, float).reshape(-1, 2)
