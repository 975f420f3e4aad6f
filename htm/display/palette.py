"""The colours of the app and of its figures. `htm.charts.Colour` says what each means."""

LIGHT = {
    "scheme": "light",
    "page": "#eef1f5",
    "card": "#ffffff",
    "line": "#d3dae3",
    "empty": "#e4e9f0",
    "ink": "#17212e",
    "muted": "#556377",
    "faint": "#a9b4c3",
    "blue": "#1564c0",
    "amber": "#f2a01d",
    "brown": "#6e3f00",
    "red": "#c93a16",
    "purple": "#a81d8c",
    "green": "#0b7f5f",
    "notice": "#fdf1da",
}
DARK = {
    "scheme": "dark",
    "page": "#0f141b",
    "card": "#19212c",
    "line": "#334052",
    "empty": "#273242",
    "ink": "#eef2f7",
    "muted": "#a3b0c2",
    "faint": "#5b6a7f",
    "blue": "#5fb0ff",
    "amber": "#e8981a",
    "brown": "#3a2100",
    "red": "#ff7a59",
    "purple": "#f08adb",
    "green": "#45d1a5",
    "notice": "#3d3017",
}
# For a notebook, whose theme Python cannot see. After Okabe and Ito, with a contrast of at least 3
# to both white and near black. The ink stands for the notebook's own colour of text.
EITHER_THEME = {
    "card": "#ffffff00",
    "empty": "#88888830",
    "ink": "#777778",
    "muted": "#888888",
    "faint": "#88888899",
    "blue": "#2b86d6",
    "amber": "#cf7f00",
    "red": "#d1495b",
    "purple": "#c065a8",
    "green": "#009e73",
}
