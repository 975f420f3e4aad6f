"""The Reproduce tab's drawings."""
