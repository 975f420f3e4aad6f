"""A visitor's files: reading them, and how a link says which file a series came from."""

import json
from dataclasses import dataclass, replace

from explorer.kit.files import File
from explorer.kit.table_form import Options
from htm.errors import InputError
from htm.runs import shelf
from htm.runs.series import SeriesRecipe, Source, formats


@dataclass(frozen=True)
class Unread:
    """A table that has given no series yet. A `correction` is of the table on screen."""

    file: File
    options: Options
    error: InputError
    correction: bool


def is_experiment(file: File) -> bool:
    return file.name.lower().endswith(".json")


def read_experiment(file: File) -> SeriesRecipe:
    try:
        return formats.from_json(file.content)
    except InputError as error:
        raise InputError(f"Cannot open {file.name}: {error}") from None


def read_table(file: File, options: Options) -> Source:
    source = Source.read(file.name, file.content, **options)
    # Links of release 0.2.0 name a table by its values and times alone.
    shelf.keep(Source(replace(source.series, labels=None)))
    return source


def link_fields(file: File, options: Options) -> dict[str, str]:
    how = {"read_as": json.dumps(options, ensure_ascii=False)} if options else {}
    return {"file": file.reference, **how}


def read_again(file: File, read_as: str) -> Source:
    """The series that `link_fields` describe, held so that the link's recipe finds it."""
    try:
        options = dict(json.loads(read_as))
    except (TypeError, ValueError, RecursionError):
        raise InputError("The link's data.read_as is damaged.") from None
    source = read_experiment(file).source if is_experiment(file) else read_table(file, options)
    shelf.keep(source)
    return source
