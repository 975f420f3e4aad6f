"""Detectors of surprise and change in a series. A row is one value.

None is told the series' scale. Each keeps fading `moments` of the values before the present one.
Column 1 of a table is the value that the detector expects or assigns.
"""

import math

from htm.compiled import inner, kernel
from htm.novelty.kernels.common import add, dot, least, note, push, touch, vacancy
from htm.novelty.rows import Floats

# Of the values, and of the changes from one to the next.
SEEN, LAST, MEAN, VARIANCE, LAST_CHANGE, CHANGE_SQUARE, CHANGE_PRODUCT, MOMENTS = range(8)
READY = 10  # Values, before the moments mean anything.
_MEMORY = 1_000.0  # Values.
_WILD = 10.0  # Deviations. A value further out counts as this, lest it deafen a detector for long.
PRIOR = 100.0  # The variance of a predictor's weights at first.


@inner
def _tamed(value: float, square: float, seen: float) -> float:
    limit = _WILD * math.sqrt(square) if square and seen > READY else math.inf
    return max(-limit, min(value, limit))


@inner
def _track(m: Floats, value: float) -> None:
    if m[SEEN]:
        rate = 1 / min(m[SEEN], _MEMORY)
        gap = _tamed(value - m[MEAN], m[VARIANCE], m[SEEN])
        change = _tamed(value - m[LAST], m[CHANGE_SQUARE], m[SEEN])
        m[MEAN] += gap / min(m[SEEN] + 1, _MEMORY)
        m[VARIANCE] += rate * (gap * gap - m[VARIANCE])
        m[CHANGE_SQUARE] += rate * (change * change - m[CHANGE_SQUARE])
        m[CHANGE_PRODUCT] += rate * (change * m[LAST_CHANGE] - m[CHANGE_PRODUCT])
        m[LAST_CHANGE] = change
    else:
        m[MEAN] = value
    m[SEEN], m[LAST] = m[SEEN] + 1, value


@inner
def _deviation(square: float, m: Floats, value: float) -> float:
    """Never below rounding, so that a flat series gives finite scores."""
    return math.sqrt(square) + 1e-12 * max(abs(value), abs(m[MEAN])) + 1e-100


@inner
def _regress(
    weights: Floats, spread: Floats, x: Floats, miss: float, memory: float, gain: Floats
) -> None:
    widest = 0.0
    for i in range(x.size):
        gain[i], widest = dot(spread[i], x), max(widest, spread[i, i])
    growth = 1 + 1 / memory if widest < PRIOR else 1.0  # Else an idle input would let it explode.
    share = 1 / (1 + dot(gain, x))
    add(weights, share * miss, gain)
    for i in range(x.size):
        line = spread[i]
        for j in range(x.size):
            line[j] = (line[j] - gain[i] * gain[j] * share) * growth


@kernel
def predict(
    rows: Floats,
    learn: bool,
    table: Floats,
    work: Floats,
    m: Floats,
    history: Floats,
    weights: Floats,
    spread: Floats,
    usual: Floats,
    memory: float,
) -> float:
    """Recursive least squares on the latest values and a bias. Column 2 is the usual error."""
    lags, score = history.size, math.nan
    x, gain = work[: lags + 1], work[lags + 1 :]
    for t in range(rows.shape[0]):
        value, lessons = rows[t, 0], m[SEEN] - lags
        unit = _deviation(m[VARIANCE], m, value)
        largest = 0.0
        for i in range(lags):
            x[i] = (history[i] - m[MEAN]) / unit
            largest = max(largest, abs(x[i]))
        x[lags] = 1.0
        forecast = m[MEAN] + unit * dot(weights, x)
        miss, error = value - forecast, math.sqrt(usual[0]) + 1e-3 * unit
        if lessons >= READY:
            score = abs(miss) / error
            note(table, t, 0, score)
            note(table, t, 1, forecast)
            note(table, t, 2, error)
        if not learn:
            continue
        if lessons >= 0 and largest < _WILD:
            # The first errors are those of a predictor that knew nothing, so they fade sooner.
            rate = max(3 / (lessons + 3), 1 / memory)
            usual[0] += rate * (_tamed(miss, error**2, lessons) ** 2 - usual[0])
            if abs(miss) < _WILD * unit:
                _regress(weights, spread, x, miss / unit, memory, gain)
        push(history, value)
        _track(m, value)
    return score


