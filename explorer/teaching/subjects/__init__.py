"""Each tab's model, as a lesson sees it."""

from explorer.teaching.subjects.compare import CompareSubject
from explorer.teaching.subjects.dynamics import DynamicsSubject
from explorer.teaching.subjects.memory import MemorySubject
from explorer.teaching.subjects.series import SeriesSubject
from explorer.teaching.subjects.subject import Subject
from htm.fields import brief

_SUBJECTS = {
    "memory": MemorySubject,
    "compare": CompareSubject,
    "dynamics": DynamicsSubject,
    "data": SeriesSubject,
}


def subject_for(tab: str) -> type[Subject]:
    if tab not in _SUBJECTS:
        raise ValueError(f"tab must be one of {', '.join(_SUBJECTS)}, not {brief(tab)}.")
    return _SUBJECTS[tab]
