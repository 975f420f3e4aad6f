"""How a rule set departs from the paper as printed."""

from htm.memory import Settings
from htm.wording import value_label


def departures(settings: Settings, exact: bool = True) -> str:
    """A line for each switch. θₘ goes with the values, so only an `exact` list gives its number."""
    values = settings.departures()
    if not exact and "matching_threshold" in values:
        values["matching_threshold"] = "above 1"
    declared = Settings.param
    lines = [f"• {declared[k].label}: {value_label(declared[k], v)}" for k, v in values.items()]
    return "\n".join(lines) or "None: the draft as transcribed, read plainly where silent."
