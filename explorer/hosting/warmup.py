"""Opens every tab once before visitors come, so that nobody waits for imports and kernels."""

import asyncio
from collections.abc import Iterable

from explorer.hosting.sessions import Sessions
from explorer.kit.painter import FRAME_SECONDS
from explorer.shell.worker import Worker

_FRAMES = 8


async def warm_up(sessions: Sessions, tabs: Iterable[str]) -> None:
    for tab in tabs:
        async with sessions.unseen({"tab": tab}) as (shell, _session):
            for _ in range(_FRAMES):
                shell.hosts[tab].painted()
                await asyncio.sleep(FRAME_SECONDS)
                await _caught_up(shell.session.worker)


async def _caught_up(worker: Worker) -> None:
    loop, reached = asyncio.get_running_loop(), asyncio.Event()
    worker.submit(lambda: loop.call_soon_threadsafe(reached.set))
    await reached.wait()
