"""What the tabs in explorer/pages still take from the Sequence memory tab."""
