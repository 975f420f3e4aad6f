"""The Sequence memory tab."""
