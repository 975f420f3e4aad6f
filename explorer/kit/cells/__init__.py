"""A sequence memory's cells, for any tab: their grid, the inspector and a segment's life."""
