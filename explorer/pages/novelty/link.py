"""The tab's fields of the address: `nov.v`, `nov.bench` and `nov.<bench>.<name>`."""

from collections.abc import Mapping

from explorer.pages.dynamics.fields import read_option
from explorer.pages.novelty.benches import BENCHES
from explorer.pages.novelty.benches.bench import OWN, Bench
from explorer.pages.tab import TOO_LARGE
from htm.fields import brief

PREFIX = "nov."
VERSION = "1"
_MOST_COMPLAINTS = 5


def write(opened: str, benches: Mapping[str, Bench]) -> dict[str, str]:
    """The open bench, and the others that were changed.

    Every value is written out, so that a later release's defaults cannot change the picture.
    """
    fields = {"v": VERSION, "bench": opened}
    for name, bench in benches.items():
        if name == opened or bench.changed:
            fields |= {f"{name}.{field}": text for field, text in bench.fields().items()}
    return {PREFIX + name: text for name, text in fields.items()}


def read(address: Mapping[str, str]) -> tuple[str, dict[str, Bench], list[str]]:
    """The open bench, all benches, and a sentence for each field that was left out."""
    given = {k.removeprefix(PREFIX): text for k, text in address.items() if k.startswith(PREFIX)}
    benches = {name: kind() for name, kind in BENCHES.items()}
    opened, complaints = next(iter(benches)), []
    if (version := given.pop("v", VERSION)) != VERSION:
        refusal = f"{PREFIX}v is {brief(version)}. This release reads only {VERSION}."
        return opened, benches, [refusal]
    for name, bench in benches.items():
        if given.get(f"{name}.data") == OWN:
            complaints.append("A table of your own is not in a link. Open the file again.")
            for lost in ("data", *bench.OF_THE_DATA):
                given.pop(f"{name}.{lost}", None)
    # Choosing the data resets what belongs to it, so that comes first.
    for field in sorted(given, key=lambda field: not field.endswith(".data")):
        text, (name, _, own) = given[field], field.partition(".")
        try:
            if text == TOO_LARGE:
                raise ValueError("It was too long for a link.")
            if field == "bench":
                opened = read_option("It", text, benches)
            elif name in benches:
                benches[name].set(own, text)
            else:
                raise ValueError("That is not a known field.")
        except ValueError as error:
            complaints.append(f"{brief(PREFIX + field)}: {error}")
    return opened, benches, complaints


def summary(complaints: list[str]) -> str:
    more = len(complaints) - _MOST_COMPLAINTS
    told = complaints[:_MOST_COMPLAINTS] + [f"And {more} more."] * (more > 0)
    return "\n".join(["Part of the link was left out.", *told])
