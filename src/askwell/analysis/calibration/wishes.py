"""What a caller wanted at each turn: by the labels, or failing those by what they later confirmed."""

from collections.abc import Sequence
from typing import NamedTuple

from askwell.analysis.exchanges import Answer, Codes, Exchange
from askwell.slotfilling.kernel import heard, said


class WishedTurn(NamedTuple):
    exchange: Exchange
    said: Answer  # without labels, a guess
    before: Codes  # the wishes as the caller heard the prompt, as far as they are known
    after: Codes  # and as they answered, with those that they were yet to give


def by_labels(call: Sequence[Exchange]) -> list[WishedTurn]:
    later, wishes = Codes(), []
    for exchange in reversed(call):
        later = later | (exchange.truth or {}) | (exchange.said.values if exchange.said else {})
        wishes.append(later)
    turns, earlier = [], Codes()
    for exchange, after in zip(call, reversed(wishes), strict=True):
        if exchange.said is not None:
            turns.append(WishedTurn(exchange, exchange.said, after | earlier, after))
        earlier = exchange.truth or {}
    return turns


def by_confirmation(call: Sequence[Exchange], spans: Sequence[tuple[int, int]]) -> list[WishedTurn]:
    """A value stands for the turns before its confirmation, back to one that made the caller think again."""
    later, turns = Codes(), []
    for exchange in reversed(call):
        answer = exchange.heard
        later = later | exchange.settled | _agreed(exchange) | (exchange.truth or {})
        before = later
        for kind, goal, _, _ in exchange.prompt.statements:
            if kind in (said.NOMATCH, said.DONE, said.PENDING):
                before = _without(before, range(*spans[goal]))
        if exchange.kind == said.RELAX:
            before = _without(before, [exchange.slot])
        if answer.has(heard.RESTART, heard.CANCEL):
            before = {}
        turns.append(WishedTurn(exchange, answer, before, later))
        later = before
    return turns[::-1]


def merged(labelled: Sequence[WishedTurn], inferred: Sequence[WishedTurn]) -> list[WishedTurn]:
    """Every turn of a call: by its labels where it has them."""
    known = {id(turn.exchange): turn for turn in labelled}
    return [known.get(id(turn.exchange), turn) for turn in inferred]


def _agreed(exchange: Exchange) -> Codes:
    answer = exchange.heard
    plain = answer.has(heard.AFFIRM) and not (answer.has(heard.DENY) or answer.objected)
    if not plain or exchange.turn.interrupted:
        return {}
    return {
        slot: value for slot, value in exchange.read_back.items() if answer.values.get(slot, value) == value
    }


def _without(codes: Codes, slots: Sequence[int]) -> Codes:
    return {slot: code for slot, code in codes.items() if slot not in slots}
