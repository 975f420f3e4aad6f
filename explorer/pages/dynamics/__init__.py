"""The Dipole and habituation tab."""

from explorer.pages.dynamics.tab import DynamicsTab

__all__ = ["DynamicsTab"]
