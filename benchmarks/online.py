"""Times the online detectors, beside MiniSom, artlib and River where those have the same method.

Run `python -m benchmarks.online [peers|each|sizes]`. The peers are not dependencies of the project:
`pip install minisom artlib river`. Rates are by CPU time, and the best of three runs. A pair is
marked if ours does under 5 times the peer's rows a second.
"""

import importlib.util
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from benchmarks.measure import library, report
from htm.novelty import DETECTORS

TARGET = 5
ROWS = 2_000
ONE_BY_ONE, FIT, SCORE = "score_one, learn_one", "learn in bulk", "score in bulk"

Work = Callable[[], object]


class Pair(NamedTuple):
    key: str
    given: str
    ours: Work
    peer: str
    theirs: Work
    rows: int = ROWS


def clusters(rows: int, columns: int) -> np.ndarray:
    """Twenty clusters within 0 to 1, which artlib needs."""
    rng = np.random.default_rng(1)
    centres = rng.uniform(0.1, 0.9, (20, columns))
    return rng.normal(rng.choice(centres, rows), 0.03).clip(0, 1)


def patterns(rows: int, bits: int = 64) -> np.ndarray:
    rng = np.random.default_rng(2)
    return rng.choice(rng.random((20, bits)) < 0.5, rows) ^ (rng.random((rows, bits)) < 0.002)


def wave(rows: int) -> np.ndarray:
    return np.sin(np.arange(rows) / 7) + np.random.default_rng(3).normal(0, 0.1, rows)


