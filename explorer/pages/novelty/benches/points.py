"""Points in the plane: each detector's landscape, boundary and insides, and a probe."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from explorer.pages.dynamics.fields import read_number
from explorer.pages.novelty.benches import clouds
from explorer.pages.novelty.benches.bench import BLANK, LOADING, OWN, SCENE, Bench, Drawn
from explorer.pages.novelty.benches.clouds import Cloud
from explorer.pages.novelty.benches.verdicts import (
    Cut,
    Outcome,
    cut_field,
    over,
    rate_field,
    share,
    verdicts,
)
from explorer.pages.novelty.own_file import OwnPlane
from explorer.pages.novelty.work import Ongoing, Steps, Task
from explorer.views.novelty import drawing, landscape
from htm.fields import Count, Flag, brief
from htm.novelty import DETECTORS, EXAMPLES, Detector, Example, shapes
from htm.novelty.rows import LARGEST, Floats

COARSE, FINE, FINE_BANDS = 56, 144, 8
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
    rate = rate_field(5)
    cut = cut_field("fresh", "folds", "own")


class Learner:
    """An online detector on its way through the rows, in the order of its own `fit`."""

    def __init__(self, detector: Any, rows: Floats) -> None:
        self.order = detector.order(len(rows))
        self._detector, self._rows = detector, rows
        self._step = math.inf

    def at(self, step: int) -> Detector:
        if step < self._step:
            self._detector.begin(self._rows)
            self._step = 0
        self._detector.learn(self._rows[self.order[int(self._step) : step]])
        self._step = step
        return self._detector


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
        self.values["tests"] = True

    # The probe and the drawing.

    def _own_fields(self) -> dict[str, str]:
        probe = ",".join(map(repr, self.probe or ()))
        return {"probe": probe, "drawn": self.drawn, "erased": self.erased}

    def set_probe(self, text: str) -> None:
        """Without a place, it stands on a novel point."""
        self.probe = tuple(_numbers(text, LARGEST, most=2)[0].tolist()) if text else None

    def set_drawn(self, text: str) -> None:
        self.drawn = clouds.packed(clouds.unpacked(text))

    def set_erased(self, text: str) -> None:
        self.erased = clouds.packed(clouds.unpacked(text))

    def do_draw(self, text: str) -> None:
        self.set_drawn(self.drawn + clouds.packed(_numbers(text, 1, 2 * clouds.MOST_MARKS)))

    def do_erase(self, text: str) -> None:
        """Only the strokes that take away a point of the ready-made cloud need to be kept."""
        strokes, source = clouds.unpacked(clouds.packed(_numbers(text, 1, 2_000))), self._source()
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
        edits = self.drawn, self.erased, *(self.values[n] for n in ("outliers", "clump", "seed"))
        cloud = self.memo.now(SCENE, "cloud", (source, edits), lambda: source.edited(*edits))
        online = [key for key in self.shown if DETECTORS[key].online and len(cloud.train)]
        self.end = max((len(self._learner(key, cloud).order) for key in online), default=0)
        basis = cloud, self.values["tests"]
        self.parts["scene"] = self.memo.now(SCENE, "drawn", basis, lambda: self._drawn(cloud))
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
            "eraser": clouds.ERASER,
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

    def _panel(self, key: str) -> Steps[None]:
        cloud = yield from self._scene()
        kind, settings, memo = DETECTORS[key], self.resolved(key), self.memo
        if len(cloud.train) < kind.least_rows:
            raise ValueError("It needs more points to learn from. Draw some.")
        title, step = kind.card.title, self.step
        learner = self._learner(key, cloud) if kind.online and step is not None else None
        step = step if learner and step is not None and step < len(learner.order) else None
        basis = cloud, settings, step

        def fit() -> Detector:
            if learner and step is not None:
                return learner.at(step)
            return kind(**settings).fit(cloud.train)

        detector = yield from memo.later(key, "fit", basis, Task(f"Fitting {title}"), fit)
        fresh = None if self.values["cut"] == "folds" else cloud.fresh
        if step is not None:  # Refitting would judge a detector that has finished.
            fresh = cloud.train if cloud.fresh is None else cloud.fresh
        cut = yield from self._cut(key, basis, detector, fresh)

        def survey() -> tuple[Any, ...]:
            scores = [detector.novelty(rows) for rows in (cloud.normal, cloud.novel)]
            inside = drawing.insides(detector.insides(), cloud.window)
            if learner and step is not None:
                inside |= drawing.progress(learner.order[:step], len(cloud.train))
            grid = None if kind.kind == "sets" else next(_mapped(detector, cloud, COARSE, 1))
            return *scores, inside, grid

        mapping = Task(f"Mapping {title}")
        normal, novel, inside, grid = yield from memo.later(key, "survey", basis, mapping, survey)
        met = self._met(detector, cloud)
        probed = basis, met.tobytes()
        score = yield from memo.later(
            key, "score", probed, Task(f"Probing {title}"), lambda: _score(detector, met)
        )
        self._settle(key, self._outcome(detector, cut, score, normal, novel))
        if self.parts.get(f"inside:{key}") is not inside:
            self.parts.pop(f"met:{key}", None)
        self.parts[f"inside:{key}"] = inside

        fine = memo.now(
            key, "fine", basis, lambda: Ongoing(_mapped(detector, cloud, FINE, FINE_BANDS))
        )
        self._paint(key, basis, fine.latest if _whole(fine.latest) else grid, cut)
        looking = Task(f"Looking into {title}", extra=kind.kind != "sets")
        self.parts[f"met:{key}"] = yield from memo.later(
            key, "met", probed, looking, lambda: _meeting(detector, met, cloud, inside)
        )
        if grid is not None:
            grid = yield from fine.steps(lambda _: Task(f"Sharpening {title}", extra=True))
            self._paint(key, basis, grid, cut)

    def _paint(self, key: str, basis: object, grid: Floats | None, cut: Cut) -> None:
        if grid is not None:
            painted = basis, len(grid), repr(cut.threshold)
            self.parts[f"land:{key}"] = self.memo.now(
                key, "land", painted, lambda: landscape.painted(grid, cut.threshold)
            )

    def _met(self, detector: Any, cloud: Cloud) -> Floats:
        """The probe, or for a detector of sets a handful of points around it."""
        if detector.kind != "sets":
            return self.place(cloud)[None]
        of_sets = self.data in EXAMPLES and EXAMPLES[self.data].kind == "sets"
        pool = cloud.novel if of_sets else cloud.train if cloud.fresh is None else cloud.fresh
        rows = pool[np.linspace(0, len(pool) - 1, detector.window).astype(int)]
        return rows - pool.mean(axis=0) + self.place(cloud)

    def _outcome(
        self, detector: Detector, cut: Cut, score: float, normal: Floats, novel: Floats
    ) -> Outcome:
        shares, facts = {}, {}
        if len(normal):
            shares["false_alarms"] = over(normal, cut)
            facts["False alarms on new normal points"] = share(shares["false_alarms"])
        if len(novel):
            shares["found"] = over(novel, cut)
            if self.values["tests"]:
                facts["Novel test points found"] = share(shares["found"])
        notes = detector.notes
        if detector.kind == "sets":
            notes.append("It judges a whole set, which the probe carries. So it has no landscape.")
        facts = {} if math.isnan(cut.threshold) else facts
        return Outcome(detector, cut, score, shares, facts, tuple(notes), detector.chosen)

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
    values = [read_number("A coordinate", word, -limit, limit) for word in words]
    return np.array(values, float).reshape(-1, 2)


def _score(detector: Any, met: Floats) -> float:
    return detector.compare(met) if detector.kind == "sets" else float(detector.novelty(met)[0])


def _mapped(detector: Detector, cloud: Cloud, side: int, bands: int) -> Iterator[Floats]:
    """The scores on a square grid, from the bottom up, with more of its rows each time."""
    scores = np.empty((0, side))
    for band in np.array_split(cloud.window.places(landscape.grid(side)), bands):
        scores = np.vstack([scores, detector.novelty(band.reshape(-1, 2)).reshape(-1, side)])
        yield scores


def _whole(grid: Floats | None) -> bool:
    return grid is not None and grid.shape[0] == grid.shape[1]


def _meeting(
    detector: Detector, met: Floats, cloud: Cloud, alone: Mapping[str, Any]
) -> dict[str, Any]:
    """What the insides have only because of the probe."""
    carried = [shapes.Points("The set", met)] if len(met) > 1 else []
    inside = drawing.insides([*carried, *detector.insides(met)], cloud.window)
    return inside | {"shapes": [each for each in inside["shapes"] if each not in alone["shapes"]]}
