"""The Novelty tab. Only `tab`, `player` and `work` load without the detectors."""
