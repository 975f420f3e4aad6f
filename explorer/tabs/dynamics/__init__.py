"""The Dipole and habituation tab."""
