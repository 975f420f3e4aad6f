"""What the tabs that step one run share: frames, reports and the address."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import panel as pn

from explorer.kit.painter import FrameView, Painter, packed
from explorer.pages.branches import BranchMenu
from explorer.pages.tab import Tab, Visit
from explorer.pages.transport import Transport
from explorer.shell.worker import Job

OnLoop = Callable[[], object]
Fields = Mapping[str, str | None]

_HASHING = ThreadPoolExecutor(1, "digest")
_STILL_SECONDS, _POLL_SECONDS = 0.1, 0.02


class RunTab(Tab):
    """A subclass builds its views, calls `_connect`, and supplies the methods at the end."""

    player: Any  # A `Player` with a `run` and `branches`.

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self._life_slot = pn.Column(sizing_mode="stretch_both", visible=False)
        self._shown_step = 0

    def _connect(
        self, stage: FrameView, picture: Any, transport: Transport, branches: BranchMenu
    ) -> None:
        """A segment's life is shown in place of `picture`."""
        self._stage, self._picture = stage, picture
        self._transport, self._branches = transport, branches
        worker = self.visit.worker
        painter = Painter(stage, worker, self.visit.post, self._frame, self._report)

        def on_change() -> None:
            worker.stop((self, "digest"))
            painter.changed()

        self.player.on_change = on_change
        stage.on_msg(lambda event: self._on_gesture(event.data))

    def on_key(self, key: str, down: bool) -> None:
        self._transport.on_key(key, down)

    def hide(self) -> None:
        if self.player.playing:
            self.player.do(self.player.pause)

    def _show_life(self, card: Any) -> None:
        self._picture.visible, self._life_slot.visible = card is None, card is not None
        self._life_slot.objects = [] if card is None else [card]

    # These run on the worker. What they return is done on the event loop.

    def _frame(self) -> OnLoop | None:
        player = self.player
        if not player.has_run or (player.working and player.progress is None):
            return None
        fields = {} if player.moving else self._fields(None)
        content = {"progress": player.progress} if player.progress else self._content(fields)
        text, moving, step = packed(content), player.moving, player.run.step
        around = self._around_frame()

        def show() -> None:
            self.visit.set_fields(fields)
            if step != self._shown_step and self._life_slot.visible:
                self._show_life(None)
            self._shown_step = step
            self._stage.show(text)
            self._transport.show(moving)
            around()

        return show

    def _report(self) -> OnLoop | None:
        player = self.player
        if player.working:
            return None
        fields, own = self._fields(None), self._own_report()
        speed, branches = player.speed, list(player.branches.recipes)
        if not player.playing:
            self.visit.worker.start((self, "digest"), self._adding_digest())

        def show() -> None:
            with pn.io.hold():
                self.visit.set_fields(fields)
                self._branches.show(branches)
                self._transport.show_speed(speed)
                own()

        return show

    def _adding_digest(self) -> Job:
        """Hashing a large model takes longer than a Step may wait, so another thread does it."""
        yield _STILL_SECONDS
        digest = _HASHING.submit(self.player.run.memory.snapshot().digest)
        try:
            while not digest.done():
                yield _POLL_SECONDS
        finally:
            digest.cancel()
        fields = self._fields(digest.result())
        self.visit.post(lambda: self.visit.set_fields(fields))

    def _fields(self, digest: str | None) -> Fields:
        """The tab's fields of the address."""
        raise NotImplementedError

    def _content(self, fields: Fields) -> dict[str, Any]:
        """What the stage draws. `fields` are empty while the run moves."""
        raise NotImplementedError

    def _around_frame(self) -> OnLoop:
        """What else must keep in step with each frame."""
        return lambda: None

    def _own_report(self) -> OnLoop:
        raise NotImplementedError

    def _on_gesture(self, message: dict[str, Any]) -> None:
        """On the event loop."""
        raise NotImplementedError
