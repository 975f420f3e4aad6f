"""Why a pipeline's latest row is an alarm or not, in numbers and in words."""

import numpy as np

from htm.pipeline import signs
from htm.pipeline.alarms import RANGE_BAR, is_outside
from htm.pipeline.detector import Detector, by_kind, shares
from htm.pipeline.explanation import Explanation, Term
from htm.pipeline.likelihood import AVERAGED, log_likelihood
from htm.pipeline.pipeline import Pipeline
from htm.pipeline.rows import EVIDENCE
from htm.pipeline.stretches import LENGTHS
from htm.wording import counted, number


def explain_alarm(pipeline: Pipeline, row: np.void, threshold: float, kind: str) -> Explanation:
    """Our terms add up to the score. Of Numenta's, the higher is the score.

    `threshold` and `kind` are the settings of the detector that the latest `row` met.
    """
    if np.isnan(row["value"]):
        return Explanation("This row has no value, so it has no score.")
    if np.isnan(row["anomaly"]):
        wait = f"{pipeline.settings.probation:,}"
        return Explanation(f"No score yet: the detector learns from the first {wait} values.")
    ours, detector = kind == "habituating", pipeline.back.detector
    terms = _ours(detector, float(row["anomaly"])) if ours else _numentas(pipeline, row)
    score = f"{row['anomaly']:.2f}"
    if row["alarm"]:
        cause = next(term for term in terms if term.name.lower() == EVIDENCE[row["evidence"]])
        sentence = f"Alarm: {cause.note}. The score is {score}, and the threshold {threshold:g}."
    elif ours and detector.events.repeat:
        sentence = f"No new alarm: this event has raised one, so its score is cut to {score}."
    else:
        sentence = f"No alarm. The score is {score}, below the threshold of {threshold:g}."
    return Explanation(sentence, terms)


def _ours(detector: Detector, score: float) -> tuple[Term, ...]:
    sizes, parts = detector.sizes, shares(detector.sizes, detector.bars)
    said = [number(size) for size in sizes]
    shape = int(parts[signs.SHORT_SHAPE : signs.LONG_SHAPE + 1].argmax())
    flat = round(sizes[signs.FLAT])
    notes = {
        "New value": f"the value is {said[signs.RANGE]} outside the earlier range"
        if sizes[signs.RANGE]
        else f"the nearest earlier value is {said[signs.VALUE]} away",
        "Season": f"recent values are {said[signs.SEASON]} from earlier seasons'"
        if np.isfinite(detector.bars[signs.SEASON])
        else "no earlier season to go by",
        "Shape": f"the last {LENGTHS[shape]} rows are {said[signs.SHORT_SHAPE + shape]} from the "
        "closest earlier stretch",
        "Missed forecast": f"the forecast is at least {said[signs.MISS]} off",
        "Flat": f"the value has stayed flat {counted(flat, 'row')} longer than is usual"
        if flat
        else "no flatter than is usual",
        "Bursting": f"the memory's bursting is {said[signs.BURSTS]} deviations above its usual",
    }
    if parts[signs.MISS]:
        notes["Shape"] += "; the miss counts instead"
    elif sizes[signs.MISS]:
        notes["Missed forecast"] += "; the shape counts instead"
    kinds = by_kind(parts) * score / (parts.sum() or 1)
    return tuple(
        Term(name, float(part), note)
        for (name, note), part in zip(notes.items(), kinds, strict=True)
    )


def _numentas(pipeline: Pipeline, row: np.void) -> tuple[Term, ...]:
    fit, found = pipeline.back.likelihood.state[0], pipeline.back.detector
    beyond, width = found.sizes[signs.RANGE], np.array(found.width)
    bursting = (
        f"{fit['average']:.0%} of columns burst in the last {AVERAGED} rows, where "
        f"{fit['mean']:.0%} ± {min(fit['deviation'], 1):.0%} is usual"
    )
    outside = (
        f"the value is {number(beyond)} outside the earlier range, where "
        f"{number(RANGE_BAR * found.width)} is unusual"
    )
    return (
        Term("Bursting", float(np.nan_to_num(log_likelihood(row["likelihood"]))), bursting),
        Term("Out of range", float(is_outside(beyond, width)), outside),
    )
