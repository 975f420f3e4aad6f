"""The paper's figures, their baselines, sweeps over settings, and NAB."""
