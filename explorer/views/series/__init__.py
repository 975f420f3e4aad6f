"""Drawings of a series, its forecasts and its alarms."""
