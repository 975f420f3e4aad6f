"""Every field that a link may have, so that a misspelt one is not passed over in silence."""

from collections.abc import Iterable

from explorer.pages.memory import address
from explorer.pages.series import address as series_address
from htm.fields import brief

_KNOWN = {
    *("tab", "theme", "type", "hide", "lesson", "part", "diag.example"),
    *address.FIELDS,
    *series_address.FIELDS,
    *(f"cmp.{n}" for n in ("v", "run", "a", "b", "step", "find", "show", "cell", "view", "case")),
}
# Three tabs check their own. The rest are what mail and chat programs add.
_PASSED = ("dyn.", "nov.", "rep.", "utm_", "fbclid", "gclid")


def unknown(names: Iterable[str]) -> list[str]:
    return [name for name in names if name not in _KNOWN and not name.startswith(_PASSED)]


def complaints(names: Iterable[str]) -> list[str]:
    return [f"A link has no field called {brief(name)}." for name in unknown(names)[:3]]
