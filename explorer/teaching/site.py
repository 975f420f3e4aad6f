"""Writes the lessons as pages that open from disk."""

from collections.abc import Sequence
from pathlib import Path

from explorer.kit.hiding import Hiding
from explorer.tabs import TABS
from explorer.teaching import rehearsal
from explorer.teaching.lesson import Lesson
from explorer.teaching.library import INDEX
from explorer.teaching.site_page import GENERATOR, site_page
from htm import atomic
from htm.errors import InputError


def write_site(lessons: Sequence[Lesson], folder: Path) -> list[Path]:
    """Nothing is written unless every lesson plays, and no page but our own is replaced."""
    paths = [folder / f"{name}.html" for name in (INDEX, *(lesson.name for lesson in lessons))]
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder for the pages.")
    for path in paths:
        if path.exists() and GENERATOR.encode() not in path.read_bytes():
            raise InputError(f"{path} was not written by this command. Choose another folder.")
    outlines = [lesson.outline() for lesson in lessons]
    pages = [site_page("Lessons", outlines, [])]
    for lesson in lessons:
        parts = [
            {
                "tab": part.tab,
                "content": lesson.content(place),
                "hidden": Hiding(TABS, only=list(part.controls)).hidden_in(part.tab),
                "frames": rehearsal.record(lesson, part),
            }
            for place, part in enumerate(lesson.parts)
        ]
        pages.append(site_page(lesson.title, outlines, parts))
    folder.mkdir(parents=True, exist_ok=True)
    for path, page in zip(paths, pages, strict=True):
        atomic.write(path, page)
    return paths
