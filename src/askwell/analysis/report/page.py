"""Fills the report's page in."""

from importlib import resources

import jinja2

from askwell.analysis.explain import text
from askwell.analysis.explain.gathering import Json
from askwell.analysis.report.plots import COLOURS, plots
from askwell.slotfilling.kernel import moves
from askwell.task.model import Task


def page(task: Task, noise_name: str, found: Json) -> str:
    source = resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    template = jinja2.Template(source, autoescape=True, undefined=jinja2.StrictUndefined)
    return template.render(
        found,
        model=task,
        noise=noise_name,
        questions=moves.NAMES[: moves.QUESTIONS],
        text=text,
        colours=COLOURS,
        plots=plots(found),
    )