@kernel
def kalman(
    rows: Floats,
    learn: bool,
    table: Floats,
    work: Floats,
    m: Floats,
    belief: Floats,
    rule: tuple[float, ...],
) -> float:
    """A variance that is NaN is estimated. Columns 2 and 3 are √S and the gain."""
    drift, noise = rule
    score = math.nan
    for t in range(rows.shape[0]):
        value, square = rows[t, 0], m[CHANGE_SQUARE]
        # Changes have the variance q + 2r, and successive ones the covariance −r.
        r = max(0.0, min(-m[CHANGE_PRODUCT], square / 2)) if math.isnan(noise) else noise
        q = max(square - 2 * r, square / 200) if math.isnan(drift) else drift
        level, doubt = (belief[0], belief[1] + q) if m[SEEN] else (value, r)
        gain = doubt / (doubt + r) if doubt else 1.0
        if m[SEEN] >= READY:
            deviation = _deviation(doubt + r, m, value)
            score = abs(value - level) / deviation
            note(table, t, 0, score)
            note(table, t, 1, level)
            note(table, t, 2, deviation)
            note(table, t, 3, gain)
        if learn:
            belief[0], belief[1] = level + gain * (value - level), doubt * (1 - gain)
            _track(m, value)
    return score


@kernel
def hmm(
    rows: Floats,
    learn: bool,
    table: Floats,
    work: Floats,
    belief: Floats,
    means: Floats,
    variances: Floats,
    counts: Floats,
    rule: tuple[float, ...],
) -> float:
    """Eqs. 58-59. The unknown state is the last; its log-odds are the score.

    The posteriors are in columns 2 onwards.
    """
    stay, entry, width, adaptation = rule
    known, score = means.size, math.nan
    for t in range(rows.shape[0]):
        value, lost = rows[t, 0], belief[known]
        for k in range(known):
            moved = (1 - stay) * (1 - lost - belief[k]) / (known - 1) if known > 1 else 0.0
            prior = (1 - entry) * (belief[k] * (stay if known > 1 else 1.0) + max(moved, 0.0))
            prior += lost * (1 - stay) / known + 1e-300
            square = min((value - means[k]) ** 2 / variances[k], 1e100)
            work[k] = (square + math.log(2 * math.pi * variances[k])) / 2 - math.log(prior)
        best = least(work, known)
        lowest, total = work[best], 0.0
        for k in range(known):
            work[k] = math.exp(lowest - work[k])
            total += work[k]
        score = math.log((entry * (1 - lost) + stay * lost) / (width * total)) + lowest
        lost = 1 / (1 + math.exp(-score))
        note(table, t, 0, score)
        note(table, t, 1, means[best])
        note(table, t, 2 + known, lost)
        for k in range(known):
            share = work[k] / total
            note(table, t, 2 + k, share * (1 - lost))
            if learn:
                belief[k] = share * (1 - lost)
                share *= 1 - lost * (1 - adaptation)
                counts[k] = min(counts[k] + share, _MEMORY)
                gap = _tamed(value - means[k], variances[k], math.inf)
                means[k] += share / counts[k] * gap
                variances[k] += share / counts[k] * (gap * gap - variances[k])
                variances[k] = max(variances[k], (width / 2_000) ** 2)
        if learn:
            belief[known] = lost
    return score


@kernel
def glr(
    rows: Floats,
    learn: bool,
    table: Floats,
    work: Floats,
    m: Floats,
    history: Floats,
    noise: float,
) -> float:
    """Leaves in `work[k]` the ratio for a change before the last k values.

    Column 2 is the best k, and column 3 the noise.
    """
    score = math.nan
    for t in range(rows.shape[0]):
        value, n = rows[t, 0], min(int(m[SEEN]), history.size) + 1
        if n > min(READY, history.size):
            sigma = _deviation(m[CHANGE_SQUARE] / 2, m, value) if math.isnan(noise) else noise
            total = 0.0
            for k in range(1, n):  # Sums are taken from the present value, to keep their digits.
                work[k] = total
                total += history[k - 1] - value
            best, score, level, mean = 1, 0.0, value, total / n
            for k in range(1, n):
                after = work[k]
                work[k] = min(abs(after - k * mean) / sigma, 1e100) ** 2 * n / (2 * k * (n - k))
                if work[k] > score:
                    best, score, level = k, work[k], value + after / k
            note(table, t, 0, score)
            note(table, t, 1, level)
            note(table, t, 2, float(best))
            note(table, t, 3, sigma)
        if learn:
            push(history, value)
            _track(m, value)
    return score


