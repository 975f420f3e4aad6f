"""The Sequence memory tab."""

from explorer.pages.memory.tab import MemoryTab

__all__ = ["MemoryTab"]
