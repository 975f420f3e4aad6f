"""The tab's fields of the address: `nov.v`, `nov.bench` and `nov.<bench>.<name>`."""

from collections.abc import Mapping
from functools import partial

from explorer.pages.fields import read_option
from explorer.pages.links import VERSION, LinkReader
from explorer.pages.novelty.benches import BENCHES
from explorer.pages.novelty.benches.bench import Bench
from explorer.pages.novelty.benches.state import OWN

PREFIX = "nov."


def write(opened: str, benches: Mapping[str, Bench]) -> dict[str, str]:
    """The open bench, and the others that were changed.

    Every value is written out, so that a later release's defaults cannot change the picture.
    """
    fields = {"v": VERSION, "bench": opened}
    for name, bench in benches.items():
        if name == opened or bench.changed:
            fields |= {f"{name}.{field}": text for field, text in bench.fields().items()}
    return {PREFIX + name: text for name, text in fields.items()}


def _renamed(address: Mapping[str, str]) -> dict[str, str]:
    """Links of 0.2.0 call the default detector "htm", though the memory has no part in it."""
    fields, series = dict(address), f"{PREFIX}series."
    if f"{series}htm" in fields:
        fields[f"{series}habituating"] = fields.pop(f"{series}htm")
    for name in {f"{series}show", f"{series}card"} & fields.keys():
        keys = ("habituating" if key == "htm" else key for key in fields[name].split(","))
        fields[name] = ",".join(keys)
    return fields


def read(address: Mapping[str, str]) -> tuple[str, dict[str, Bench], list[str]]:
    """The open bench, all benches, and a sentence for each field that was left out."""
    complaints: list[str] = []
    link = LinkReader(_renamed(address), complaints.append, PREFIX, versioned=True)
    benches = {name: kind() for name, kind in BENCHES.items()}
    opened = link.take("bench", next(iter(benches)), read_option, benches)
    for name, bench in benches.items():
        if link.unread.get(f"{name}.data") == OWN:
            complaints.append("A table of your own is not in a link. Open the file again.")
            for lost in ("data", *bench.OF_THE_DATA):
                link.unread.pop(f"{name}.{lost}", None)
        # Choosing the data resets what belongs to it, so that comes first.
        for field in [f"{name}.data", *link.unread]:
            if field.startswith(f"{name}."):
                link.take(field, None, partial(bench.set, field.removeprefix(f"{name}.")))
    link.refuse_the_rest()
    return opened, benches, complaints
