"""The `htm-explorer` command. Each command imports what it needs only when it runs."""

import io
import os
import sys
from typing import Annotated

from cyclopts import App, CycloptsError, Parameter, validators

from explorer.cli.compare import compare
from explorer.cli.diagnose import diagnose

app = App(name="htm-explorer", help="Watch a learning system meet something new.")
app.command(compare)
app.command(diagnose)


@app.default
def serve(
    *,
    port: Annotated[int | None, Parameter(validator=validators.Number(gte=0, lte=65535))] = None,
    browser: bool = True,
    memory: Annotated[int, Parameter(validator=validators.Number(gte=1))] = 512,
) -> None:
    """Serve the app on 127.0.0.1 and open it.

    Parameters
    ----------
    port
        The port to listen on. Without it: 5006, or a free one if that is taken.
    browser
        Open the page in your browser.
    memory
        Megabytes for each visitor's models, checkpoints and history.
    """
    from explorer import server

    server.serve(port, open_browser=browser, megabytes=memory)


def main() -> None:
    """A user's mistake ends in one line and status 2, never in a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal or pipe takes θ.
    try:
        app(exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (CycloptsError, ValueError, OSError) as error:
        print(f"htm-explorer: {' '.join(str(error).split())}", file=sys.stderr)
        sys.exit(2)
