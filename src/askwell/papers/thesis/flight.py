"""The flight booking experiments: sections 5.5.1 and 6.4.2."""

import numpy as np

from askwell.engine.counting import count_pairs
from askwell.papers.findings import BEATEN, Figure, Findings, Panel, Plan, mean_of
from askwell.papers.thesis import systems
from askwell.papers.thesis.setups import QUICK_SEEDS, SEEDS, Setup, curve_of, final_turns, learn
from askwell.papers.thesis.systems import DISTRIBUTIONS

LEARNERS = {
    "flat": Setup("flat", "free"),
    "hier": Setup("flight", "free"),
    "ham": Setup("flight", "loose"),
    "ham.cold": Setup("flight", "loose", warm=False),
}
HANDCRAFTED = Setup("flat", "handcrafted")
PAPER_PAIRS = {"flat": 2_812_500, "hier": 17_854, "ham": 5_841}
PAPER_GAINS = {"flat": (0.2, 1.3, 3.7), "ham": (0.1, 1.2, 3.4)}
PAPER_LOSS = 0.3


def _pairs() -> list[Figure]:
    world = systems.new_world("flight", systems.noise())
    pairs = {name: count_pairs(LEARNERS[name].model, world) for name in PAPER_PAIRS}
    flat, hier, ham = (Figure(f"flight.{name}.pairs", PAPER_PAIRS[name], pairs[name]) for name in PAPER_PAIRS)
    exact = [figure.must("exact", figure.ours == figure.paper) for figure in (flat, hier)]
    return [*exact, ham.must("under half of hier", pairs["ham"] < pairs["hier"] / 2)]


def run(plan: Plan) -> Findings:
    figures = _pairs()
    setups = [setup.under(each) for setup in (*LEARNERS.values(), HANDCRAFTED) for each in DISTRIBUTIONS]
    runs = plan.repeat(learn, setups, QUICK_SEEDS if plan.quick else SEEDS)
    baseline = {each: final_turns(runs[HANDCRAFTED.under(each)]) for each in DISTRIBUTIONS}
    figures += [mean_of(f"flight.handcrafted.turns.{each}", None, baseline[each]) for each in DISTRIBUTIONS]

    gains = {
        name: [baseline[each] - final_turns(runs[setup.under(each)]) for each in DISTRIBUTIONS]
        for name, setup in LEARNERS.items()
    }
    for name, by_distribution in gains.items():
        first, second, third = (gain.mean() for gain in by_distribution)
        papers = PAPER_GAINS.get(name, [None] * 3)
        for each, paper, gain in zip(DISTRIBUTIONS, papers, by_distribution, strict=True):
            figure = mean_of(f"flight.{name}.gain.{each}", paper, gain)
            rises = first < second < third and second > 0
            figures.append(figure.must("rises; positive at d2 and d3", rises) if paper else figure)
    loss = np.mean(gains["flat"], axis=0) - np.mean(gains["hier"], axis=0)
    figures.append(mean_of("flight.hier.loss", PAPER_LOSS, loss).must("under 1", loss.mean() < 1))

    panels = [
        Panel(
            f"Flight booking, {each}",
            "dialogues",
            "turns in training",
            {name: curve_of(setup, runs[setup.under(each)]) for name, setup in LEARNERS.items()},
            baseline[each].mean(),
        )
        for each in DISTRIBUTIONS
    ]
    curves, level = panels[-1].curves, BEATEN * panels[-1].baseline
    beats = {
        name: curve.stays_below(f"flight.{name}.dialogues", None, level) for name, curve in curves.items()
    }
    flat, hier, ham = (curves[name].soonest(beats[name]) for name in PAPER_PAIRS)
    beats["hier"] = beats["hier"].must("10 times sooner than flat", hier * 10 <= flat)
    beats["ham"] = beats["ham"].must("sooner than hier", ham < hier)
    return Findings([*figures, *beats.values()], panels)
