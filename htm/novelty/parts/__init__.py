"""Arithmetic that several families of detectors use."""
