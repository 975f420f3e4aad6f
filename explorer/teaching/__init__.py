"""Lessons: reading them, playing them against a model, and showing them."""

from explorer.teaching.library import load_lessons

__all__ = ["load_lessons"]
