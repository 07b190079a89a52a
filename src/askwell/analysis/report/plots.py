"""The report's plots, each as the address of an image that holds its own data."""

import base64
import io

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from askwell.analysis.explain.gathering import Json

COLOURS = {"handcrafted": "#b45309", "tuned": "#6d5bd0", "learnt": "#0f766e", "oracle": "#8a9592"}
_FAINT = "#5f6b68"
_STYLE = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#c9c5b9",
    "axes.labelcolor": _FAINT,
    "axes.axisbelow": True,
    "xtick.color": _FAINT,
    "ytick.color": _FAINT,
    "grid.color": "#eeebe3",
    "legend.frameon": False,
    "lines.linewidth": 2,
    "svg.hashsalt": "askwell",  # or the same results would give another file each time
}


def plots(found: Json) -> dict[str, str]:
    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        return {
            "strategies": _image(_strategies(found)),
            "curves": _image(_curves(found)),
            "noise": _image(_against_noise(found)),
        }


def _axes(height: float, **labels: str) -> Axes:
    return Figure(figsize=(5.4, height), layout="constrained").add_subplot(**labels)


def _image(axes: Axes) -> str:
    image = io.BytesIO()
    axes.figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})  # type: ignore[union-attr]
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"


def _strategies(found: Json) -> Axes:
    axes, figures = _axes(2.5, xlabel="cost a call"), found["strategies"]
    bars = axes.barh(
        list(figures),
        [each["cost"] for each in figures.values()],
        xerr=[2 * each["cost_error"] for each in figures.values()],
        color=[COLOURS[name] for name in figures],
        height=0.6,
        capsize=3,
    )
    axes.bar_label(bars, fmt="%.1f", padding=5)
    axes.margins(x=0.1)
    axes.invert_yaxis()
    axes.tick_params(axis="y", length=0)
    return axes


def _curves(found: Json) -> Axes:
    axes = _axes(3.4, xlabel="simulated calls learnt from", ylabel="cost a call")
    for name, curve in found["curves"].items():
        calls, costs = [point[0] for point in curve], [point[1] for point in curve]
        axes.plot(calls, costs, color=COLOURS[name], label=name, marker="o", markersize=3)
    axes.axhline(
        found["strategies"]["handcrafted"]["cost"], color=COLOURS["handcrafted"], ls="--", label="handcrafted"
    )
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    return _finished(axes)


def _against_noise(found: Json) -> Axes:
    axes, points = _axes(3.4, xlabel="values lost or misheard", ylabel="cost a call"), found["against_noise"]
    for name, colour in COLOURS.items():
        axes.errorbar(
            [point["errors"] for point in points],
            [point["strategies"][name]["cost"] for point in points],
            [2 * point["strategies"][name]["cost_error"] for point in points],
            color=colour,
            label=name,
            capsize=2,
        )
    for point in points:
        if point["learnt_here"]:
            axes.axvline(point["errors"], color=_FAINT, linewidth=1, linestyle=":")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return _finished(axes)


def _finished(axes: Axes) -> Axes:
    axes.grid(axis="y")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, columnspacing=1, borderaxespad=0)
    return axes
