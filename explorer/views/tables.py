"""Tables as files that a spreadsheet reads safely."""

from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def inert(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def as_csv(columns: Any) -> bytes:
    """`columns` is a DataFrame, or anything that makes one.

    >>> as_csv({"symbol": ["=1+1", "B"], "change": [-1, 2]}).splitlines()
    [b'symbol,change', b"'=1+1,-1", b'B,2']
    >>> as_csv({"value": [1234567890.12, 0.1 + 0.2]}).splitlines()
    [b'value', b'1234567890.12', b'0.3']
    """
    import pandas as pd

    table = pd.DataFrame(columns)
    words = table.select_dtypes(exclude=["number", "bool"])
    for name in words:
        table[name] = words[name].astype(object).map(inert)
    for name in table.select_dtypes("float32"):  # Or their last digits would be noise.
        table[name] = table[name].astype(str).astype(float)
    text = table.rename(columns=inert).to_csv(index=False, float_format="%.15g")
    # Without the byte order mark, Excel misreads everything outside ASCII.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
