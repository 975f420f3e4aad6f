"""Finds the lessons: those that ship, and a teacher's."""

import re
from pathlib import Path

from explorer.teaching.lesson import Lesson
from explorer.teaching.reading import read_lesson, within
from explorer.teaching.rehearsal import vet
from htm.decoding import decoded
from htm.errors import InputError

INDEX = "index"  # Stands for the list of lessons, in a link and in the site.
MAX_KILOBYTES = 200

_SHIPPED = Path(__file__).parents[1] / "lessons"


def load_lessons(folder: Path | None = None) -> list[Lesson]:
    """Those in `folder` come first, and replace any shipped one of the same name."""
    own = [] if folder is None else read_folder(folder)
    for lesson in own:
        vet(lesson)
    taken = {lesson.name for lesson in own}
    return [*own, *(lesson for lesson in read_folder(_SHIPPED) if lesson.name not in taken)]


def read_folder(folder: Path) -> list[Lesson]:
    """In the order of the numbers that the files' names start with, and then of the names."""
    paths = sorted((path for path in folder.iterdir() if _is_lesson(path)), key=_rank)
    if not paths:
        raise InputError(f"{folder} holds no lesson: a file whose name ends in .md.")
    lessons: dict[str, Lesson] = {}
    for path in paths:
        with within(str(path)):
            name = _name(path)
            if name in (INDEX, *lessons):
                raise InputError(f"The name {name} is taken. Rename the file.")
            lessons[name] = read_lesson(name, _text(path))
    return list(lessons.values())


def _is_lesson(path: Path) -> bool:
    aside = path.name.startswith((".", "~")) or path.stem.lower() == "readme"
    return path.suffix.lower() in (".md", ".markdown") and not aside


def _rank(path: Path) -> tuple[float, str]:
    number = re.match(r"\d+", path.name)
    return int(number[0]) if number else float("inf"), path.name.lower()


def _name(path: Path) -> str:
    """
    >>> [_name(Path(name)) for name in ("03-Two words.md", "7.md", "<b>ü.md")]
    ['two-words', '7', 'b-ü']
    """
    words = re.findall(r"[^\W_]+", path.stem.lower())
    return "-".join(words[len(words) > 1 and words[0].isdigit() :])[:60] or "lesson"


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_KILOBYTES * 1024:
        raise InputError(f"A lesson is at most {MAX_KILOBYTES} KB.")
    text, encoding = decoded(path.read_bytes())
    if not encoding.startswith("utf"):  # A few words cannot tell one code page from another.
        raise InputError("Its encoding cannot be told for sure. Save it as UTF-8.")
    return text
