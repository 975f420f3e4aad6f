"""The style sheets of this folder's components."""

from pathlib import Path

_HERE = Path(__file__).parent


def sheets(name: str) -> list[str]:
    paths = _HERE.with_name("button.css"), _HERE / "common.css", _HERE / f"{name}.css"
    return [path.read_text(encoding="utf-8") for path in paths]
