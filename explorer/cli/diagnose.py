"""`htm-explorer diagnose`: which rules another implementation follows, and where it has a bug."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from explorer.cli.output import print_wrapped

if TYPE_CHECKING:
    from htm.runs.diagnosis import Diagnosis

_Flag = Annotated[bool, Parameter(negative=())]
_Positive = Annotated[float, Parameter(validator=validators.Number(gt=0, lte=16_000))]


def diagnose(
    trace: Path | None = None,
    /,
    *,
    json: _Flag = False,
    check: _Flag = False,
    accept: str = "",
    recorder: _Flag = False,
    effort: _Positive = 1,
    megabytes: _Positive = 500,
) -> None:
    """Find which rules and values another temporal memory follows, from a trace of its steps.

    Parameters
    ----------
    trace
        A trace: JSON, plain or gzipped.
    json
        Print JSON, and nothing else.
    check
        End with status 1 unless every case is explained and behaves as it declares, and enough
        was checked to tell.
    accept
        Causes to set aside, by their keys or numbers in the report, such as unclipped,2.
    recorder
        Write htm_recorder.py, which records a trace, into this folder.
    effort
        Multiplies the work after which a search is given up.
    megabytes
        The largest trace to read, once unpacked.
    """
    if recorder == (trace is not None):
        raise ValueError("Give either a trace to diagnose, or --recorder to get what records one.")
    if trace is None:
        _write_recorder()
        return
    from htm.runs.diagnosis import report

    accepted = report.cause_names(accept)
    cases = [case.accepting(accepted) for case in _diagnoses(trace, effort, megabytes)]
    if json:
        print(report.to_json(cases))
    else:
        print_wrapped([line for case in cases for line in (*report.lines(case), "")][:-1])
    if check and not all(case.passes for case in cases):
        sys.exit(1)


def _write_recorder() -> None:
    from htm.runs import traces

    path, source = Path(traces.RECORDER_NAME), traces.recorder_source()
    if path.exists() and path.read_bytes() != source:
        raise ValueError(f"Another {path} is here already. Move it away first.")
    path.write_bytes(source)
    print(f"Wrote {path}. Put it beside your code; its first lines show how to use it.")


def _diagnoses(trace: Path, effort: float, megabytes: float) -> list["Diagnosis"]:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    from htm.runs import diagnosis, traces

    doing = ""

    def progress(stage: str) -> None:
        nonlocal doing
        doing = stage

    # Progress goes only to a terminal, and is wiped at the end.
    console = Console(stderr=True, quiet=not sys.stderr.isatty())
    with Live(console=console, transient=True, get_renderable=lambda: Text(f"{doing}…")):
        try:
            cases = traces.read(trace, megabytes, "Raise it with --megabytes.", progress)
        except (ValueError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise ValueError(f"Cannot read {str(trace)!r}. {cause}") from None
        return [diagnosis.diagnose(case, effort, progress) for case in cases]
