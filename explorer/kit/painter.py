"""Sends a view one frame at a time, and the next only once that is painted."""

import time
from collections.abc import Callable

from explorer.kit.jobs import Command, Job, JobRunner

FRAME_SECONDS = 1 / 35
_MOST_FRAMES_OWED = 2  # A frame that a slice made late is made up for.
REPORT_SECONDS = 0.25
# A report costs as much as a frame, so a crowd shares twenty a second, down to one each.
_SHARED_REPORT_SECONDS, _SLOWEST_REPORT_SECONDS = 0.05, 1.0


class Painter:
    """Keeps a view current without ever building a queue of frames. It lives on the worker.

    `frame` and `report` return what to `post` to the event loop, or None if there is nothing to
    show. A report is for the slower parts of a page: it follows a painted frame, a few times a
    second.
    """

    def __init__(
        self,
        jobs: JobRunner,
        post: Callable[[Command], None],
        frame: Callable[[], Command | None],
        report: Callable[[], Command | None],
    ) -> None:
        self._jobs, self._post, self._frame, self._report = jobs, post, frame, report
        self._wanted = False
        self._in_flight = True  # Until the view says that it is on the page.
        self._due = self._reported = 0.0

    def changed(self) -> None:
        """What the view shows is out of date."""
        self._wanted = True
        if not self._in_flight:
            self._jobs.start((self, "frame"), self._framing())

    def painted(self, has_frame: bool) -> None:
        """The view has painted a frame, or else is new on the page."""
        self._in_flight = False
        if self._wanted or not has_frame:
            self.changed()
        if has_frame:
            self._jobs.start((self, "report"), self._reporting())

    def _framing(self) -> Job:
        if (wait := self._due - time.monotonic()) > 0:
            yield wait
        earliest = time.monotonic() - _MOST_FRAMES_OWED * FRAME_SECONDS
        self._wanted, self._due = False, max(self._due, earliest) + FRAME_SECONDS
        if show := self._frame():
            self._in_flight = True
            self._post(show)

    def _reporting(self) -> Job:
        shared = min(self._jobs.crowd * _SHARED_REPORT_SECONDS, _SLOWEST_REPORT_SECONDS)
        if (wait := self._reported + max(REPORT_SECONDS, shared) - time.monotonic()) > 0:
            yield wait
        self._reported = time.monotonic()
        if show := self._report():
            self._post(show)
