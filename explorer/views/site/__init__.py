"""The static site's pages."""
