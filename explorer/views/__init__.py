"""Drawings that know no page."""
