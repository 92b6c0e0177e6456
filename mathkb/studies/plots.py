"""A Plot as a picture."""

from pathlib import Path

import numpy as np

from mathkb.studies.results import Plot
from mathkb.support.extras import import_extra

_COLOURS = ("#2b6cb0", "#dd8a2c", "#3d8f63", "#9a5aa5")
_INCHES_PER_BAR = 0.2


def draw(plot: Plot, path: Path) -> None:
    """The bars lie on their sides, so that long labels can be read. Labels are text, even with a `$` in them."""
    bars = len(plot.series)
    height = 1.3 + _INCHES_PER_BAR * len(plot.labels) * (bars + 0.4)
    with import_extra("matplotlib", "plots").rc_context({"text.parse_math": False, "font.size": 9}):
        figure = import_extra("matplotlib.figure", "plots").Figure(figsize=(7.5, min(height, 60)), layout="constrained")
        axes = figure.subplots()
        places, thickness = np.arange(len(plot.labels)), 0.8 / bars
        for number, (name, values) in enumerate(plot.series.items()):
            offset = (number - (bars - 1) / 2) * thickness
            drawn = axes.barh(places + offset, values, thickness, label=name, color=_COLOURS[number % len(_COLOURS)])
            axes.bar_label(drawn, [_figure(value) for value in values], padding=2, fontsize=7)
        axes.set_yticks(places, plot.labels)
        axes.set(title=plot.title, xlabel=plot.axis, ylim=(max(len(places), 1) - 0.5, -0.5))
        axes.margins(x=0.08)
        axes.spines[["top", "right"]].set_visible(False)
        if bars > 1:
            figure.legend(loc="outside lower center", ncols=bars, frameon=False)
        figure.savefig(path, dpi=120)


def _figure(value: float) -> str:
    return "" if not value else f"{value:,.0f}" if value == int(value) else f"{value:.2f}"
