"""Drawings and controls for models that run in continuous time."""