@inner
def _scatter(history: Floats, value: float, centre: float) -> float:
    """The mean distance of the buffer from `centre`."""
    total = abs(value - centre)
    for i in range(history.size):
        total += abs(history[i] - centre)
    return total / (history.size + 1)


@kernel
def aravq(
    rows: Floats,
    learn: bool,
    table: Floats,
    work: Floats,
    m: Floats,
    history: Floats,
    models: Floats,
    used: Floats,
    tally: Floats,
    usual: Floats,
    rule: tuple[float, ...],
) -> float:
    """A criterion that is NaN is estimated. Column 2 is the model that the value belongs to."""
    given_epsilon, given_delta, alpha = rule
    score = math.nan
    for t in range(rows.shape[0]):
        value, count = rows[t, 0], int(tally[0])
        if m[SEEN] >= history.size:
            mean = value
            for i in range(history.size):
                mean += (history[i] - value) / (history.size + 1)
            own = _scatter(history, value, mean)
            for k in range(count):
                work[k] = _scatter(history, value, models[k])
            best = least(work, count)
            fit = work[best] if count else math.inf
            epsilon = 1.25 * (usual[0] or own) if math.isnan(given_epsilon) else given_epsilon
            delta = (
                _deviation(max(m[VARIANCE] / 4, epsilon**2), m, value)
                if math.isnan(given_delta)
                else given_delta
            )
            score = fit / (epsilon + delta) if count else math.nan
            note(table, t, 0, score)
            if count:
                note(table, t, 1, models[best])
                note(table, t, 2, float(best))
            if learn:
                if own <= min(epsilon, fit - delta):
                    best = vacancy(used, tally)
                    models[best] = mean
                elif count and abs(mean - models[best]) <= epsilon / 2:
                    models[best] += alpha * (mean - models[best])
                touch(used, tally, best)
                rate = 1 / min(m[SEEN] - history.size + 1, _MEMORY)
                usual[0] += rate * (_tamed(own, usual[0] ** 2, m[SEEN]) - usual[0])
        if learn:
            push(history, value)
            _track(m, value)
    return score


@kernel
def tree(
    rows: Floats,
    learn: bool,
    table: Floats,
    work: Floats,
    m: Floats,
    cuts: Floats,
    visits: Floats,
    recent: Floats,
    counts: Floats,
    memory: float,
) -> float:
    """Node i has the children 2i and 2i + 1, and levels take turns at the value and the last one.

    `recent` is a ring of the window's cells, and `counts` their numbers. Column 2 is the cell.
    """
    cells, window, score = counts.size, recent.size, math.nan
    for t in range(rows.shape[0]):
        value, seen = rows[t, 0], int(m[SEEN])
        node, here, other = 1, value, m[LAST] if seen else value
        while node < cells:
            above = here > cuts[node]
            if learn:  # Equal steps up and down come to rest at the median.
                visits[node] = min(visits[node] + 1, memory)
                step = 2 * math.sqrt(m[VARIANCE]) / visits[node]
                gap = here - cuts[node]
                if visits[node] <= READY:
                    cuts[node] += gap / visits[node]
                else:
                    cuts[node] += max(-step, min(gap, step))
            node, here, other = 2 * node + above, other, here
        cell, gone = node - cells, int(recent[seen % window]) if seen >= window else -1
        if seen >= window:
            score = 0.0
            for k in range(cells):
                share = (counts[k] + (k == cell) - (k == gone)) / window
                if share:
                    score += share * math.log(share * cells)
            note(table, t, 0, score)
            note(table, t, 1, value)
            note(table, t, 2, float(cell))
        if learn:
            if gone >= 0:
                counts[gone] -= 1
            counts[cell] += 1
            recent[seen % window] = cell
            _track(m, value)
    return score
