"""How models and results look in Jupyter: static HTML and SVG, with no script and no network.

A class names its drawing through `htm.drawn.Drawn`. Drawing changes nothing. Text is in the
notebook's own colour, the other colours suit both themes, and no meaning rests on colour alone.
htpy escapes every string.
"""
