"""The Reproduce tab: the paper's figures, and sweeps."""
