"""Runs the papers' experiments, and writes out what they find."""

import functools
import importlib
import io
import itertools
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from askwell.errors import AskwellError, suggest
from askwell.files import write_whole
from askwell.papers.findings import Figure, Findings, Panel, Plan

# Each experiment's module, which is imported only if it is to be run.
EXPERIMENTS = {
    "heeman": "heeman.experiment",
    "flight": "thesis.flight",
    "travel": "thesis.travel",
    "sensitivity": "sensitivity",
}
_HEADER = ("Figure", "Paper", "Ours", "Must hold", "Reproduced")
_TABLE = r"(<!-- figures: {} -->\n).*?(<!-- end -->)"
_MARKS = {None: "", True: "yes", False: "NO"}


def select(names: Sequence[str]) -> list[str]:
    """These experiments, or all if none is named."""
    for name in names:
        if name not in EXPERIMENTS:
            raise AskwellError(f"there is no experiment {name!r}.", suggest(name, EXPERIMENTS))
    return list(dict.fromkeys(names or EXPERIMENTS))


def reproduce(
    name: str,
    seed: int = 0,
    quick: bool = False,
    progress: Callable[[str, float], None] = lambda name, share: None,
) -> Findings:
    progress(name, 0.0)
    module = importlib.import_module(f"askwell.papers.{EXPERIMENTS[select([name])[0]]}")
    return module.run(Plan(seed, quick, functools.partial(progress, name)))


def _number(value: float, like: float) -> str:
    return f"{value:,.0f}" if abs(like) >= 200 or isinstance(like, int) else f"{value:.2f}"


def _row(figure: Figure) -> list[str]:
    ours = "never" if figure.ours is None else _number(figure.ours, figure.ours)
    if figure.ours is not None and figure.spread is not None:
        ours += f" ± {_number(figure.spread, figure.ours)}"
    paper = "" if figure.paper is None else f"{figure.paper:,}"
    return [figure.id, paper, ours, figure.claim, _MARKS[figure.holds]]


def tables(figures: Sequence[Figure]) -> list[list[list[str]]]:
    """The figures as tables of text, each with its header first."""
    listed = [list(_HEADER), *(_row(figure) for figure in figures if not figure.cell)]
    filled = [any(column[1:]) for column in zip(*listed, strict=True)]
    found = [[list(itertools.compress(row, filled)) for row in listed]]
    if grid := {each.cell: f"{each.paper:.2f} / {each.ours:.2f}" for each in figures if each.cell}:
        rows, columns = (list(dict.fromkeys(names)) for names in zip(*grid, strict=True))
        body = [[row, *(grid[row, column] for column in columns)] for row in rows]
        found.append([["Paper / ours", *columns], *body])
    return found


def as_json(figure: Figure) -> dict[str, object]:
    return {name: getattr(figure, name) for name in ("id", "paper", "ours", "spread", "claim", "holds")}


def update_page(page: Path, name: str, figures: Sequence[Figure]) -> None:
    """Put the experiment's table between its marks in a Markdown page, or at the end if it has none."""
    ruled = [[header, ["---"] * len(header), *rows] for header, *rows in tables(figures)]
    table = "".join("\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows) for rows in ruled) + "\n"
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    marked = re.compile(_TABLE.format(name), re.DOTALL)
    if not marked.search(text):
        text += f"\n<!-- figures: {name} -->\n<!-- end -->\n"
    write_whole(page, marked.sub(lambda found: found[1] + table + found[2], text))


def draw(panels: Sequence[Panel], path: Path) -> None:
    """Learning curves side by side: the mean over seeds, in a band from the lowest seed to the highest."""
    from matplotlib.figure import Figure as Canvas
    from matplotlib.ticker import LogLocator, NullFormatter

    canvas = Canvas(figsize=(2 + 3.2 * len(panels), 3.4), dpi=90, layout="constrained")
    for axes, panel in zip(
        canvas.subplots(1, len(panels), sharey=True, squeeze=False)[0], panels, strict=True
    ):
        for name, curve in panel.curves.items():
            (line,) = axes.plot(curve.steps, curve.values.mean(0), label=name)
            low, high = curve.values.min(0), curve.values.max(0)
            axes.fill_between(curve.steps, low, high, color=line.get_color(), alpha=0.12, linewidth=0)
        axes.axhline(panel.baseline, color="black", linestyle="--", linewidth=1, label="hand-crafted")
        axes.set(xscale="log", yscale="log", title=panel.title, xlabel=panel.step, ylabel=panel.value)
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5, 7)))
        axes.yaxis.set(major_formatter="{x:g}", minor_formatter=NullFormatter())
        axes.spines[["top", "right"]].set_visible(False)
        axes.label_outer()
    canvas.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    image = io.BytesIO()
    canvas.savefig(image, format="png")
    write_whole(path, image.getvalue())
