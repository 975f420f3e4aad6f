"""The open bench as the parts of a frame: its form, the card of one detector, and its pictures."""

import re
from collections.abc import Callable
from typing import Any

from explorer.pages.novelty.benches.bench import Bench
from explorer.pages.novelty.benches.state import OWN
from explorer.pages.novelty.fields import spelt
from explorer.pages.novelty.player import Playground
from htm.novelty import DETECTORS, FAMILIES

Shows = Callable[..., bool]  # Given a control's name, and any others that it goes by.

_SETTINGS_IN_VIEW = 4
_RARELY_SET = ("standardise", "seed")
_HIDDEN_AS = {"rate": "rate", "cut": "rate", "outliers": "outliers"}


def parts_of(player: Playground, shows: Shows) -> dict[str, Any]:
    """For stage.js. A part that has not changed compares equal, and need not be sent again."""
    bench, runner = player.bench, player.runner
    return {
        **picture_of(bench, shows),
        "side": _side(bench, shows),
        "card": _card(bench, shows),
        "texts": _texts(bench),
        "status": {
            "heard": player.heard,
            "doing": runner.doing(),
            "awaited": [*runner.awaited, *sorted(player.stopped)],
            "stopped": bool(player.stopped),
            "settled": not (runner.pending or player.playing),
            "playing": player.playing,
            "speed": str(player.speed),
        },
    }


def picture_of(bench: Bench, shows: Shows) -> dict[str, Any]:
    """For board.js."""
    key = bench.focus
    view = {
        "bench": bench.name,
        "shown": list(bench.shown),
        "titles": [DETECTORS[each].card.title for each in bench.shown],
        "focus": key,
        "step": bench.end if bench.step is None else min(bench.step, bench.end),
        "end": bench.end,
        "tools": shows("tools"),
        "probing": shows("tools", "probe"),
        "failure": [f"{DETECTORS[key].card.title} fails.", DETECTORS[key].card.failure.sentence]
        if bench.is_failing(key)
        else None,
    }
    return {"view": view, **bench.picture()}


def _side(bench: Bench, shows: Shows) -> dict[str, Any]:
    def controls(names: Any) -> list[dict[str, Any]]:
        wanted = (name for name in names if shows(_HIDDEN_AS.get(name, "data"), name))
        return [bench.control(name) for name in wanted]

    options = [[label, key, group] for key, (label, group) in bench.sources().items()]
    menus = [
        {"key": "choose", "option": option, "kind": "menu", "label": label}
        | {"options": [[each, each, ""] for each in labels], "help": "How your table is read."}
        for option, label, labels, _ in (
            bench.own.menus() if bench.own and bench.data == OWN else ()
        )
    ]
    data = {"key": "data", "kind": "menu", "label": "Data", "help": "What counts as normal."}
    offered = bench.offered()
    first = [key for key in bench.TELLING if key in offered]
    families: dict[str, list[list[str]]] = {}
    for key in offered:
        if key not in first:
            families.setdefault(FAMILIES[DETECTORS[key].card.family], []).append(_entry(key))
    in_view = controls(bench.IN_VIEW)
    more = controls(name for name in bench.values if name not in bench.IN_VIEW)
    picking = bench.TELLING and shows("detectors")
    return {
        "bench": bench.name,
        "data": data | {"options": options} if shows("data") else None,
        "open": bool(bench.FILE) and shows("open"),
        "table": menus,
        "controls": in_view or more,
        "more": more if in_view else [],
        "detectors": {"first": [*map(_entry, first)], "families": families} if picking else None,
    }


def _entry(key: str) -> list[str]:
    detector = DETECTORS[key]
    return [key, detector.card.title, detector.card.idea, "online" if detector.online else ""]


def _card(bench: Bench, shows: Shows) -> dict[str, Any] | None:
    if not (shows("card") or shows("settings")):
        return None
    kind = DETECTORS[bench.focus]
    card = kind.card
    names = sorted(kind.names(), key=lambda name: (name != "as_printed", name in _RARELY_SET))
    words = {
        "source": " · ".join(
            filter(None, [FAMILIES[card.family], card.section and f"survey §{card.section}"])
        ),
        "idea": card.idea,
        "equations": card.equation.splitlines(),
        "caveats": card.caveats(),
    }
    return {
        "key": kind.key,
        "title": card.title,
        "stand_in": bool(card.stand_in),
        "in_view": min(_SETTINGS_IN_VIEW, sum(name not in _RARELY_SET for name in names)),
        "words": words if shows("card") else None,
        "settings": [bench.setting(kind.key, name) for name in names] if shows("settings") else [],
    }


def _texts(bench: Bench) -> dict[str, Any]:
    outcome = bench.outcomes.get(bench.focus)
    chosen = outcome.chosen if outcome else {}
    own = bench.own if bench.data == OWN else None
    return {
        "side": {"data": bench.data} | {name: spelt(v) for name, v in bench.values.items()},
        "table": {option: now for option, _, _, now in own.menus()} if own else {},
        "about": own.facts if own else bench.about(),
        "notes": list(own.notes) if own else [],
        "settings": {name: spelt(value) for name, value in bench.resolved(bench.focus).items()},
        "chosen": {name: _short(value) for name, value in chosen.items()},
    }


def _short(value: float) -> str:
    """
    >>> _short(4_637.0), _short(4_637_000.0), _short(0.000_012)
    ('4640', '4.64e6', '1.2e-5')
    """
    return re.sub(r"e\+?(-?)0?", r"e\1", f"{float(f'{value:.3g}'):g}")
