"""Connects a figure's controls to its picture in a notebook."""

from dataclasses import replace
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from phmlib.explorers.controls import Control
from phmlib.explorers.figure import CourseFigure
from phmlib.explorers.frames import Frames
from phmlib.explorers.still import picture_bundle


def _widget(control: Control) -> Any:
    kind = widgets.ToggleButtons if control.as_buttons else widgets.SelectionSlider
    labels = [f"{setting:g}" if isinstance(setting, float) else str(setting) for setting in control.settings]
    widget = kind(
        options=list(zip(labels, control.settings, strict=True)),
        value=control.start,
        description=control.label,
        layout={"width": "720px", "max_width": "98%"},
    )
    widget.style.description_width = "310px"
    if control.as_buttons:
        # Buttons go under their label unless they are given the class that sliders have.
        widget.add_class("widget-inline-hbox")  # type: ignore[no-untyped-call]
        widget.style.button_width = widget.layout.width = "auto"
    return widget


class Explorer:
    """Controls above one image, which is replaced in place so that nothing flickers.

    The browser sends a control's next value only once the kernel has dealt with the last, so values that a
    drag has already passed are never drawn.
    """

    def __init__(self, figure: CourseFigure) -> None:
        self._alt = figure.alt
        self.frames = Frames(figure, figure.start)
        self.controls = {name: _widget(control) for name, control in figure.controls.items()}
        self.image = widgets.Image(format="jpeg", layout={"max_width": "100%", "align_self": "flex-start"})
        # The image widget has no alt, so this unseen element speaks for it to a screen reader.
        self.description = widgets.HTML(layout={"height": "1px", "overflow": "hidden", "margin": "0"})
        self.box = widgets.VBox([*self.controls.values(), self.image, self.description])
        for control in self.controls.values():
            control.observe(self._redraw, names="value")
        self._redraw()

    @property
    def values(self) -> dict[str, Any]:
        """Where the controls stand."""
        return {name: control.value for name, control in self.controls.items()}

    @property
    def alt(self) -> str:
        """The picture in words, with its key number."""
        return f"{self._alt} {self.frames.readout}"

    def _redraw(self, _change: object = None) -> None:
        self.image.value = self.frames.jpeg(self.values)
        self.description.value = f'<div role="img" aria-label="{escape(self.alt)}">&nbsp;</div>'

    def _repr_mimebundle_(self, **_options: Any) -> dict[str, Any]:
        """The widget, and beside it the static picture for wherever no kernel runs."""
        still = picture_bundle(self.frames.render(self.values), self.alt)
        return {**self.box._repr_mimebundle_(), **still}


def explore(figure: CourseFigure, **start: Any) -> None:
    """Display a figure with its controls. Name a control to start it elsewhere: `explore(f, width=5)`."""
    unknown = start.keys() - figure.controls.keys()
    if unknown:
        raise ValueError(
            f"No control is called {min(unknown)!r}. This figure has: {', '.join(figure.controls)}."
        )
    moved = {name: replace(figure.controls[name], start=value) for name, value in start.items()}
    display(Explorer(replace(figure, controls={**figure.controls, **moved})))
