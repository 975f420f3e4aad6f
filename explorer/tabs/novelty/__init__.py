"""The Novelty tab."""
