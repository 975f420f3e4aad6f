"""The command that serves the app."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from htm.errors import InputError

_Count = Annotated[int, Parameter(validator=validators.Number(gte=1))]
_OptionalCount = Annotated[int | None, Parameter(validator=validators.Number(gte=1))]
_Flag = Annotated[bool, Parameter(negative=())]
_MOST_USUAL_WORKERS = 4


def serve(
    *,
    port: Annotated[int | None, Parameter(validator=validators.Number(gte=0, lte=65535))] = None,
    browser: bool = True,
    lessons: Path | None = None,
    classroom: _Flag = False,
    new_code: _Flag = False,
    demo: _Flag = False,
    host: str | None = None,
    url: str | None = None,
    workers: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=64))] = None,
    visitors: _Count = 60,
    memory: _Count = 512,
    total_memory: _OptionalCount = None,
) -> None:
    """Serve the app on 127.0.0.1 and open it, or serve it to a class.

    Parameters
    ----------
    port
        The port to listen on. Without it: 5006, or a free one if that is taken.
    browser
        Open the page in your browser.
    lessons
        A folder with lessons of your own.
    classroom
        Serve to the local network, to those who have the join code.
    new_code
        Replace the classroom's join code, which otherwise stays the same.
    demo
        For the public: take no files, and stop any job after ten seconds of work.
    host
        The address to listen on. Without it: 127.0.0.1, or every interface for a classroom.
    url
        The address that visitors use, if a proxy stands before the server.
    workers
        Processes that share the visitors. Without it: 1, or for a classroom one a core, up to 4.
    visitors
        The most pages that may be open at once.
    memory
        Megabytes for each visitor's models, checkpoints and history.
    total_memory
        Megabytes for those of all visitors. Without it: 2700, or half of a smaller machine's.
    """
    from explorer.hosting.joining import join_code
    from explorer.hosting.options import EVERY_INTERFACE, LOOPBACK, Options, cores

    if new_code and not classroom:
        raise InputError("--new-code needs --classroom.")
    options = Options(
        host=host or (EVERY_INTERFACE if classroom else LOOPBACK),
        url=url,
        code=join_code(new_code) if classroom else None,
        demo=demo,
        workers=workers or (min(cores(), _MOST_USUAL_WORKERS) if classroom else 1),
        visitors=visitors,
        megabytes=memory,
        total_megabytes=total_memory,
    )

    from explorer.hosting import server

    server.serve(options, port, open_browser=browser, lessons_folder=lessons)
