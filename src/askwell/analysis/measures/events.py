"""The event error rate (§4.5.2), and the five confirmation baselines of table 4.13."""

from collections import Counter
from collections.abc import Iterable, Mapping

# Correct or false, then acceptance, confirmation or rejection.
EVENTS = ("ca", "cc", "cr", "fa", "fc", "fr")

_ACCEPT, _CONFIRM, _REJECT = "acr"
# What each does at low, medium and high confidence.
BASELINES = {
    "strategy1": (_ACCEPT, _ACCEPT, _ACCEPT),
    "strategy2": (_CONFIRM, _ACCEPT, _ACCEPT),
    "strategy3": (_REJECT, _CONFIRM, _ACCEPT),
    "strategy4": (_REJECT, _CONFIRM, _CONFIRM),
    "strategy5": (_CONFIRM, _CONFIRM, _CONFIRM),
}


def event(action: str, right: bool) -> str:
    """`action` is "a", "c" or "r". To reject is correct for a wrong value; the others, for a right one."""
    return ("c" if right != (action == _REJECT) else "f") + action


def event_error_rate(events: Mapping[str, int]) -> float:
    """Eq. 4.13."""
    return sum(count for name, count in events.items() if name[0] == "f") / max(sum(events.values()), 1)


def baselines(values: Iterable[tuple[float, bool]]) -> dict[str, dict[str, float]]:
    """Table 7.8, as shares, from each heard value's confidence and whether it was right."""
    regions = Counter((min(int(3 * confidence), 2), right) for confidence, right in values)
    table = {}
    for name, actions in BASELINES.items() if regions else ():
        events: Counter[str] = Counter()
        for (region, right), count in regions.items():
            events[event(actions[region], right)] += count
        shares = {kind: events[kind] / events.total() for kind in EVENTS}
        table[name] = shares | {"event_error": event_error_rate(events)}
    return table
