"""What `reproduce` and `sweep` share: where the runs go, their progress, and the files."""

import logging
import sys
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter, validators

from htm import atomic
from htm.errors import InputError

if TYPE_CHECKING:
    from htpy import Node
    from rich.console import Console

    from htm.charts import Figure
    from htm.experiments import Result, Trial

PLOT_SUFFIXES = (".pdf", ".svg", ".html")

Flag = Annotated[bool, Parameter(negative=())]
Positive = Annotated[int, Parameter(validator=validators.Number(gte=1))]


@Parameter(name="*", group="Where it runs")
@dataclass(frozen=True)
class Running:
    """
    Parameters
    ----------
    jobs
        How many processes. Without it: one for each core.
    scheduler
        The address of a Dask scheduler to use instead, such as tcp://127.0.0.1:8786.
    store
        The folder that keeps each finished run. Without it: HTM_EXPLORER_RESULTS, or your cache.
    fresh
        Make stored runs again.
    memory
        Megabytes for each run's model. One that outgrows them fails, and the rest go on.
    """

    jobs: Positive | None = None
    scheduler: str | None = None
    store: Path | None = None
    fresh: Flag = False
    memory: Positive = 1_024

    def results(self, trials: "list[Trial]") -> "dict[Trial, Result]":
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        from htm import experiments

        if self.scheduler is not None and not self.scheduler.strip():
            raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786.")
        if self.jobs and self.scheduler:
            raise InputError("--jobs does not apply to --scheduler, whose workers have their own.")
        if self.scheduler:
            logging.disable(logging.ERROR)  # Dask logs tracebacks for what is told here in a line.
        store, errors = experiments.Store(self.store), Console(stderr=True)
        found: dict[Trial, Result] = {}
        updates = experiments.results(
            trials, jobs=self.jobs, scheduler=self.scheduler, store=store, fresh=self.fresh,
            megabytes=self.memory, tell=say,
        )  # fmt: skip
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        bar = Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)
        try:
            with closing(updates), bar:
                runs = bar.add_task("Runs", total=len(set(trials)))
                for trial, result in updates:
                    bar.advance(runs, result.done - (found[trial].done if trial in found else 0))
                    found[trial] = result
        except KeyboardInterrupt:
            kept = sum(result.finished and not result.error for result in found.values())
            again = "Run it again" + " without --fresh" * self.fresh
            say(f"Stopped, with {kept:,} of {len(set(trials)):,} runs stored. {again} to go on.")
            sys.exit(130)
        return found


def say(line: str) -> None:
    print(f"htm-explorer: {line}", file=sys.stderr)


def listed(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def spelt_out(**options: str | None) -> list[str]:
    """`--rules nupic` is another way to write `rules=nupic`."""
    return [f"{name}={value}" for name, value in options.items() if value]


def console() -> "Console":
    """Names and values are printed as they are, and a pipe gets whole lines."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 10_000
    return Console(markup=False, highlight=False, emoji=False, width=width)


def require_writable(option: str, path: Path | None, *suffixes: str) -> None:
    """Before the work, so that none is waited for in vain."""
    if path is None:
        return
    if path.is_dir() or not path.resolve().parent.is_dir():
        raise InputError(f"{option} needs a file in a folder that exists, unlike {path}.")
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"{option} needs a name that ends in {' or '.join(suffixes)}, not {path}.")


def write_plot(path: Path, title: str, figure: "Figure", cards: "Iterable[Node]") -> None:
    """An SVG or PDF file holds the figure. An HTML file holds the cards, with their numbers."""
    from htm.display import experiments, figures

    match path.suffix.lower():
        case ".html":
            content = experiments.page(title, cards)
        case ".pdf":
            content = figures.figure_bytes(figure, "pdf")
        case _:
            content = figures.figure_bytes(figure, "svg")
    atomic.write(path, content)


def write_table(path: Path, rows: list[dict[str, Any]]) -> None:
    """Whole numbers stay whole beside blanks, and `error` stays last."""
    import pandas as pd

    from explorer.kit.csv_export import as_csv

    names = [*dict.fromkeys(name for row in rows for name in row if name != "error"), "error"]
    atomic.write(path, as_csv(pd.DataFrame(rows, columns=names, dtype=object)))


def end(rows: list[dict[str, Any]]) -> None:
    """With status 1 and one line, if any run failed."""
    if errors := [row["error"] for row in rows if row["error"]]:
        sys.stdout.flush()
        say(f"{len(errors):,} of {len(rows):,} runs failed. The first: {errors[0]}")
        sys.exit(1)
