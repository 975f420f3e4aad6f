"""The Diagnose section: which rules a recorded trace follows."""
