"""`htm-explorer run`: forecasts and anomaly scores for a column of a table."""

import csv
import io
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from explorer.cli.output import print_wrapped
from explorer.views.tables import inert

if TYPE_CHECKING:
    from htm.memory import Settings
    from htm.pipeline import PipelineSettings
    from htm.streams import Table

    _Settings = tuple[PipelineSettings, Settings]

_Flag = Annotated[bool, Parameter(negative=())]
_Reading = Parameter(group="Reading the table, where it cannot be worked out")
_Text = Annotated[str | None, _Reading, Parameter(allow_leading_hyphen=True)]
_Chunk = dict[str, Any]  # Some rows, as a list or an array for each column.

_ROWS_PER_MEGABYTE = 40_000
_SEPARATORS = {"tab": "\t", "\\t": "\t", "none": ""}
_ANSWERS: dict[str, dict[Any, str]] = {
    "day_first": {True: "--day-first", False: "--month-first"},
    "year_first": {True: "--year-first", False: "--year-last"},
}


def run(
    file: Path,
    /,
    *,
    out: Path,
    column: str | None = None,
    horizon: int | None = None,
    season: int | None = None,
    detector: str | None = None,
    threshold: float | None = None,
    authors: _Flag = False,
    set_: Annotated[tuple[str, ...], Parameter(name="--set", negative=(), show_default=False)] = (),
    seed: int = 0,
    score_from: int = 0,
    time_column: _Text = None,
    no_times: Annotated[_Flag, _Reading] = False,
    day_first: Annotated[bool | None, _Reading, Parameter(negative="--month-first")] = None,
    year_first: Annotated[bool | None, _Reading, Parameter(negative="--year-last")] = None,
    decimal: Annotated[Literal[".", ","] | None, _Reading] = None,
    separator: _Text = None,
    header: Annotated[bool | None, _Reading, Parameter(negative="--no-header")] = None,
    sheet: _Text = None,
    encoding: _Text = None,
    megabytes: Annotated[int, _Reading] = 500,
) -> None:
    """Forecast a column of a table and flag its anomalies, with a row out for each row in.

    Parameters
    ----------
    file
        A CSV, TSV or xlsx file.
    out
        The CSV file to write. Each forecast stands in the row that it is about.
    column
        The column of numbers, or of words, to forecast.
    horizon
        How many rows earlier each forecast is made: 1, or 5 with --authors.
    season
        After how many rows the series repeats. Otherwise seasons are found.
    detector
        What scores the rows: habituating (the default), likelihood (Numenta's, on our encoders),
        numenta (with NAB's settings, which read the whole file's range), range (the min/max rule),
        or one of the survey's, such as kalman or gwr.
    threshold
        The anomaly score that raises an alarm. 0.5 unless given.
    authors
        Use the authors' taxi configuration. Their forecast is in the column "paper".
    set_
        NAME=VALUE, for any setting of the pipeline or the memory. Repeat it for more.
    seed
        Decides the wiring.
    score_from
        The first row that the summary counts, from 0.
    time_column
        The column of times.
    no_times
        Use no column as times.
    day_first
        Whether 01/02/2024 is in February.
    year_first
        Whether 01/02/03 is in 2001.
    decimal
        The decimal mark.
    separator
        The character between cells, or "tab", or "none" for a single column.
    header
        Whether the first row names the columns.
    sheet
        The sheet of a workbook.
    encoding
        The text's encoding, such as cp1252.
    megabytes
        The largest file to read. Each megabyte also allows 40,000 rows.
    """
    from htm.draws import MAX_SEED
    from htm.fields import whole_number
    from htm.runs.series.detectors import settings_for

    given = {"horizon": horizon, "season": season, "threshold": threshold}
    settings = _settings(authors, set_, {k: v for k, v in given.items() if v is not None})
    name = settings[0].detector if detector is None else detector
    settings_for(name, settings[0])
    whole_number("--seed", seed, 0, MAX_SEED)
    _check_paths(file, out)
    if no_times and time_column is not None:
        raise ValueError("Give either --time-column or --no-times.")
    table = _read(
        file, whole_number("--megabytes", megabytes, 1, 10**6), column=column,
        time_column=time_column if no_times or time_column is not None else ...,
        day_first=day_first, year_first=year_first, decimal=decimal, header=header, sheet=sheet,
        separator=_SEPARATORS.get(separator or "", separator), encoding=encoding,
    )  # fmt: skip
    whole_number("--score-from", score_from, 0, len(table) - 1)
    lines = [f"{table.name}: {', '.join(table.facts())}.", *(note.text for note in table.notes)]
    if table.kind != "words":
        _write(out, table, _numbers(table, settings, name, seed, score_from, lines))
    elif detector is None:
        _write(out, table, _words(table, settings, seed, score_from, lines))
    else:
        raise ValueError("--detector is for numbers. Words are scored by the memory's bursting.")
    lines.append(f"Wrote {out}.")
    # Notes quote the file, whose control characters a terminal would obey.
    print_wrapped("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def _settings(authors: bool, pairs: Iterable[str], given: dict[str, Any]) -> "_Settings":
    from htm.fields import read_value
    from htm.memory import Settings
    from htm.pipeline import PRESETS, PipelineSettings

    values = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise ValueError(f"--set takes NAME=VALUE, such as pooler=fixed, not {pair!r}.")
        values[name.replace("-", "_")] = read_value(text)
    preset = "authors" if authors else "automatic"
    of_memory = {name: values.pop(name) for name in Settings.names() if name in values}
    memory = PRESETS[preset].memory_settings().replace(**of_memory)
    return PipelineSettings.preset(preset, **{**values, **given}), memory


def _check_paths(file: Path, out: Path) -> None:
    if file.is_dir() or not file.exists():
        raise ValueError(f"There is no file {str(file)!r}.")
    if out.exists() and out.samefile(file):
        raise ValueError(f"--out {str(out)!r} is the input itself. Choose another name.")
    if out.exists() and not out.is_file():
        raise ValueError(f"--out must name an ordinary file, which {str(out)!r} is not.")
    if out.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise ValueError(f"The output is CSV, so call it {out.with_suffix('.csv').name!r}.")
    if not out.resolve().parent.is_dir():
        raise ValueError(f"Cannot write {str(out)!r}: its folder does not exist.")


def _read(file: Path, megabytes: int, **options: Any) -> "Table":
    from htm.streams import AmbiguousTable, read_table
    from htm.streams.tables import TableTooLarge

    limits = {"max_bytes": megabytes * 2**20, "max_rows": megabytes * _ROWS_PER_MEGABYTE}
    try:
        return read_table(file, **limits, **options)  # type: ignore[arg-type]
    except AmbiguousTable as error:
        answers = (f"{_flag(error.option, v)} for {label}" for label, v in error.choices.items())
        raise ValueError(f"{error.question} Pass {', or '.join(answers)}.") from None
    except TableTooLarge as error:
        raise ValueError(f"{error} Raise it with --megabytes.") from None


def _flag(option: str, value: Any) -> str:
    """How to give this argument of `read_table` on the command line."""
    return _ANSWERS[option][value] if option in _ANSWERS else f"--{option} {value or 'none'}"


def _numbers(
    table: "Table",
    settings: "_Settings",
    detector: str,
    seed: int,
    score_from: int,
    lines: list[str],
) -> Iterator[_Chunk]:
    """The rows. After the last, the summary is added to `lines`."""
    from htm.pipeline import Errors, Pipeline, summary, whole
    from htm.runs.series import detectors

    pipeline, errors, done = Pipeline(*settings, seed), Errors(), 0
    for rows in detectors.chunks(detector, pipeline, table.series):
        errors += Errors.of(rows[max(0, score_from - done) :])
        done += rows.size
        yield whole.as_columns(rows)
    if warning := summary.misfit(pipeline.settings, table.series.values):
        lines.append(f"{warning[:-1]}: --set low=… --set high=…")
    if detector == "numenta":
        lines.append("As in NAB, the detector was told the whole file's range and length.")
    lines += summary.of_numbers(pipeline, errors)


def _words(
    table: "Table", settings: "_Settings", seed: int, score_from: int, lines: list[str]
) -> Iterator[_Chunk]:
    from htm.pipeline import summary
    from htm.pipeline.words import word_chunks

    hits, done = Counter[str](), 0
    for rows in word_chunks(table.texts, *settings, seed):
        hits += summary.word_hits(rows, score_from - done)
        done += len(rows["value"])
        yield rows
    # That note is about the page's stream of symbols. Here no row is left out.
    lines[:] = [line for line in lines if not line.startswith("The stream leaves out")]
    lines += summary.of_words(hits, settings[0].horizon)


def _write(out: Path, table: "Table", chunks: Iterable[_Chunk]) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from htm import atomic

    times, done = table.time_texts, 0
    texts = [*times, *table.texts] if table.kind == "words" else times
    # Without the byte order mark, Excel misreads everything outside ASCII.
    encoding = "ascii" if all(map(str.isascii, texts)) else "utf-8-sig"
    # Progress goes only to a terminal, and is wiped at the end.
    bar = Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    try:
        with bar, atomic.replacing(out) as file:
            task = bar.add_task("Starting (the first time, this compiles)", total=None)
            text = io.TextIOWrapper(file, encoding, newline="")
            writer = csv.writer(text)
            for chunk in chunks:
                if not done:
                    writer.writerow(["time", *chunk])
                columns = [times[done : done + len(chunk["value"])], *chunk.values()]
                exact = [False, *(name == "value" for name in chunk)]
                writer.writerows(zip(*map(_spelt, columns, exact), strict=True))
                done += len(columns[0])
                bar.update(task, description="Forecasting", total=len(table), completed=done)
            text.detach()
    except OSError as error:
        raise ValueError(f"Cannot write {str(out)!r}: {error.strerror or error}.") from None


def _spelt(column: Any, exact: bool) -> Sequence[str]:
    """NaN is left blank. Text that a spreadsheet would run as a formula gets a leading '."""
    if isinstance(column, list):
        return [text if _is_negative_number(text) else inert(text) for text in column]
    numbers = column.astype(float).tolist()
    spelt = (
        (repr(n).removesuffix(".0") for n in numbers) if exact else (f"{n:.12g}" for n in numbers)
    )
    return ["" if text == "nan" else text for text in spelt]


def _is_negative_number(text: str) -> bool:
    return text[:1] == "-" and text[1:].replace(".", "", 1).isdecimal()
