"""The networks that learn by backpropagation. They need the `baselines` extra."""
