"""Writes a file so that a crash leaves either the old one or the new one, and nothing else."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A target that cannot be written is refused on entry, before any work is done for it."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: the folder {target.parent} does not exist.")
    if target.exists():  # It may be read-only, or open in a spreadsheet on Windows.
        target.open("ab").close()
    # This file has no name, so the system removes it however the process ends.
    with tempfile.TemporaryFile(dir=target.parent) as file:
        yield file
        file.seek(0)
        _put_in_place(file, target)


def _put_in_place(content: BinaryIO, target: Path) -> None:
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():  # A private file stays private.
                shutil.copymode(target, draft)
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write(path: str | os.PathLike[str], content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
