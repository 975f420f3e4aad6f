"""The Data streams tab."""
