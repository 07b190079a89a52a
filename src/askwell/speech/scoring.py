"""From the recogniser's hearings to readings whose confidences are probabilities.

Hearings that mean the same pool their probability, so "5", "five" and "Five." do not look like doubt.
A value's confidence is the sum over the readings that hold it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from askwell.language.context import Context
from askwell.language.nbest import CEILING
from askwell.language.turns import AnyParser, read_turn
from askwell.speech.recognition import Hearing
from askwell.task.acts import Act, Reading

_FAINTEST = 0.02
_FAINTEST_ORDER = 0.25


class Calibration(NamedTuple):
    """The defaults are what `python benchmarks/speech.py fit` finds for base.en."""

    sharpness: float = 1.15  # the power to which a hearing's probability is raised
    nonsense: float = 0.01  # the weight of a hearing that means nothing, beside one that answers the question
    trust: float = 4.41  # the log odds that the truth is among the hearings, if they fit the sound perfectly
    doubt: float = 1.51  # how fast those odds fall as the fit does


FITTED = Calibration()


def readings(
    parser: AnyParser, hearings: Sequence[Hearing], context: Context, calibration: Calibration = FITTED
) -> list[Reading]:
    """Best first. What the confidences leave of 1 is the chance that none is right."""
    powers = [hearing.confidence**calibration.sharpness for hearing in hearings]
    nbest = [
        {"text": hearing.text, "confidence": CEILING * power / sum(powers)}
        for hearing, power in zip(hearings, powers, strict=True)
    ]
    parsed = read_turn(parser, {"nbest": nbest}, context) if nbest else []
    if not parsed:
        return []
    shares = [confidence or 0.0 for _, confidence in parsed]
    weights = [
        share * _plausibility(acts, hearings[0], context, calibration)
        for (acts, _), share in zip(parsed, shares, strict=True)
    ]
    # Consent is never dug out from among likelier hearings that mean nothing.
    nonsense = (
        calibration.nonsense if context.question.get("act", "request") in ("request", "select") else 1.0
    )
    total = sum(weights) + nonsense * max(1 - sum(shares), 1 - CEILING)
    among = 1 / (1 + math.exp(-calibration.trust - calibration.doubt * hearings[0].fit))
    scored = [
        Reading(acts, round(CEILING * among * weight / total, 4))
        for (acts, _), weight in zip(parsed, weights, strict=True)
        if among * weight / total >= _FAINTEST
    ]
    scored.sort(key=lambda reading: -(reading.confidence or 0.0))
    while scored and _is_rash(scored[0]):
        del scored[0]
    return scored


def best_acts(scored: Sequence[Reading]) -> list[Act]:
    """The best reading's acts, each with the probability that it is right."""
    return [
        act | {"confidence": round(sum(confidence or 0.0 for acts, confidence in scored if act in acts), 4)}
        for act in (scored[0].acts if scored else [])
    ]


def _is_rash(best: Reading) -> bool:
    """A faint value is only a candidate, but a faint "yes" or "cancel" would be acted on."""
    return (best.confidence or 0.0) < _FAINTEST_ORDER and any(act["act"] != "inform" for act in best.acts)


def _plausibility(acts: list[Act], best: Hearing, context: Context, calibration: Calibration) -> float:
    """Asked for a value, a caller most likely gives one."""
    question = context.question
    if question.get("act") != "request" or any(
        act["act"] == "inform" and "partial" not in act for act in acts
    ):
        return 1.0
    # Whisper is sure that a clipped "five" is "Bye.", and a caller who does mean it will hang up anyway.
    if "slot" in question and acts == [{"act": "bye"}] and best.text.lower().strip(".!") == "bye":
        return 0.0
    return math.sqrt(calibration.nonsense)
