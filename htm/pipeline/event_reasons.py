"""What an event pipeline made of its latest row, in words, and how often it has been right."""

from collections.abc import Sequence

import numpy as np

from htm.fields import brief
from htm.memory.kernels.layout import Array
from htm.pipeline.events import EVENT_METHODS, EventPipeline
from htm.pipeline.explanation import Explanation, Term
from htm.wording import counted

_MOST_WORDS = 4


def hits(rows: Array) -> dict[str, int]:
    """In how many rows each method was right, and how many "rows" have an event."""
    found = {name: int((rows[name] == rows["value"]).sum()) for name in EVENT_METHODS}
    return found | {"rows": int(np.count_nonzero(~np.isnan(rows["value"])))}


def of_forecast(pipeline: EventPipeline, words: Sequence[str]) -> Explanation:
    """The terms are the classifier's probabilities for its likeliest words."""
    forecast, chances = pipeline.coming["forecast"][-1], pipeline.read_outs.probabilities
    if np.isnan(forecast):
        return Explanation("No forecast until the classifier has seen what follows some cells.")
    likeliest = np.argsort(-chances, kind="stable")[:_MOST_WORDS]
    terms = tuple(Term(words[i], float(chances[i])) for i in likeliest if chances[i] >= 0.005)
    when = counted(pipeline.settings.horizon, "row")
    by = "the memory's active cells" if forecast == likeliest[0] else "the other columns"
    return Explanation(f"Expects {brief(words[int(forecast)])} in {when}, going by {by}.", terms)


def of_alarm(
    pipeline: EventPipeline, words: Sequence[str], row: np.void, threshold: float
) -> Explanation:
    """`threshold` is the one that this latest `row` met."""
    if np.isnan(row["value"]):
        return Explanation("This row has no event, so it has no score.")
    if np.isnan(row["anomaly"]):
        wait = f"{pipeline.settings.probation:,}"
        return Explanation(f"No score yet: the detector learns from the first {wait} events.")
    found, word = row["finding"], brief(words[int(row["value"])])
    if found["new"]:
        reason = f"{word} has never come before"
    elif row["anomaly"] < threshold / 10:
        reason = f"{word} is nothing unusual here"
    else:
        context = pipeline.read_outs.contexts.recent[-1 - found["length"] : -1]
        reason = (
            f"after {', '.join(brief(words[each]) for each in context)}, {word} had come in "
            f"{found['count']:,} of {counted(found['visits'], 'time')}; "
            f"{brief(words[found['usual']])} is usual"
        )
    first_order = "also raises an" if row["first_order_alarm"] else "raises no"
    terms = (
        Term("Counts of contexts", float(row["anomaly"]), f"the threshold is {threshold:g}"),
        Term("Bursting", float(row["raw_anomaly"]), "the memory's surprise, which raises no alarm"),
    )
    if not row["alarm"]:
        return Explanation(f"No alarm: {reason}.", terms)
    return Explanation(f"Alarm: {reason}. The last word alone {first_order} alarm here.", terms)