def seconds(work: Work, runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def one_by_one(detector: Any, rows: Any) -> Work:
    def work() -> None:
        for row in rows:
            detector.score_one(row)
            detector.learn_one(row)

    return work


def beside_minisom(columns: int) -> Iterator[Pair]:
    from minisom import MiniSom

    rows, given = clusters(ROWS, columns), f"8×8, {columns} columns"
    ours = DETECTORS["som"](steps=ROWS).fit(rows)
    theirs = MiniSom(8, 8, columns, sigma=2, learning_rate=0.5, random_seed=0)

    def by_row() -> None:
        for step, row in enumerate(rows):  # One search serves it for both score and update.
            distances = theirs.activate(row)
            theirs.update(row, divmod(int(distances.argmin()), 8), step, ROWS)

    def scores() -> object:
        return np.linalg.norm(rows - theirs.quantization(rows), axis=1)

    for how, mine, other in [
        (ONE_BY_ONE, one_by_one(ours, rows), by_row),
        (FIT, lambda: ours.learn(rows), lambda: theirs.train(rows, ROWS)),
        (SCORE, lambda: ours.novelty(rows), scores),
    ]:
        yield Pair("som", f"{given}, {how}", mine, "MiniSom", other)


def _beside_art(
    key: str, ours: Any, rows: Any, coded: Any, peers: dict[str, Any]
) -> Iterator[Pair]:
    few = 200  # artlib's single rows are slow.
    for name, theirs in peers.items():
        theirs.fit(coded)
        given = f"{rows.shape[1]} columns, {ours.fit(rows).n_units}/{len(theirs.W)} categories"

        def by_row(theirs: Any = theirs) -> None:
            for row in coded[:few, None]:  # One search serves it for both verdict and update.
                theirs.partial_fit(row)

        yield Pair(key, f"{given}, {ONE_BY_ONE}", one_by_one(ours, rows[:few]), name, by_row, few)
        n = len(rows) if "C++" in name else few
        for how, mine, other in [
            (FIT, ours.fit, theirs.fit),
            (SCORE, ours.novelty, theirs.predict),
        ]:
            works = partial(mine, rows[:n]), partial(other, coded[:n])
            yield Pair(key, f"{given}, {how}", works[0], name, works[1], n)


def beside_artlib(columns: int) -> Iterator[Pair]:
    from artlib import ART1, FuzzyART
    from artlib.optimized.backends.cpp.ART1 import ART1 as CompiledART1
    from artlib.optimized.backends.cpp.FuzzyART import FuzzyART as CompiledFuzzyART

    rows = clusters(ROWS, columns)
    peers = {"artlib": FuzzyART(0.9, 0.001, 1.0), "artlib C++": CompiledFuzzyART(0.9, 0.001, 1.0)}
    ours = DETECTORS["fuzzy_art"](vigilance=0.9, standardise=False)
    yield from _beside_art("fuzzy_art", ours, rows, np.c_[rows, 1 - rows], peers)
    if columns > 2:
        rows = patterns(ROWS, columns)  # artlib's vigilance is a share of all bits, lit or not.
        peers = {"artlib": ART1(0.35, 2.0), "artlib C++": CompiledART1(0.35, 2.0)}
        yield from _beside_art("art1", DETECTORS["art1"](), rows, rows.astype(np.int16), peers)


def beside_river(columns: int) -> Iterator[Pair]:
    """River has no calls for bulk. Its k-means is a map whose nodes pull no neighbours."""
    from river import anomaly, cluster

    few, rows = 300, clusters(ROWS, columns)
    records = [dict(enumerate(row)) for row in rows[:few].tolist()]
    ours, means = DETECTORS["som"](radius=0.05), cluster.KMeans(64, mu=0.5, sigma=0.2, seed=0)
    for record in records:
        ours.learn_one(record)
    ours.learn(rows)

    def by_row() -> None:
        for record in records:
            means.learn_predict_one(record)

    given = f"64 nodes, dicts of {columns}, {ONE_BY_ONE}"
    yield Pair("som", given, one_by_one(ours, records), "River KMeans", by_row, few)
    if columns > 2:
        return
    values, theirs = wave(ROWS).tolist(), anomaly.PredictiveAnomalyDetection()
    lagged = [dict(enumerate(values[at - 8 : at])) for at in range(8, ROWS)]

    def predicting() -> None:
        for lags, value in zip(lagged, values[8:], strict=True):
            theirs.score_one(lags, value)
            theirs.learn_one(lags, value)

    ours, name = DETECTORS["prediction_error"]().fit(values), "River PredictiveAnomalyDetection"
    for how, mine in (ONE_BY_ONE, one_by_one(ours, values[8:])), (FIT, lambda: ours.stream(values)):
        yield Pair("prediction_error", f"8 lags, {how}", mine, name, predicting, ROWS - 8)


def peers() -> None:
    besides = {"minisom": beside_minisom, "artlib": beside_artlib, "river": beside_river}
    for package, pairs in besides.items():
        if importlib.util.find_spec(package) is None:
            print(f"Not compared with {package}: pip install {package}")
            continue
        for columns in 2, 64:
            for pair in pairs(columns):
                ours, theirs = (pair.rows / seconds(work) for work in (pair.ours, pair.theirs))
                mark = "" if ours >= TARGET * theirs else f" (under {TARGET}×)"
                rates = f"{ours:,.0f} rows/s, {pair.peer} {theirs:,.0f}: {ours / theirs:.1f}×{mark}"
                report(pair.key, "library", pair.given, rates)


def _rows_for(key: str, rows: int, columns: int) -> np.ndarray:
    kind = DETECTORS[key].kind
    if kind == "series":
        return wave(rows)
    return clusters(rows, columns) if kind == "vectors" else patterns(rows)


def each() -> None:
    """Every online detector, once it has been fitted."""
    for key, kind in DETECTORS.items():
        if kind.online:
            rows = _rows_for(key, 2 * ROWS, 16)
            detector, rest = kind().fit(rows[:ROWS]), rows[ROWS:]
            few = rest[:300]
            one_by_one(detector, few[:1])()  # Loads the kernel that checks a row.
            single = len(few) / seconds(one_by_one(detector, few), 1)
            bulk = len(rest) / seconds(partial(detector.stream, rest), 1)
            given = f"{kind.kind}, shape {rest.shape}"
            report(key, "library", given, f"{single:,.0f} rows/s one by one, {bulk:,.0f} by stream")


def _streaming(key: str, rows: int) -> Work:
    given = _rows_for(key, rows, 8)
    DETECTORS[key]().stream(given[:50])  # Loads the kernel.
    return lambda: DETECTORS[key]().stream(given)


def sizes() -> None:
    for key in "gwr", "prediction_error":
        for rows in 1_000, 100_000, 1_000_000:
            library(key, f"{rows:,} rows, streamed from nothing", _streaming, key, rows)


if __name__ == "__main__":
    for part in peers, each, sizes:
        if sys.argv[1:] in ([], [part.__name__]):
            part()
