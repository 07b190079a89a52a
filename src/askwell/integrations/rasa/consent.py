"""Finds where a Rasa assistant asks "shall I go ahead?", and where else it holds an action back.

askwell commits once a goal's slots are filled and read back. Were consent a slot, a no would be committed.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from askwell.integrations.imported import Keys
from askwell.integrations.rasa.flows import Node, collects_later, in_order, tested, truth
from askwell.task.spelling import spoken

_CLOSING = re.compile(r"\b(confirm(ed|ation)?|continue)\b")
_ANYWHERE = re.compile(r"\b(proceed|go ahead|(confirm|continue) form)\b|^(confirm|continue)$")
_YES_OR_NO = re.compile(
    r"(^|[.?!] )(shall|should|do you (want|wish|confirm)|would you like"
    r"|is (this|that|everything)|are you sure)\b"
)
_WH = re.compile(r"\b(what|which|how|where|when|who|number|code)\b")
_REFUSALS = {"no", "n", "deny", "cancel", "stop", "decline"}
_ONLY_TALK = re.compile(r"utter_.*|action_(listen|restart|hangup|cancel_flow|clean_stack|session_start)|")


def named_as_consent(name: str, closing: bool) -> bool:
    return bool(_ANYWHERE.search(spoken(name)) or (closing and _CLOSING.search(spoken(name))))


def asks_yes_or_no(question: str) -> bool:
    text = question.lower()
    return bool(re.search(r"\by(es)?( or |/)no?\b", text) or (_YES_OR_NO.search(text) and " or " not in text))


def is_consent_as_text(name: str, question: str) -> bool:
    """A name is not always enough: `confirmation_number` is text."""
    plain = re.fullmatch(
        r"confirm(ed|ation)?|continue|proceed|go ahead|(confirm|continue) form", spoken(name)
    )
    return bool(plain and not _WH.search(question.lower())) or (
        asks_yes_or_no(question) and named_as_consent(name, closing=True)
    )


def can_refuse(keys: Keys) -> bool:
    """Whether a slot is a yes/no, or a choice of two such as confirm and cancel."""
    values = [spoken(value) for value in keys.get("values", ())]
    return keys.get("type") == "yesno" or (len(values) == 2 and not _REFUSALS.isdisjoint(values))


def actions(nodes: Iterable[Node]) -> set[str]:
    """The custom actions, which may have consequences."""
    return {node.step.action for node in nodes if not _ONLY_TALK.fullmatch(node.step.action)}


def settle_consents(nodes: Sequence[Node], slots: Mapping[str, Keys]) -> list[str]:
    """The slots that ask for consent. The flow is left with only the exits that a yes to them takes."""
    consents = [
        name
        for name, keys in slots.items()
        if keys.get("type") == "yesno"
        and all(_is_consent(nodes[i:], slots) for i, node in enumerate(nodes) if node.step.collect == name)
    ]
    for name in consents:
        for node in nodes:
            node.exits = _exits(node, slots, name, True)
    return consents


def skipping_branches(goal: str, nodes: Sequence[Node]) -> Iterator[str]:
    """A note on each branch that decides whether an action runs."""
    for place, node in enumerate(nodes):
        if len(node.exits) > 1:
            ways = [actions(in_order(following)) & actions(nodes[place + 1 :]) for _, following in node.exits]
            if skipped := set.union(*ways) - set.intersection(*ways):
                texts = " and ".join(text for text, _ in node.exits if text)
                names = ", ".join(sorted(skipped))
                yield f"{goal}: the branch on {texts}, which can skip {names}. askwell commits either way."


def _is_consent(onward: Sequence[Node], slots: Mapping[str, Keys]) -> bool:
    """`onward` is the step that asks a yes/no, and the steps after it."""
    name = onward[0].step.collect
    yes, no = (_actions_after(onward, slots, answer) for answer in (True, False))
    if yes and not no:
        return True
    branches = any(name in tested(text or "") for node in onward for text, _ in node.exits)
    goes_ahead_anyway = branches and no and yes <= no
    return not goes_ahead_anyway and named_as_consent(name, closing=not collects_later(onward[0]))


def _actions_after(onward: Sequence[Node], slots: Mapping[str, Keys], answer: bool) -> set[str]:
    """The actions that an answer can lead to, short of going back to an earlier step."""
    asking = onward[0].step
    if any(truth(each.condition, slots, asking.collect, answer) for each in asking.rejections):
        return set()
    reached: set[Node | None] = {onward[0]}
    for node in onward:
        if node in reached:
            reached.update(following for _, following in _exits(node, slots, asking.collect, answer))
    return actions(node for node in onward if node in reached)


def _exits(
    node: Node, slots: Mapping[str, Keys], name: str, answer: bool
) -> list[tuple[str | None, Node | None]]:
    """The exits that can be taken after this answer."""
    exits: list[tuple[str | None, Node | None]] = []
    for text, following in node.exits:
        holds = text is None or truth(text, slots, name, answer)
        if holds:
            return [*exits, (None, following)]
        if holds is None:
            exits.append((text, following))
    return exits
