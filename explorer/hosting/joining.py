"""A classroom's join code, and the cookie that a browser gets for it."""

import hashlib
import hmac
import os
import re
import secrets
from pathlib import Path

import platformdirs

from htm.errors import InputError

FIELD = "join"
VARIABLE = "HTM_EXPLORER_JOIN_CODE"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None that is misread from a projector.
_LEAST_LENGTH = 8


def join_code(renew: bool = False) -> str:
    """The code in the environment, or else this user's stored one, which is made when needed."""
    if (given := os.environ.get(VARIABLE)) is not None:
        if renew:
            raise InputError(f"--new-code cannot replace the code that {VARIABLE} sets.")
        return _checked(given, VARIABLE)
    file = Path(platformdirs.user_state_dir("htm-explorer"), "join-code")
    if renew or not file.exists():
        groups = ("".join(secrets.choice(_LETTERS) for _ in range(3)) for _ in range(3))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.write_text("-".join(groups), encoding="ascii")
    stored = file.read_text(encoding="ascii", errors="replace").strip()
    return _checked(stored, f"The join code in {file}, which --new-code replaces,")


def _checked(code: str, source: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9-]+", code) or len(_bare(code)) < _LEAST_LENGTH:
        raise InputError(f"{source} must be {_LEAST_LENGTH} or more letters and digits.")
    return code


def _bare(code: str) -> bytes:
    return re.sub(r"[\s-]", "", code).lower().encode(errors="replace")


class Door:
    """The cookie depends on the code alone, so it outlasts a restart and fits every replica."""

    def __init__(self, code: str) -> None:
        self._code = _bare(code)
        digest = hashlib.pbkdf2_hmac("sha256", self._code, b"htm-explorer cookie", 20_000).hex()
        # Cookies ignore ports, so two classes on one machine need two names.
        self.cookie_name, self.cookie = f"htm-class-{digest[:8]}", digest[8:]

    def opens_to_code(self, typed: str) -> bool:
        return hmac.compare_digest(_bare(typed), self._code)

    def opens_to_cookie(self, cookie: str) -> bool:
        return hmac.compare_digest(cookie.encode(errors="replace"), self.cookie.encode())
