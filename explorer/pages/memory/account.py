"""The words of the stage. They live in the library, whose drawings use them too."""

from htm.runs.account import Expected, counted, named, sentence

__all__ = ["Expected", "counted", "named", "sentence"]
