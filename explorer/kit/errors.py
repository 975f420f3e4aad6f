"""Tells a user's mistake from a bug."""

import logging

from htm.errors import InputError

_log = logging.getLogger(__name__)


def message_for(error: Exception) -> str:
    """What to tell the user. Anything but a mistake is also logged, with its traceback."""
    if isinstance(error, InputError):
        return str(error)
    _log.error("A command failed.", exc_info=error)
    if isinstance(error, MemoryError):
        return "The computer has run out of memory. Try a smaller model or file."
    return f"That went wrong ({error!r}). The terminal has the details."
