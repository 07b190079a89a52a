"""Not in the papers: what becomes of the figures that miss, and of doubtful choices, if one thing changes."""

from dataclasses import replace

from askwell.papers.findings import Findings, Plan, mean_of
from askwell.papers.heeman import experiment as heeman
from askwell.papers.thesis import flight, travel
from askwell.papers.thesis.setups import learn

SEEDS, QUICK_SEEDS = 3, 1
_FLAT, _LEARNT, _SEMI = flight.LEARNERS["flat"], travel.STRATEGIES["learnt"], travel.STRATEGIES["semi"]
THESIS = {
    "flight.flat.turns.d2.500k": replace(_FLAT, dialogues=500_000),
    "flight.hier.turns.d2.500k": replace(flight.LEARNERS["hier"], dialogues=500_000),
    "travel.learnt.turns.d2.500k": replace(_LEARNT, dialogues=500_000),
    "travel.learnt.turns.d2.clock.call": replace(_LEARNT, clock="call"),
    "travel.learnt.turns.d2.clock.subtask": replace(_LEARNT, clock="subtask"),
    "travel.semi.turns.d2.clock.call": replace(_SEMI, clock="call"),
    "travel.semi.turns.d2.clock.subtask": replace(_SEMI, clock="subtask"),
}
HEEMAN = {
    "heeman.sa.cost.epsilon.0.05": replace(heeman.METHOD, epsilon=0.05),
    "heeman.sa.cost.q-learning": replace(heeman.METHOD, algorithm="q-learning"),
}


def _final(name: str, seed: int) -> float:
    if name in HEEMAN:
        return heeman.learn("sa", seed, HEEMAN[name])[0][-1]
    return learn(THESIS[name], seed).curve[-1]


def run(plan: Plan) -> Findings:
    runs = plan.repeat(_final, [*HEEMAN, *THESIS], QUICK_SEEDS if plan.quick else SEEDS)
    return Findings([mean_of(name, None, values) for name, values in runs.items()])
