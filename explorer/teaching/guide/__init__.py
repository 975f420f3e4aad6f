"""Help for newcomers and presenters: the tour, the glossary, and links that hide controls."""
