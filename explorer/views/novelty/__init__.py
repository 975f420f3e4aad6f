"""The Novelty tab's pictures. Only `stage` loads without the detectors."""
