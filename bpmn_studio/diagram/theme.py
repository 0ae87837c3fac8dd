"""The colours of a picture.

Everything is painted with a named colour, as an attribute that any renderer understands and as a class
(`fill-task`, `stroke-ink`) by which a page can override it.
"""

LIGHT = {
    "paper": "#ffffff",
    "ink": "#22303f",
    "line": "#44526a",
    "frame": "#8794a6",
    "band": "#eef2f7",
    "task": "#eef5fe",
    "task-edge": "#2f5f9e",
    "sub-process": "#fafcff",
    "gateway": "#fff8e3",
    "gateway-edge": "#8f6a0a",
    "start": "#ebf8ee",
    "start-edge": "#27793f",
    "end": "#fdeeee",
    "end-edge": "#a83232",
    "assumed": "#7a4fc4",
    "changed": "#0b8577",
    "lit": "#ffd45c",
    "error": "#c62828",
    "warning": "#a85d00",
    "info": "#1f63b5",
}
DARK = {
    "paper": "#141922",
    "ink": "#e6ebf2",
    "line": "#b3bfd0",
    "frame": "#66748a",
    "band": "#212a38",
    "task": "#1b2c45",
    "task-edge": "#84b0ee",
    "sub-process": "#171f2c",
    "gateway": "#382f14",
    "gateway-edge": "#e2bd57",
    "start": "#16301f",
    "start-edge": "#6fce8b",
    "end": "#3a1c1e",
    "end-edge": "#f08d8d",
    "assumed": "#c3a3ff",
    "changed": "#4fd6c4",
    "lit": "#94741a",
    "error": "#ff8a80",
    "warning": "#ffc069",
    "info": "#8fc1ff",
}
DARK_CSS = "".join(
    f".bpmn-dark .fill-{name}{{fill:{colour}}}.bpmn-dark .stroke-{name}{{stroke:{colour}}}"
    for name, colour in DARK.items()
)
