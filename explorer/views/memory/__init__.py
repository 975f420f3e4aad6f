"""The drawings that only the sequence memory has."""
