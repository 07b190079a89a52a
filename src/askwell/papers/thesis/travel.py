"""The travel planning experiments: sections 5.5.2, 5.5.3, 6.4.3 and 6.4.4."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from askwell.engine.counting import count_pairs
from askwell.papers.findings import BEATEN, Figure, Findings, Panel, Plan, mean_of
from askwell.papers.thesis import systems
from askwell.papers.thesis.actions import RULES
from askwell.papers.thesis.setups import QUICK_SEEDS, SEEDS, Outcome, Setup, curve_of, final_turns, learn
from askwell.papers.thesis.systems import DISTRIBUTIONS

type Runs = dict[Setup, list[Outcome]]

# "learnt" and "semi" have the reward of equation 5.10, and those ending in "9" that of equation 5.9.
STRATEGIES = {
    "handcrafted": Setup("travel", "handcrafted"),
    "learnt": Setup("travel", "free", stalls=True),
    "semi": Setup("travel", "tight", stalls=True),
    "learnt9": Setup("travel", "free"),
    "semi9": Setup("travel", "loose"),
    "semi9.cold": Setup("travel", "loose", warm=False),
}
PAPER_TURNS = {  # tables 5.5 and 6.3
    "handcrafted": (53.9, 58.6, 68.4),
    "learnt": (49.0, 49.4, 50.5),
    "semi": (46.2, 46.5, 46.9),
    "learnt9": (54.1, 54.4, 55.0),
    "semi9": (47.6, 48.0, 48.5),
}
# Tables 5.6, 6.4 and 6.5: the strategy, whether it backs off, its actions in all, and each of RULES at d2.
PAPER_ACTIONS = {
    "handcrafted": (
        ("handcrafted", False, (56.63, 60.68, 70.24)),
        (11.52, 7.23, 2.73, 1.92, 10.55, 6.87, 2.82, 4.47, 4.02, 1.80, 0.26, 0.48, 4.02, 1.0, 1.0),
    ),
    "learnt.backoff": (
        ("learnt", True, (47.80, 48.28, 48.50)),
        (9.02, 1.32, 3.53, 2.95, 8.68, 2.02, 5.89, 4.44, 4.19, 0.06, 0.10, 0.04, 4.03, 1.0, 1.0),
    ),
    "semi": (
        ("semi", False, (50.69, 50.42, 50.50)),
        (10.23, 0.67, 2.99, 2.77, 10.37, 4.32, 3.81, 4.47, 4.03, 0.0, 0.27, 0.47, 4.03, 1.0, 1.0),
    ),
    "semi.backoff": (
        ("semi", True, (47.36, 47.27, 47.63)),
        (9.82, 0.57, 2.96, 2.80, 9.74, 2.21, 3.89, 4.48, 4.02, 0.06, 0.25, 0.45, 4.02, 1.0, 1.0),
    ),
}


def _pairs() -> list[Figure]:
    world = systems.new_world("travel", systems.noise())
    hier, ham, tight = (
        count_pairs(systems.model("travel", each), world) for each in ("free", "loose", "tight")
    )
    return [
        Figure("travel.hier.pairs", 803_627, hier).within(0.05),
        Figure("travel.ham.pairs", 246_171, ham).must("under half of hier", ham < hier / 2),
        Figure("travel.tight.pairs", 160_871, tight).must("smaller again", tight < ham),
    ]


def _turns(runs: Runs) -> Iterator[Figure]:
    for name, setup in STRATEGIES.items():
        for each, paper in zip(DISTRIBUTIONS, PAPER_TURNS.get(name, [None] * 3), strict=True):
            turns = final_turns(runs[setup.under(each)])
            figure = mean_of(f"travel.{name}.turns.{each}", paper, turns)
            figure = figure.within(0.1) if paper else figure
            if name == "semi":
                others = [
                    final_turns(runs[STRATEGIES[other].under(each)]) for other in ("handcrafted", "learnt")
                ]
                shortest = all(turns.mean() < other.mean() for other in others)
                figure = figure.must(f"{figure.claim}, and the shortest", figure.holds and shortest)
            yield figure


def _loops(runs: Runs) -> Iterator[Figure]:
    """The percentage of test dialogues that never end, over the three distributions."""
    for name, backs_off, claim in (
        ("learnt9", False, "some"),
        ("learnt", False, "some"),
        ("learnt", True, "none"),
        ("semi9", False, "some"),
        ("semi", False, "none"),
    ):
        seeds = zip(*(runs[STRATEGIES[name].under(each)] for each in DISTRIBUTIONS), strict=True)
        cut = [100 * fmean(outcome.test(backs_off).cut for outcome in outcomes) for outcomes in seeds]
        figure = mean_of(f"travel.{name}{'.backoff' * backs_off}.loops", None, cut)
        yield figure.must(claim, any(cut) == (claim == "some"))


def _actions(runs: Runs) -> Iterator[Figure]:
    for label, ((name, backs_off, sums), parts) in PAPER_ACTIONS.items():
        for each, paper in zip(DISTRIBUTIONS, sums, strict=True):
            uses = [outcome.test(backs_off).uses for outcome in runs[STRATEGIES[name].under(each)]]
            yield mean_of(f"travel.{label}.actions.{each}", paper, [sum(seed.values()) for seed in uses])
        uses = [outcome.test(backs_off).uses for outcome in runs[STRATEGIES[name].under("d2")]]
        for rule, paper in zip(RULES, parts, strict=True):
            yield replace(
                mean_of(f"travel.{label}.{rule}.d2", paper, [seed[rule] for seed in uses]), cell=(rule, label)
            )


def run(plan: Plan) -> Findings:
    pairs = _pairs()
    setups = [setup.under(each) for setup in STRATEGIES.values() for each in DISTRIBUTIONS]
    runs = plan.repeat(learn, setups, QUICK_SEEDS if plan.quick else SEEDS)
    learners = {name: setup for name, setup in STRATEGIES.items() if name != "handcrafted"}
    panels = {
        each: Panel(
            f"Travel planning, {each}",
            "dialogues",
            "turns in training",
            {name: curve_of(setup, runs[setup.under(each)]) for name, setup in learners.items()},
            final_turns(runs[STRATEGIES["handcrafted"].under(each)]).mean(),
        )
        for each in DISTRIBUTIONS
    }
    curves, level = panels["d2"].curves, BEATEN * panels["d2"].baseline
    learnt = curves["learnt9"].stays_below("travel.learnt.dialogues", 10_000, level)
    semi = curves["semi9"].stays_below("travel.semi.dialogues", 1000, level)
    sooner = curves["semi9"].soonest(semi) * 5 <= curves["learnt9"].soonest(learnt)
    speeds = [
        learnt,
        semi.must("5 times sooner than learnt", sooner),
        curves["semi9.cold"].stays_below("travel.semi.cold.dialogues", None, level),
    ]
    return Findings([*pairs, *_turns(runs), *speeds, *_loops(runs), *_actions(runs)], list(panels.values()))
