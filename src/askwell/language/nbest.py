"""The confidences of a list of hypotheses, and of the readings that come of them."""

from collections.abc import Iterable

from askwell.task.acts import Reading

MAX_HYPOTHESES = 10  # the least likely of a longer list are left out
# A lone confidence of 1 means "no information", so hypotheses that all agree stop short of it.
CEILING = 0.999


def weigh[T](hypotheses: Iterable[tuple[T, float | None]]) -> list[tuple[T, float | None]]:
    """The likeliest hypotheses, best first, with confidences that add up to 1 at most.

    Where the confidences say nothing (missing, all 0 or all 1), each is half as likely as the last.
    """
    listed = list(hypotheses)
    if len(listed) < 2:
        return listed
    if {confidence for _, confidence in listed} in ({None}, {0}, {1}):
        return [(item, 0.5 ** (rank + 1)) for rank, (item, _) in enumerate(listed[:MAX_HYPOTHESES])]
    stated = [confidence for _, confidence in listed if confidence is not None]
    share = max(0.0, 1 - sum(stated)) / (len(listed) - len(stated) + 1)
    scored = [(item, share if confidence is None else confidence) for item, confidence in listed]
    scored = sorted(scored, key=lambda pair: -pair[1])[:MAX_HYPOTHESES]
    total = max(1.0, sum(confidence for _, confidence in scored) / CEILING)
    return [(item, confidence / total) for item, confidence in scored]


def by_meaning(hypotheses: list[tuple[str, float | None]]) -> list[tuple[str, float | None]]:
    """Turn the probabilities of wordings into those of meanings.

    What a list leaves over belongs to other wordings. For a long sentence that is most of the probability,
    yet they differ in a word or two and mean the same. So only one word's share of the doubt is kept.
    """
    total = sum(confidence or 0 for _, confidence in hypotheses)
    if len(hypotheses) < 2 or not total:
        return hypotheses
    scale = min(total ** (1 / max(1, len(hypotheses[0][0].split()))), max(total, CEILING)) / total
    return [(text, scale * (confidence or 0)) for text, confidence in hypotheses]


def merge(readings: Iterable[Reading]) -> list[Reading]:
    """Pool the readings that have the same acts, and leave out the empty ones. Best first."""
    listed = list(readings)
    if len(listed) < 2:
        return [reading for reading in listed if reading.acts]
    pooled = _pooled(listed)
    # A "bye" far down the list must not end a call whose likelier words meant nothing.
    nothing = sum(confidence or 0 for acts, confidence in pooled if not acts)
    kept = _pooled(
        Reading([act for act in acts if act["act"] == "inform" or (confidence or 0) >= nothing], confidence)
        for acts, confidence in pooled
    )
    return sorted(
        (each for each in kept if each.acts and each.confidence), key=lambda each: -(each.confidence or 0)
    )


def _pooled(readings: Iterable[Reading]) -> list[Reading]:
    pooled: list[Reading] = []
    for acts, confidence in readings:
        same = next((index for index, other in enumerate(pooled) if other.acts == acts), None)
        if same is None:
            pooled.append(Reading(acts, confidence))
        else:
            pooled[same] = Reading(acts, (pooled[same].confidence or 0) + (confidence or 0))
    return pooled
