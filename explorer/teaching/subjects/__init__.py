"""Each tab's model, as a lesson sees it. It is imported when a lesson first plays on that tab."""

from pkgutil import resolve_name

from explorer.teaching.subjects.subject import Subject
from htm.fields import brief

_SUBJECTS = {
}


def subject_for(tab: str) -> type[Subject]:
    if tab not in _SUBJECTS:
        raise ValueError(f"tab must be one of {', '.join(_SUBJECTS)}, not {brief(tab)}.")
    return resolve_name(f"{__name__}.{_SUBJECTS[tab]}")
