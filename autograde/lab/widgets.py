"""Figures with controls, which are still figures where widgets cannot run."""

import base64
import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from autograde.judge import card
from autograde.lab.display import show
from autograde.lab.freezing import frozen

Control = tuple[list[Any], Any]  # (the values to choose from, the one to start at)

VIEW = "application/vnd.jupyter.widget-view+json"
FIGURE = "<Figure>"
STILL = "autograde-still"
# Once its kernel is gone, JupyterLab draws a widget as an error, and ignores the picture beside it
# in the same output. So the next output holds that picture too, hidden, and these rules put it in
# the widget's place whenever that shows no image or has lost its kernel.
_OUTPUT, _GONE = ".jp-OutputArea-child", ":is(:not(:has(img)), :has(.jupyter-widgets-disconnected))"
_RULES = f"""
{_OUTPUT}:not({_GONE}) + {_OUTPUT}:has(.{STILL}) {{ display: none }}
{_OUTPUT}{_GONE}:has(+ {_OUTPUT} .{STILL}) {{ display: none }}
{_OUTPUT}{_GONE} + {_OUTPUT} .{STILL} {{ display: block !important }}
"""


def explore(
    draw: Callable[..., Any], discussed: Sequence[Mapping[str, Any]] = (), **controls: Control
) -> None:
    """Show what `draw(**values)` plots, and draw it again whenever a control moves.

    The figure keeps the values and the functions that it was made with. `discussed` lists the
    settings that the text talks about, for pages that have no controls. A control that a setting
    leaves out is at its start.
    """
    _check(discussed, controls)
    draw = frozen(draw)
    first = _picture(draw, {name: start for name, (_, start) in controls.items()})
    encoded = base64.b64encode(first).decode("ascii")
    static = {"image/png": encoded, "text/plain": FIGURE}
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

    message = ipywidgets.HTML()

    def redraw(_: Any) -> None:
        values = {name: widget.value for name, widget in widgets.items()}
        try:
            image.value = _picture(draw, values)
        except Exception as error:  # which JupyterLab would show in its log alone
            setting = ", ".join(f"{name} = {widget.label}" for name, widget in widgets.items())
            title = f"The figure cannot be drawn for {setting}."
            cause = card.paragraph(f"It stopped with {type(error).__name__}: {error}")
            message.value = card.box(card.RED, title, cause)
            image.layout.visibility = "hidden"  # it is of another setting
        else:
            message.value, image.layout.visibility = "", "visible"

    for widget in widgets.values():
        widget.observe(redraw, names="value")
    row = ipywidgets.HBox(list(widgets.values()), layout={"flex_flow": "row wrap"})
    # One output with both forms: a front end without widgets falls back on the picture.
    # It is spelled out, since ipywidgets 7, which Colab has, offers no method that gives it.
    view = {
        "version_major": 2,
        "version_minor": 0,
        "model_id": ipywidgets.VBox([row, message, image]).model_id,
    }
    show({VIEW: view} | static, raw=True)
    show({"text/html": _still(encoded), "text/plain": FIGURE}, raw=True)


def _check(discussed: Sequence[Mapping[str, Any]], controls: Mapping[str, Control]) -> None:
    for setting in discussed:
        for name, value in setting.items():
            if name not in controls:
                raise ValueError(
                    f"`discussed` names {name!r}, but the controls are {', '.join(controls)}."
                )
            if value not in (values := controls[name][0]):
                raise ValueError(
                    f"`discussed` sets {name} to {value!r}, but its values are {list(values)}."
                )


def drop_lost_controls(notebook: dict[str, Any]) -> None:
    """Figures that an earlier release saved have no still. Leave just their pictures."""
    for cell in notebook.get("cells", []):
        bundles: list[dict[str, Any]] = [
            output.get("data", {}) for output in cell.get("outputs", [])
        ]
        for bundle, following in zip(bundles, [*bundles[1:], {}], strict=False):
            is_ours = bundle.get("text/plain") == FIGURE and "image/png" in bundle
            if is_ours and STILL not in following.get("text/html", ""):
                bundle.pop(VIEW, None)


def _still(encoded: str) -> str:
    picture = f'<img src="data:image/png;base64,{encoded}" alt="The figure, without its controls">'
    advice = card.paragraph("To use this figure's controls, run the notebook down to this cell.")
    hidden = f'<div class="{STILL}" style="display:none" hidden>{picture}{advice}</div>'
    return f"{hidden}<style>{_RULES}</style>"


def _picture(draw: Callable[..., Any], values: dict[str, Any]) -> bytes:
    import matplotlib.pyplot as plt  # slow to import, and the grader never needs it

    plt.close(plt.figure())  # the inline backend has to start outside `ioff`, which would undo it
    before, buffer = set(plt.get_fignums()), io.BytesIO()
    try:
        with plt.ioff():
            draw(**values)
        plt.gcf().savefig(buffer, format="png")
    finally:  # a half-drawn figure would appear under the next cell
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
    return buffer.getvalue()
