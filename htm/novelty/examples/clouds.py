"""Clouds of points, nearly all of them in the plane."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from htm.novelty.examples import Split, example
from htm.novelty.rows import Floats

TILT = np.array([[1.0, 0.6], [0.0, 0.5]])


def _split(normal: Callable[[int], Floats], rows: int, novel: Floats) -> Split:
    return Split.of(normal(rows), normal(rows), novel)


def _circle(rng: Generator, rows: int, radius: float = 1, blur: float = 0.05) -> Floats:
    angles = rng.uniform(0, 2 * np.pi, rows)
    return rng.normal(radius, blur, (rows, 1)) * np.c_[np.cos(angles), np.sin(angles)]


def _curve(
    rng: Generator, rows: int, height: Callable[[Floats], Floats], blur: float = 0.05
) -> Floats:
    x = rng.uniform(-1, 1, rows)
    return np.c_[x, height(x) + rng.normal(0, blur, rows)]


def _signs(rng: Generator, rows: int) -> Floats:
    return rng.choice([-1.0, 1.0], rows)


@example("Ring")
def ring(rng: Generator, rows: int) -> Split:
    """A thin ring. Novel points lie in its hole and far outside it."""
    novel = np.vstack([rng.normal(0, 0.15, (rows // 2, 2)), _circle(rng, rows // 2, 2, 0)])
    return _split(lambda n: _circle(rng, n), rows, novel)


@example("Ring, novel inside")
def ring_hole(rng: Generator, rows: int) -> Split:
    """A thin ring. Novel points lie in its hole."""
    return _split(lambda n: _circle(rng, n), rows, rng.normal(0, 0.15, (rows, 2)))


@example("Ring, novel outside")
def ring_far(rng: Generator, rows: int) -> Split:
    """A thin ring. Novel points lie at twice its radius."""
    return _split(lambda n: _circle(rng, n), rows, _circle(rng, rows, 2, 0))


@example("One cloud")
def cloud(rng: Generator, rows: int) -> Split:
    """A tilted Gaussian cloud. Novel points surround it, five standard deviations out."""
    return _split(lambda n: rng.normal(size=(n, 2)) @ TILT, rows, _circle(rng, rows, 5, 0.3) @ TILT)


@example("Three blobs")
def blobs(rng: Generator, rows: int) -> Split:
    """Three clusters. Novel points form a fourth between them."""
    centres = np.array([[-1.3, -0.8], [1.3, -0.8], [0, 1.4]])
    novel = rng.normal(0, 0.15, (rows, 2))
    return _split(lambda n: rng.normal(rng.choice(centres, n), 0.25), rows, novel)


@example("Tight and loose")
def uneven(rng: Generator, rows: int) -> Split:
    """A tight cluster and a loose one. Novel points stand just off the tight one."""
    tight = np.array([-2.0, 0.0])

    def normal(n: int) -> Floats:
        return np.where(
            rng.random((n, 1)) < 0.5, rng.normal(tight, 0.02, (n, 2)), rng.normal(1, 0.8, (n, 2))
        )

    return _split(normal, rows, tight + _circle(rng, rows, 0.16, 0.01))


@example("Two moons")
def moons(rng: Generator, rows: int) -> Split:
    """Two interlocking arcs. Novel points lie in the channel between them."""

    def arcs(n: int, radius: float, blur: float) -> Floats:
        upper = _circle(rng, n, radius, blur)
        upper[:, 1] = np.abs(upper[:, 1])
        return (upper - [0.5, 0.25]) * _signs(rng, n)[:, None]

    return _split(lambda n: arcs(n, 1, 0.06), rows, arcs(rows, 0.5, 0.03))


@example("Line")
def line(rng: Generator, rows: int) -> Split:
    """Points along a line through the origin. Novel ones lie beside it."""
    novel = _curve(rng, rows, lambda x: 0.6 * x + 0.5 * _signs(rng, len(x)))
    return _split(lambda n: _curve(rng, n, lambda x: 0.6 * x), rows, novel)


@example("Line, novel further along")
def line_beyond(rng: Generator, rows: int) -> Split:
    """Points along a line through the origin. Novel ones continue it, far past its ends."""
    novel = _curve(rng, rows, lambda x: 0.6 * x) + np.outer(_signs(rng, rows), [3, 1.8])
    return _split(lambda n: _curve(rng, n, lambda x: 0.6 * x), rows, novel)


@example("Line with a far point", rows=40)
def line_far_point(rng: Generator, rows: int) -> Split:
    """One training point lies far off a line, and tilts the fit. Novel points lie towards it."""
    split = _split(
        lambda n: _curve(rng, n, lambda x: 0.6 * x),
        rows,
        rng.normal([2.5, -0.3], 0.1, (rows, 2)),
    )
    split.train[-1] = 6, -2
    return split


@example("Contaminated", rows=200)
def contaminated(rng: Generator, rows: int) -> Split:
    """A fifth of the training points are intruders, in a tight clump. So are the novel points."""
    intruders = rng.normal(6, 0.3, (rows // 5, 2))
    train = rng.permutation(np.vstack([rng.normal(size=(rows - len(intruders), 2)), intruders]))
    return Split.of(train, rng.normal(size=(rows, 2)), rng.normal(6, 0.3, (rows, 2)))


@example("Arch")
def arch(rng: Generator, rows: int) -> Split:
    """A cloud bent into a parabola. Novel points lie within the bend."""
    novel = rng.normal([0, 0.3], 0.1, (rows, 2))
    return _split(lambda n: _curve(rng, n, lambda x: 1 - 1.5 * x**2), rows, novel)


@example("Wave")
def wave(rng: Generator, rows: int) -> Split:
    """y = sin 3x for x from −1 to 1. Novel points continue it on both sides."""
    x = rng.uniform(1.5, 3, rows) * _signs(rng, rows)
    novel = np.c_[x, np.sin(3 * x)]
    return _split(lambda n: _curve(rng, n, lambda x: np.sin(3 * x)), rows, novel)


@example("A flat in ten dimensions", columns=10)
def flat(rng: Generator, rows: int) -> Split:
    """Ten columns that are exact mixtures of three. Novel rows are other mixtures."""
    mixing = rng.normal(size=(3, 10))
    novel = rng.normal(0, 3**0.5, (rows, 10))
    return _split(lambda n: rng.normal(size=(n, 3)) @ mixing, rows, novel)


@example("A cloud that moves", kind="sets")
def shifted(rng: Generator, rows: int) -> Split:
    """A round cloud moves by (1, 1). Most of its points would still pass, one at a time."""
    return _split(lambda n: rng.normal(size=(n, 2)), rows, rng.normal(1, 1, (rows, 2)))


@example("A cloud that turns", kind="sets")
def turned(rng: Generator, rows: int) -> Split:
    """A slanted cloud comes to slant the other way. Each column by itself looks as before."""
    novel = rng.normal(size=(rows, 2)) @ TILT * [1, -1]
    return _split(lambda n: rng.normal(size=(n, 2)) @ TILT, rows, novel)


@example("A cloud that shrinks", kind="sets")
def shrunk(rng: Generator, rows: int) -> Split:
    """A round cloud draws together at its centre. Each of its points is as normal as can be."""
    train, normal, novel = rng.normal(size=(3, rows, 2))
    return Split.of(train, normal, 0.3 * novel)
