"""How models and results look: in Jupyter, as static HTML and SVG, and as files.

A class names its drawing through `htm.drawn.Drawn`. Drawing changes nothing. Text is in the
notebook's own colour, the other colours suit both themes, and no meaning rests on colour alone.
htpy escapes every string.

Curves and bars are described as `htm.charts`. Only `elements`, `figures`, `drawings` and `files`
import a plotting library, and they are loaded when the first chart is drawn.
"""
