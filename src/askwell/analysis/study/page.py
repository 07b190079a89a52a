"""A study's report as tables for the terminal, one HTML page, and a table of calls for spreadsheets."""

import base64
import io
from collections.abc import Iterator, Sequence
from importlib import resources
from itertools import combinations
from typing import NamedTuple

import jinja2
import numpy as np
from scipy import stats

from askwell.analysis.spreadsheets import write_csv
from askwell.analysis.study.folder import Folder
from askwell.analysis.study.measures import EVENTS, GROUPS, Measured
from askwell.analysis.study.report import Json, measure, report
from askwell.files import write_whole

SIMULATED = "SIMULATED PARTICIPANTS: programs made these calls, and their ratings come from a formula."
_SHARES = {"word_error", "keyword_error", "event_error", "success", "stopped", *EVENTS.values()}


class Table(NamedTuple):
    title: str
    header: list[str]
    groups: dict[str, list[list[str]]]


def publish(folder: Folder) -> Json:
    """The report, which also goes to report.html and calls.csv in the folder."""
    calls = measure(folder)
    results = report(folder, calls)
    source = resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True).render(
        results=results,
        warning=SIMULATED if results["simulated"] else "",
        summary=summary(results),
        tables=list(tables(results)),
        plot=_plot(results["confidence"]),
    )
    write_whole(folder.path / "report.html", page)
    _write_calls(folder, calls, results["simulated"])
    return results


def summary(results: Json) -> str:
    kind = "simulated participants" if results["simulated"] else "participants"
    return (
        f"{results['completed']} of {results['participants']} {kind} finished. "
        f"Calls ended: {sum(results['all']['calls'].values())}. "
        f"Left open, and not counted: {results['unended_calls']}. "
        f"Turns with a transcript: {results['transcribed_turns']}."
    )


def tables(results: Json) -> Iterator[Table]:
    names = results["strategies"]
    header = ["", *(f"({number})" for number in range(1, len(names) + 1))]
    header += [f"p {one}-{other}" for one, other in combinations(range(1, len(names) + 1), 2)]
    key = ", ".join(f"({number}) {name}" for number, name in enumerate(names, 1))
    for part in ("all", "successful"):
        measures = results[part]["measures"]
        counts = ["calls", *map(str, results[part]["calls"].values())]
        groups = {"": [counts + [""] * (len(header) - len(counts))]}
        for group, members in GROUPS.items():
            if rows := [_row(name, measures[name]) for name in members if name in measures]:
                groups[group] = rows
        yield Table(f"{part.capitalize()} calls: {key}", header, groups)
    fits = [
        [name, str(fit["keywords"]), f"{fit['shape']:.2f}", f"{fit['scale']:.4f}", _p(fit["p_exponential"])]
        for name, fit in results["confidence"].items()
        if fit
    ]
    if fits:
        yield Table(
            "Gamma fit of confidence", ["keywords", "count", "shape", "scale", "p exponential"], {"": fits}
        )


def _row(name: str, result: Json) -> list[str]:
    style = ".1%" if name in _SHARES else ".2f"
    means = ["" if mean is None else format(mean, style) for mean in result["means"].values()]
    return [name.replace("_", " "), *means, *(_p(test["p"]) for test in result["tests"])]


def _p(p: float | None) -> str:
    return "" if p is None else "<.001*" if p < 0.001 else f"{p:.3f}{'*' * (p <= 0.05)}"


def _plot(fits: Json) -> str | None:
    """A PNG in base 64."""
    from matplotlib.figure import Figure

    shown = [name for name in ("right", "wrong") if fits[name]] or ["all"] * bool(fits["all"])
    if not shown:
        return None
    figure, image, scores = (
        Figure(figsize=(7, 3), layout="constrained"),
        io.BytesIO(),
        np.linspace(0.01, 1, 100),
    )
    axes = figure.add_subplot(xlabel="confidence", ylabel="density", xlim=(0, 1))
    for name in shown:
        fit, bins = fits[name], len(fits[name]["histogram"])
        [line] = axes.plot(scores, stats.gamma.pdf(scores, fit["shape"], scale=fit["scale"]), label=name)
        heights = np.array(fit["histogram"]) * bins / fit["keywords"]
        axes.stairs(heights, np.linspace(0, 1, bins + 1), fill=True, color=line.get_color(), alpha=0.25)
    axes.legend(title="keywords", frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(image, format="png", dpi=140)
    return base64.b64encode(image.getvalue()).decode()


def _write_calls(folder: Folder, calls: Sequence[Measured], simulated: bool) -> None:
    names = [name for members in GROUPS.values() for name in members]
    rows = []
    for call in calls:
        figures = {name: amount / out_of for name, (amount, out_of) in call.measures.items() if out_of}
        rows.append([call.participant, simulated, call.place, call.strategy, *map(figures.get, names)])
    write_csv(folder.path / "calls.csv", ["participant", "simulated", "call", "strategy", *names], rows)
