"""A study's results: measures by strategy, Wilcoxon tests between them, and the fit of confidence."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np
from scipy import stats

from askwell.analysis.study.folder import Folder
from askwell.analysis.study.measures import GROUPS, Measured, Measurer

VERSION = 1
FEWEST_SCORES = 10  # for a fit
_BINS = 10

type Json = dict[str, Any]


def measure(folder: Folder) -> list[Measured]:
    """Every call that has ended, whether or not its participant went on to the last."""
    measurer = Measurer(folder, folder.design(), folder.task())
    return [
        measurer(participant, place, call)
        for participant in folder.participants()
        for place, call in enumerate(participant.calls, 1)
        if call.log
    ]


def report(folder: Folder, calls: Sequence[Measured]) -> Json:
    design, participants = folder.design(), folder.participants()
    scores = [score for call in calls for score in call.confidences]
    return {
        "version": VERSION,
        "task": design.name,
        "simulated": design.setting.simulated,
        "strategies": design.strategies,
        "orders": design.orders,
        "participants": len(participants),
        "completed": sum(
            len(p.calls) == len(design.cards) and bool(p.calls[-1].answers) for p in participants
        ),
        "unended_calls": sum(not call.log for participant in participants for call in participant.calls),
        "transcribed_turns": sum(call.transcribed for call in calls),
        "all": _compare(calls, design.strategies),
        "successful": _compare([call for call in calls if call.measures["success"][0]], design.strategies),
        "confidence": {
            "all": fit_gamma([score for score, _ in scores]),
            "right": fit_gamma([score for score, right in scores if right]),
            "wrong": fit_gamma([score for score, right in scores if right is False]),
        },
    }


def _compare(calls: Sequence[Measured], strategies: Sequence[str]) -> Json:
    """A participant's calls with a strategy are pooled first, so that each person counts once."""
    totals: dict[tuple[str, str], dict[int, Any]] = defaultdict(dict)
    for call in calls:
        for name, (amount, out_of) in call.measures.items():
            before = totals[name, call.strategy].get(call.participant, (0, 0))
            totals[name, call.strategy][call.participant] = before[0] + amount, before[1] + out_of
    measures = {}
    for name in (name for names in GROUPS.values() for name in names):
        people = {
            strategy: {
                who: amount / out_of for who, (amount, out_of) in totals[name, strategy].items() if out_of
            }
            for strategy in strategies
        }
        if any(people.values()):
            measures[name] = {
                "means": {strategy: fmean(own.values()) if own else None for strategy, own in people.items()},
                "tests": [
                    {"between": [one, other], **wilcoxon(people[one], people[other])}
                    for one, other in combinations(strategies, 2)
                ],
            }
    counts = {strategy: sum(call.strategy == strategy for call in calls) for strategy in strategies}
    return {"calls": counts, "measures": measures}


def wilcoxon(one: dict[int, float], other: dict[int, float]) -> Json:
    """The two-sided signed-rank test, over the participants who have both figures."""
    # Rounded, or the error of a subtraction would break ties and hide zeros.
    differences = np.round([one[who] - other[who] for who in one if who in other], 9)
    if not differences.any():
        return {"pairs": len(differences), "p": 1.0 if len(differences) else None}
    return {"pairs": len(differences), "p": float(stats.wilcoxon(differences).pvalue)}


def fit_gamma(scores: Sequence[float]) -> Json | None:
    """By maximum likelihood. The exponential is the gamma of shape 1, and `p_exponential` tests for it."""
    if len(scores) < FEWEST_SCORES or np.ptp(scores) < 1e-3:
        return None
    shape, _, scale = stats.gamma.fit(scores, floc=0)
    gain = (
        stats.gamma.logpdf(scores, shape, scale=scale).sum()
        - stats.expon.logpdf(scores, 0, fmean(scores)).sum()
    )
    return {
        "keywords": len(scores),
        "shape": float(shape),
        "scale": float(scale),
        "p_exponential": float(stats.chi2.sf(2 * gain, 1)),
        "histogram": np.histogram(scores, _BINS, (0, 1))[0].tolist(),
    }
