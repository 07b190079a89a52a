"""A sweep's rows as a summary over seeds, and as a plot."""

import io
import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from askwell.files import write_whole

type Row = dict[str, Any]

MOST_PANELS = 60


def summarise(rows: Sequence[Row]) -> list[Row]:
    """Means over seeds. `cost_error` is their standard error or, with one seed, that of its calls."""
    by_task, groups = defaultdict(list), defaultdict(list)
    for row in rows:
        by_task[row["task"]].append(row)
    for task, own in by_task.items():
        varied = [
            name for name in own[0] if name.startswith("costs.") and len({row[name] for row in own}) > 1
        ]
        for row in own:
            costs = ", ".join(f"{name.removeprefix('costs.')}={row[name]:.12g}" for name in varied)
            groups[task, row["noise"], costs, row["learner"]].append(row)
    summary = []
    for labels, seeds in groups.items():
        line = dict(zip(("task", "noise", "costs", "learner"), labels, strict=True))
        line |= {
            name: fmean(row[name] for row in seeds) for name in ("cost", "cost_error", "turns", "success")
        }
        if len(seeds) > 1:
            line["cost_error"] = stdev(row["cost"] for row in seeds) / math.sqrt(len(seeds))
        summary.append(line)
    return summary


def write_plot(rows: Sequence[Row], path: Path) -> None:
    """A panel for each task and set of costs, a line in it for each learner, and a colour for each noise."""
    import matplotlib
    from matplotlib.figure import Figure

    summary, panels = summarise(rows), defaultdict(list)
    for line in summary:
        panels[line["task"], line["costs"]].append(line)
    learners, noises = (list(dict.fromkeys(line[name] for line in summary)) for name in ("learner", "noise"))
    count = min(len(panels), MOST_PANELS)
    across = min(count, 3)
    down = math.ceil(count / across)
    height = min(1.2 + len(learners) * max(0.3, 0.12 * len(noises)), 12)
    image = io.BytesIO()
    marks: dict[str, Any] = {}
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(3 + 3.6 * across, 0.3 + height * down), layout="constrained")
        for place, (title, lines) in enumerate(list(panels.items())[:count]):
            axes = figure.add_subplot(down, across, place + 1)
            for line in lines:
                colour = noises.index(line["noise"])
                level = learners.index(line["learner"]) + 0.6 * ((colour + 0.5) / len(noises) - 0.5)
                style: dict[str, Any] = {
                    "marker": "osD^v"[colour % 5],
                    "color": f"C{colour}",
                    "markersize": 4,
                    "linestyle": "",
                }
                marks[line["noise"]] = axes.errorbar(line["cost"], level, xerr=line["cost_error"], **style)
            axes.set_yticks(range(len(learners)), learners if place % across == 0 else [""] * len(learners))
            axes.set_title("\n".join(filter(None, title)), fontsize="medium")
            axes.set(xlabel="mean cost of a call ± standard error", ylim=(len(learners) - 0.5, -0.5))
            axes.grid(alpha=0.25)
            axes.spines[["top", "right"]].set_visible(False)
        figure.legend(marks.values(), marks, title="noise", loc="outside right upper", frameon=False)
        if count < len(panels):
            figure.suptitle(f"The first {count} of {len(panels):,} panels")
        figure.savefig(image, format="png", dpi=110)
    write_whole(path, image.getvalue())
