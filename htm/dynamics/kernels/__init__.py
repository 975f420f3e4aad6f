"""The compiled equations and the integrator. They check nothing: `Model` does."""
