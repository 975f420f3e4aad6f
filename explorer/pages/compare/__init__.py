"""The Paper vs code tab: two rule sets on one stream, the gallery, and the diagnosis of traces."""

from explorer.pages.compare.tab import CompareTab

__all__ = ["CompareTab"]
