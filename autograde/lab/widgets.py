"""Figures with controls, which are still figures where widgets cannot run."""

import base64
import io
from collections.abc import Callable
from typing import Any

from autograde.lab.display import show

Control = tuple[list[Any], Any]  # (the values to choose from, the one to start at)


def explore(draw: Callable[..., Any], **controls: Control) -> None:
    """Show what `draw(**values)` plots, and draw it again whenever a control moves."""
    first = _picture(draw, {name: start for name, (_, start) in controls.items()})
    static = {"image/png": base64.b64encode(first).decode("ascii"), "text/plain": "<Figure>"}
    try:
        import ipywidgets
    except ImportError:
        show(static, raw=True)
        return

    image = ipywidgets.Image(value=first, layout={"max_width": "100%", "align_self": "flex-start"})
    widgets = {}
    for name, (values, start) in controls.items():
        named = isinstance(start, str)
        widgets[name] = (ipywidgets.Dropdown if named else ipywidgets.SelectionSlider)(
            options=[(value if named else f"{value:g}", value) for value in values],
            value=start,
            description=name.replace("_", " "),
            style={"description_width": "initial"},
            **({} if named else {"continuous_update": False}),
        )

    def redraw(_: Any) -> None:
        image.value = _picture(draw, {name: widget.value for name, widget in widgets.items()})

    for widget in widgets.values():
        widget.observe(redraw, names="value")
    row = ipywidgets.HBox(list(widgets.values()), layout={"flex_flow": "row wrap"})
    # One output with both forms: a front end without widgets falls back on the picture.
    # It is spelled out, since ipywidgets 7, which Colab has, offers no method that gives it.
    view = {
        "version_major": 2,
        "version_minor": 0,
        "model_id": ipywidgets.VBox([row, image]).model_id,
    }
    show({"application/vnd.jupyter.widget-view+json": view} | static, raw=True)


def _picture(draw: Callable[..., Any], values: dict[str, Any]) -> bytes:
    import matplotlib.pyplot as plt  # slow to import, and the grader never needs it

    plt.close(plt.figure())  # the inline backend has to start outside `ioff`, which would undo it
    with plt.ioff():
        draw(**values)
    buffer = io.BytesIO()
    plt.gcf().savefig(buffer, format="png")
    plt.close()
    return buffer.getvalue()
