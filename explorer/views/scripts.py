"""Joins the JavaScript files of a view into one module, so that no bundler is needed."""

import re
from pathlib import Path

_LOCAL_IMPORT = re.compile(r'^import \{[^}]*\} from "(\.[^"]+)";?\n', re.MULTILINE)


def module(entry: Path) -> str:
    """The source of `entry`, preceded once by each file that it imports with `import {…} from`.

    The files end up sharing one scope, so their top-level names must differ.
    """
    sources: dict[Path, str] = {}

    def include(path: Path) -> None:
        if path not in sources:
            text = path.read_text(encoding="utf-8")
            for name in _LOCAL_IMPORT.findall(text):
                include((path.parent / name).resolve())
            sources[path] = _LOCAL_IMPORT.sub("", text)

    include(entry.resolve())
    return "\n".join(sources.values())
