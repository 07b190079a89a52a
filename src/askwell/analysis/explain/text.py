"""An explanation's sentences, for the terminal and for the report."""

import textwrap
from collections.abc import Iterator

from askwell.analysis.explain.gathering import Json

SLOTS = (
    "Numbers are beliefs: the agent's own probability that a value is right. A slot's line is what the agent "
    "did next with a new value in simulated calls; in brackets, how often it holds."
)
RULES = "Each is the cost a call, against a strategy made without that rule, on the same callers."
_FITS = 0.65  # a rule that holds less often would mislead


def amount(figure: Json) -> str:
    return f"{round(figure['mean'], 2) + 0:.2f} ± {figure['error']:.2f}"


def cost(figures: Json) -> str:
    return amount({"mean": figures["cost"], "error": figures["cost_error"]})


def slot_rule(rule: Json | None) -> str:
    if rule is None:
        return ""
    if rule["holds"] < _FITS:
        shares = (f"{reaction} {share:.0%}" for reaction, share in rule["shares"].items() if share >= 0.05)
        return f"no one threshold ({', '.join(shares)})"
    *bounded, last = rule["clauses"]
    clauses = [f"{clause['do']} below {clause['below']:g}" for clause in bounded]
    return f"{', '.join([*clauses, ('else ' if bounded else '') + last['do']])} ({rule['holds']:.0%})"


def belief(probability: float) -> str:
    return f"{min(probability, 0.999):.3f}" if 0.99 < probability < 1 else f"{probability:.2f}"


def departure(each: Json) -> str:
    when = f"with {'; '.join(each['when'])}: " if each["when"] else ""
    return f'{when}"{each["do"]}" in place of "{each["instead_of"]}" ({each["holds"]:.0%} of such cases)'


def departures_in_all(departures: Json) -> str:
    if not departures["most"]:
        return "It always follows its thresholds."
    return (
        f"It leaves its thresholds in {departures['share']:.0%} of its choices, "
        f"which saves {amount(departures['saves'])} a call."
    )


def rule_cost(rule: Json) -> str:
    costs = rule["costs"]
    unclear = " (too little to tell from nothing)" if abs(costs["mean"]) <= 2 * costs["error"] else ""
    return f"{amount(costs)}{unclear}"


def page(explanation: Json, width: int) -> str:
    def wrapped(line: str) -> str:
        indent = " " * (len(line) - len(line.lstrip()))
        return textwrap.fill(line, width, subsequent_indent=indent and indent + "    ")

    return "\n".join(map(wrapped, _lines(explanation)))


def _lines(explanation: Json) -> Iterator[str]:
    figures = explanation["figures"]
    yield (
        f"{explanation['task']}, {explanation['strategy']}: a call costs {cost(figures)}, takes "
        f"{figures['turns']:.1f} turns, and succeeds {figures['success']:.1%} of the time."
    )
    yield SLOTS
    for name, goal in explanation["goals"].items():
        yield from ("", name)
        yield from (f"  {sentence}" for sentence in goal["in_words"])
        for slot, rules in goal["slots"].items():
            last = rules["last"] and f"with nothing left to ask, {slot_rule(rules['last'])}"
            said = "; ".join(filter(None, [slot_rule(rules["more"]), last]))
            yield f"  - {slot}: {said or 'too seldom heard to say'}"
    yield from ("", *_first_hearings(explanation["goals"]))
    yield from ("", departures_in_all(explanation["departures"]))
    for each in explanation["departures"]["most"]:
        often = f"{100 * each['times_a_call']:.1f} times in 100 calls"
        yield f"  - {each['goal']}: {departure(each)}. {often}; saves {amount(each['saves'])}."
    if explanation["rules"]:
        yield from ("", f"Your rules. {RULES}")
        yield from (f"  - {rule['rule']}: {rule_cost(rule)}" for rule in explanation["rules"])


def _first_hearings(goals: Json) -> Iterator[str]:
    heard = {
        f"{name}.{slot}": rules["first_hearing"]
        for name, goal in goals.items()
        for slot, rules in goal["slots"].items()
    }
    if not heard:
        return
    room = max(map(len, [*heard, "confidence"]))
    yield "The belief in a typical answer, at first hearing:"
    confidences = "".join(str(each["confidence"] or "none").rjust(7) for each in next(iter(heard.values())))
    yield f"  {'confidence':{room}}{confidences}"
    for name, beliefs in heard.items():
        yield f"  {name:{room}}{''.join(belief(each['belief']).rjust(7) for each in beliefs)}"
