"""`htm-explorer diagnose`: which rules another implementation follows, and where it has a bug."""

import json as json_text
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from explorer.cli.output import print_wrapped

if TYPE_CHECKING:
    from htm.runs.diagnosis import Diagnosis

_Flag = Annotated[bool, Parameter(negative=())]
_Positive = Annotated[float, Parameter(validator=validators.Number(gt=0, lte=16_000))]
_SHOWN_FINDINGS = 3  # For each phase.


def diagnose(
    trace: Path | None = None,
    /,
    *,
    json: _Flag = False,
    check: _Flag = False,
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
        End with status 1 unless every case is explained, and behaves as it declares.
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
    cases = _diagnoses(trace, effort, megabytes)
    if json:
        print(json_text.dumps({"cases": [case.to_dict() for case in cases]}))
    else:
        print_wrapped([line for case in cases for line in (*_lines(case), "")][:-1])
    if check and any(case.findings or case.misdeclared for case in cases):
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


def _lines(found: "Diagnosis") -> Iterator[str]:
    from htm.runs.diagnosis import summary

    yield f"{found.name}: {summary.headline(found)}"
    yield from (f"  {sentence}" for sentence in summary.details(found))
    yield from _switches(found) if found.explained else _unexplained(found)
    yield "  Values"
    yield from (f"    {name:22}{summary.value_account(found, name)}" for name in found.values)
    yield from (f"  Note: {note}" for note in found.notes)


def _switches(found: "Diagnosis") -> Iterator[str]:
    from htm.runs.diagnosis.summary import choices, switch_account

    yield "  Switches that fit"
    for name, fit in found.switches.items():
        yield f"    {name:22}{choices(fit):24}{switch_account(found, name)}"


def _unexplained(found: "Diagnosis") -> Iterator[str]:
    from htm.runs.diagnosis import PHASES
    from htm.runs.diagnosis.findings import counted, spans

    for phase, findings in found.by_phase().items():
        firsts = {finding.step: finding for finding in reversed(findings)}
        steps = sorted(firsts)
        listed = textwrap.shorten(spans(steps), 50, placeholder=" …")
        yield f"  {PHASES[phase]}: {counted(len(steps), 'step')} ({listed})"
        for step in steps[:_SHOWN_FINDINGS]:
            yield f"    {f'step {step:,}':22}{firsts[step].message}"
