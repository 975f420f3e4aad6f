"""Sends a view one frame at a time, and the next only once that is painted."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from panel.custom import JSComponent

from explorer.kit.jobs import JobRunner
from explorer.kit.values import packed  # noqa: F401

FRAME_SECONDS = 1 / 35
_MOST_FRAMES_OWED = 2  # A frame that a slice made late is made up for.
REPORT_SECONDS = 0.25
# A report costs as much as a frame, so a crowd shares twenty a second, down to one each.
_SHARED_REPORT_SECONDS, _SLOWEST_REPORT_SECONDS = 0.05, 1.0

Post = Callable[[Callable[[], object]], None]


class FrameView(JSComponent):
    """A component whose script calls `receiveFrames` of frames.js."""

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self.on_painted: Callable[[bool], object] = lambda has_frame: None

    def _handle_msg(self, message: dict[str, Any]) -> None:
        if "painted" in message:
            self.on_painted(message["painted"])

    def show(self, frame: str) -> None:
        self._send_msg({"frame": frame})


class Painter:
    """Keeps a view current without ever building a queue of frames.

    `frame` and `report` run on the worker. Each returns what to do with its result on the event
    loop, or None if there is nothing to show yet; `frame`'s must call `view.show`. A report is
    for the slower parts of a page: it follows a painted frame, a few times a second.
    """

    def __init__(
        self,
        view: FrameView,
        worker: JobRunner,
        post: Post,
        frame: Callable[[], Callable[[], object] | None],
        report: Callable[[], Callable[[], object] | None] = lambda: None,
    ) -> None:
        self._worker, self._post, self._frame, self._report = worker, post, frame, report
        self._wanted = False
        self._in_flight = True  # Until the view says that it is on the page.
        self._due = self._reported = 0.0
        view.on_painted = lambda has_frame: worker.submit(lambda: self._painted(has_frame))

    def changed(self) -> None:
        """From the worker: what the view shows is out of date."""
        self._wanted = True
        if not self._in_flight:
            self._worker.start((self, "frame"), self._framing())

    def _painted(self, has_frame: bool) -> None:
        self._in_flight = False
        if self._wanted or not has_frame:
            self.changed()
        if has_frame:
            self._worker.start((self, "report"), self._reporting())

    def _framing(self) -> Iterator[float]:
        if (wait := self._due - time.monotonic()) > 0:
            yield wait
        earliest = time.monotonic() - _MOST_FRAMES_OWED * FRAME_SECONDS
        self._wanted, self._due = False, max(self._due, earliest) + FRAME_SECONDS
        if show := self._frame():
            self._in_flight = True
            self._post(show)

    def _reporting(self) -> Iterator[float]:
        shared = min(self._worker.crowd * _SHARED_REPORT_SECONDS, _SLOWEST_REPORT_SECONDS)
        if (wait := self._reported + max(REPORT_SECONDS, shared) - time.monotonic()) > 0:
            yield wait
        self._reported = time.monotonic()
        if show := self._report():
            self._post(show)
