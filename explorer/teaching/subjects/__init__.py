"""Each tab's model, as a lesson sees it."""

from importlib import import_module

from explorer.teaching.subjects.subject import Subject
from htm.fields import brief

_CLASSES = {"memory": "MemorySubject", "compare": "CompareSubject", "dynamics": "DynamicsSubject"}


def subject_for(tab: str) -> type[Subject]:
    if tab not in _CLASSES:
        raise ValueError(f"tab must be one of {', '.join(_CLASSES)}, not {brief(tab)}.")
    return getattr(import_module(f"{__name__}.{tab}"), _CLASSES[tab])
