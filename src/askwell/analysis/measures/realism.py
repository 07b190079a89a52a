"""Precision and recall, divergence and coherence of callers' responses (§4.5.1). Values are left out."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

type Action = tuple[str, str]  # an act, and its slot or ""

_YES_OR_NO = frozenset({"confirm", "select", "which", "relax", "propose", "menu", "offer"})


class Response(NamedTuple):
    agent: frozenset[Action]
    caller: frozenset[Action]  # empty for silence
    confirmed: frozenset[str] = frozenset()  # the slots that the caller had confirmed before


Responses = Counter[Response]


class Agreement(NamedTuple):
    precision: float
    recall: float
    f: float


def _events(responses: Responses, whole: bool) -> Counter[Hashable]:
    """Each response with the agent's acts before it: as one event, or as one for each of its actions."""
    events: Counter[Hashable] = Counter()
    for (agent, caller, _), count in responses.items():
        for part in [caller] if whole or not caller else caller:
            events[agent, part] += count
    return events


def precision_recall(real: Responses, simulated: Responses, strict: bool) -> Agreement:
    """Eq. 4.6 to 4.8. A response is predicted if the other set has it after the same acts of the agent."""
    wanted, given = _events(real, strict), _events(simulated, strict)
    precision, recall = (
        sum(count for event, count in these.items() if event in those) / max(these.total(), 1)
        for these, those in ((given, wanted), (wanted, given))
    )
    return Agreement(precision, recall, 2 * precision * recall / (precision + recall or 1))


def divergence(p: Sequence[float], q: Sequence[float]) -> float:
    """Eq. 4.9 and 4.10: the mean of the two Kullback-Leibler divergences, in bits."""
    return math.fsum((a - b) * math.log2(a / b) for a, b in zip(p, q, strict=True)) / 2


def witten_bell(counts: Sequence[int]) -> list[float]:
    """Events that were not seen share the chance of meeting a new kind of event."""
    unseen = counts.count(0)
    kinds = len(counts) - unseen if unseen else 0
    total = sum(counts) + kinds
    return [count / total if count else kinds / total / unseen for count in counts]


def smoothed_divergence(first: Responses, second: Responses) -> float:
    """Over the pairs of agent's acts and response that either set has. Neither may be empty."""
    these, those = _events(first, whole=True), _events(second, whole=True)
    events = list(these | those)
    return divergence(*(witten_bell([counts[event] for event in events]) for counts in (these, those)))


def coherence_error(responses: Responses) -> float:
    """Eq. 4.11: the share of actions that make no sense where they stand. Silence is one of them."""
    errors = actions = 0
    for response, count in responses.items():
        verdicts = list(_coherent(response)) or [False]
        errors, actions = errors + count * verdicts.count(False), actions + count * len(verdicts)
    return errors / max(actions, 1)


def _coherent(response: Response) -> Iterable[bool]:
    """Eq. 4.12, with rules for offers, which are a slot in the thesis. Commands always make sense."""
    agent = {act for act, _ in response.agent}
    raised = {slot for _, slot in response.agent}
    for act, slot in response.caller:
        if act == "inform":
            yield slot not in response.confirmed - raised or bool(agent & {"relax", "nomatch"})
        elif act in ("affirm", "deny") and not slot:
            yield bool(agent & _YES_OR_NO)
        elif act in ("choose", "request", "more"):
            yield "offer" in agent or (act == "more" and "nomatch" in agent)
        else:
            yield True
