"""Figures with controls, which are still figures where widgets cannot run."""

import os
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

from autograde.judge import card
from autograde.lab import views
from autograde.lab.display import show
from autograde.lab.freezing import frozen

Control = tuple[list[Any], Any]  # (the values to choose from, the one to start at)
Setting = Mapping[str, Any]

VIEW = "application/vnd.jupyter.widget-view+json"
# With this variable set, an output also holds each discussed setting, as [its name, its HTML].
FOR_PAGE, SETTINGS = "AUTOGRADE_FOR_PAGE", "application/vnd.autograde.settings+json"
STILL, DRAWN = "autograde-still", "autograde-drawn"
# Once its kernel is gone, JupyterLab draws a widget as an error, and ignores the picture beside it
# in the same output. So the next output holds that picture too, hidden, and these rules put it in
# the widget's place whenever that shows nothing or has lost its kernel.
_OUTPUT = ".jp-OutputArea-child"
_GONE = f":is(:not(:has(.{DRAWN}, img)), :has(.jupyter-widgets-disconnected))"
_RULES = f"""
{_OUTPUT}:not({_GONE}) + {_OUTPUT}:has(.{STILL}) {{ display: none }}
{_OUTPUT}{_GONE}:has(+ {_OUTPUT} .{STILL}) {{ display: none }}
{_OUTPUT}{_GONE} + {_OUTPUT} .{STILL} {{ display: block !important }}
"""
# ipywidgets gives a slider no name, and its position for a value, and Python can set neither. This
# copies both from the text beside it, and has each new figure's description read out. It also keeps
# from JupyterLab the keys that work a control, which it would take for commands about cells.
_NAMING = """
const box = this.closest(".widget-vbox");
const set = (node, key, value) => node.getAttribute(key) === value || node.setAttribute(key, value);
const name = () => {
  for (const slider of box.querySelectorAll(".widget-hslider")) {
    const handle = slider.querySelector(".noUi-handle, .ui-slider-handle");
    const readout = slider.querySelector(".widget-readout");
    set(handle, "role", "slider");
    set(handle, "aria-label", slider.querySelector(".widget-label").textContent);
    set(handle, "aria-valuetext", readout.textContent);
    set(readout, "contenteditable", "false");
  }
  for (const part of box.querySelectorAll(":scope > .widget-html")) {
    set(part, "aria-live", "polite");
  }
};
new MutationObserver(name).observe(box, {subtree: true, childList: true, attributes: true});
name();
box.addEventListener("keydown", (event) => {
  const isOurs = /^(.|Arrow.+|Home|End|PageUp|PageDown)$/.test(event.key);
  if (isOurs && !event.ctrlKey && !event.metaKey) event.stopPropagation();
});
"""
_FOCUS = ".noUi-handle:focus-visible { outline: 2px solid Highlight !important }"


def explore(
    draw: Callable[..., Any], discussed: Sequence[Setting] = (), **controls: Control
) -> None:
    """Show the figures and tables of `draw(**values)`, and again whenever a control moves.

    The figure keeps the values and the functions that it was made with. `discussed` lists the
    settings that the text talks about, for pages that have no controls. A control that a setting
    leaves out is at its start.
    """
    _check(discussed, controls)
    draw, start = frozen(draw), {name: value for name, (_, value) in controls.items()}
    first = _drawn(draw, start)
    static: dict[str, Any] = dict(first.bundle())
    if os.environ.get(FOR_PAGE):
        settings = [{**start, **setting} for setting in discussed or [{}]]
        static[SETTINGS] = [
            [_in_words(each), (first if each == start else _drawn(draw, each)).html]
            for each in settings
        ]
    try:
        import ipywidgets
    except ImportError:
        show(static, raw=True)
        return

    shown, message, widgets = ipywidgets.HTML(first.html), ipywidgets.HTML(), {}
    for name, (values, value) in controls.items():
        named = isinstance(value, str)
        widgets[name] = (ipywidgets.Dropdown if named else ipywidgets.SelectionSlider)(
            options=[(_label(each), each) for each in values],
            value=value,
            description=name.replace("_", " "),
            style={"description_width": "initial"},
            **({} if named else {"continuous_update": False}),
        )

    def redraw(_: Any) -> None:
        values = {name: widget.value for name, widget in widgets.items()}
        try:
            shown.value = _drawn(draw, values).html
        except Exception as error:  # which JupyterLab would show in its log alone
            title = f"The figure cannot be drawn for {_in_words(values)}."
            cause = card.paragraph(f"It stopped with {type(error).__name__}: {error}")
            message.value = card.box(card.RED, title, cause)
            shown.layout.visibility = "hidden"  # it is of another setting
        else:
            message.value, shown.layout.visibility = "", "visible"

    for widget in widgets.values():
        widget.observe(redraw, names="value")
    naming = ipywidgets.HTML(f'<style onload="{escape(_NAMING)}">{_FOCUS}</style>')
    row = ipywidgets.HBox([*widgets.values(), naming], layout={"flex_flow": "row wrap"})
    # One output with both forms: a front end without widgets falls back on the picture.
    # It is spelled out, since ipywidgets 7, which Colab has, offers no method that gives it.
    view = {
        "version_major": 2,
        "version_minor": 0,
        "model_id": ipywidgets.VBox([row, message, shown]).model_id,
    }
    show({VIEW: view} | static, raw=True)
    show({"text/html": _still(first.html, start), "text/plain": ""}, raw=True)


def _check(discussed: Sequence[Setting], controls: Mapping[str, Control]) -> None:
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


def _label(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:g}"


def _in_words(setting: Setting) -> str:
    return ", ".join(f"{name.replace('_', ' ')} = {_label(v)}" for name, v in setting.items())


def drop_lost_controls(notebook: dict[str, Any]) -> None:
    """Figures that an earlier release saved have no still. Leave just their pictures."""
    for cell in notebook.get("cells", []):
        bundles: list[dict[str, Any]] = [
            output.get("data", {}) for output in cell.get("outputs", [])
        ]
        for bundle, following in zip(bundles, [*bundles[1:], {}], strict=False):
            is_ours = bundle.get("text/plain") == "<Figure>" and "image/png" in bundle
            if is_ours and STILL not in following.get("text/html", ""):
                bundle.pop(VIEW, None)


def _still(html: str, setting: Setting) -> str:
    advice = card.paragraph(
        f"This is for {_in_words(setting)}. "
        "To use the controls, run the notebook down to this cell."
    )
    hidden = f'<div class="{STILL}" style="display:none" hidden>{html}{advice}</div>'
    return f"{hidden}<style>{_RULES}</style>"


def _drawn(draw: Callable[..., Any], values: Setting) -> views.View:
    """Its figures, and then its tables."""
    import matplotlib.pyplot as plt  # slow to import, and the grader never needs it

    plt.close(plt.figure())  # the inline backend has to start outside `ioff`, which would undo it
    before = set(plt.get_fignums())
    try:
        with plt.ioff(), views.gathering() as tables:
            draw(**values)
        made = sorted(set(plt.get_fignums()) - before)
        parts = [*(views.picture(plt.figure(number)) for number in made), *tables]
    finally:  # a half-drawn figure would appear under the next cell
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
    html = f'<div class="{DRAWN}">{"".join(part.html for part in parts)}</div>'
    return views.View(html, "\n\n".join(part.text for part in parts))
