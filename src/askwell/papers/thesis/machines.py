"""The hand-crafted strategy (equation 4.1), and the abstract machines of chapters 3 and 6.

The machines are rebuilt from tables 3.2, 3.3 and 6.4 and appendix C, not copied from the diagrams.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from askwell.engine.compiling import compiled
from askwell.engine.model import Act, Call, Choice, Machine, Precondition, Start, State
from askwell.papers.thesis.actions import RULES
from askwell.papers.thesis.frames import (
    CONFIRMED,
    FEW,
    LOW,
    MANY,
    MEDIUM,
    MOST_SLOTS,
    NO_TUPLES,
    NULL,
    UNFILLED,
)
from askwell.papers.thesis.views import COLLECTED, STARTED, View

MACHINES = ("handcrafted", "free", "loose", "tight")
_AIRLINE, _CHOICE = 4, 5  # the flight system's optional and terminal slots
_FEW_FLIGHTS = FEW - NO_TUPLES


def always(view: View) -> bool:
    return True


@compiled
def _filled(view: View) -> int:
    count = 0
    for slot in range(MOST_SLOTS):
        count += CONFIRMED < view.needs[slot] < UNFILLED
    return count


@compiled
def _can_move_on(view: View, slots: int) -> bool:
    need = CONFIRMED
    for slot in range(slots):
        need = max(need, view.needs[slot])
    return need > view.needs[view.focus]


# A frame of several slots.


def unfilled(view: View) -> bool:
    return view.needs[view.focus] == UNFILLED


def filled(view: View) -> bool:
    return CONFIRMED < view.needs[view.focus] < UNFILLED


def low(view: View) -> bool:
    return view.needs[view.focus] == LOW


def none_to_confirm(view: View) -> bool:
    return _filled(view) == 0


def one_to_confirm(view: View) -> bool:
    return _filled(view) == 1


def several_to_confirm(view: View) -> bool:
    return _filled(view) > 1


def can_move_on(view: View) -> bool:
    return _can_move_on(view, MOST_SLOTS)


def to_request(view: View) -> bool:
    return view.needs[view.focus] == UNFILLED and _filled(view) == 0


def to_echo_one(view: View) -> bool:
    return view.needs[view.focus] == UNFILLED and _filled(view) == 1


def to_accept(view: View) -> bool:
    return view.needs[view.focus] < MEDIUM and _can_move_on(view, MOST_SLOTS)


# A frame of one slot.


def lone_unfilled(view: View) -> bool:
    return view.needs[0] == UNFILLED


def lone_filled(view: View) -> bool:
    return CONFIRMED < view.needs[0] < UNFILLED


def lone_low(view: View) -> bool:
    return view.needs[0] == LOW


def lone_confirmed(view: View) -> bool:
    return view.needs[0] == CONFIRMED


def to_present(view: View) -> bool:
    return view.needs[0] == UNFILLED and not view.presented


def to_offer(view: View) -> bool:
    return view.needs[0] == UNFILLED and view.presented != 0


# A goal. Those that have no initial or optional frame do not see one, and have no use for its tests.


def initial_due(view: View) -> bool:
    return view.initial != COLLECTED


def initial_collected(view: View) -> bool:
    return view.initial == COLLECTED


def mandatory_due(view: View) -> bool:
    return view.mandatory != COLLECTED


def mandatory_collected(view: View) -> bool:
    return view.mandatory == COLLECTED


def optional_due(view: View) -> bool:
    return view.optional == STARTED


def optional_collected(view: View) -> bool:
    return view.optional == COLLECTED


def unqueried(view: View) -> bool:
    return view.tuples in (NULL, MANY)


def no_tuples(view: View) -> bool:
    return view.tuples == NO_TUPLES


def few_tuples(view: View) -> bool:
    return view.tuples == FEW


def few_flights(view: View) -> bool:
    return view.tuples == _FEW_FLIGHTS


# The flight system as one flat task.


def flat_to_query(view: View) -> bool:
    return view.focus == _CHOICE and view.tuples != _FEW_FLIGHTS


def flat_to_present(view: View) -> bool:
    return view.focus == _CHOICE and view.needs[_CHOICE] == UNFILLED


def flat_to_offer_again(view: View) -> bool:
    return view.focus == _CHOICE and view.needs[_CHOICE] == LOW


def flat_to_accept(view: View) -> bool:
    slots = _AIRLINE if view.needs[_AIRLINE] == UNFILLED else _CHOICE
    return view.needs[view.focus] < MEDIUM and _can_move_on(view, slots)


# The top of the travel system.


def ungreeted(view: View) -> bool:
    return view.salutation == 0


def greeted(view: View) -> bool:
    return view.salutation == 1


def first_due(view: View) -> bool:
    return view.goals[0] != COLLECTED


def first_collected(view: View) -> bool:
    return view.goals[0] == COLLECTED


def second_due(view: View) -> bool:
    return view.goals[1] != COLLECTED


def third_due(view: View) -> bool:
    return view.goals[2] != COLLECTED


def fourth_due(view: View) -> bool:
    return view.goals[3] != COLLECTED


def all_collected(view: View) -> bool:
    return min(view.goals[0], view.goals[1], view.goals[2], view.goals[3]) == COLLECTED


@dataclass(frozen=True)
class Design:
    """One kind of subtask, from which each of MACHINES is made. An option is an action or a child's name."""

    handcrafted: Mapping[str, Precondition]  # every option; the first whose test holds is taken
    loose: Mapping[str, Sequence[Precondition]] = field(default_factory=dict)  # what the machine asks of each
    tight: Mapping[str, Sequence[Precondition]] = field(default_factory=dict)  # and the tighter one besides

    def machine(self, kind: str, calls: Mapping[str, Call]) -> Machine:
        """`calls` has a state for each child, whose `then` and `when` are filled in here."""
        # The learner breaks ties by this order, which is that of table B.6.
        options = [*calls, *(name for name in RULES if name in self.handcrafted)]
        then = list(self.handcrafted) if kind == "handcrafted" else ["choose"]
        machine: dict[str, State] = {"start": Start(then)}
        if kind != "handcrafted":
            machine["choose"] = Choice(options, advice=self.handcrafted)
        for name in options:
            when = {
                "handcrafted": [self.handcrafted[name]],
                "free": [],
                "loose": self.loose.get(name, []),
                "tight": [*self.loose.get(name, []), *self.tight.get(name, [])],
            }[kind]
            machine[name] = (
                replace(calls[name], then=then, when=when) if name in calls else Act(RULES[name], then, when)
            )
        return machine


SLOTS = Design(
    {
        "req": to_request,
        "sic+req": to_echo_one,
        "mic+req": unfilled,
        "apo+req": low,
        "acc": to_accept,
        "sec": one_to_confirm,
        "mec": always,
    },
    loose={
        "req": [unfilled, none_to_confirm],
        "sic+req": [unfilled, one_to_confirm],
        "mic+req": [unfilled, several_to_confirm],
        "apo+req": [filled],
        "acc": [filled, can_move_on],
        "sec": [filled, one_to_confirm],
        "mec": [filled, several_to_confirm],
    },
    tight={"apo+req": [low]},
)


def _lone_slot(ask: str, again: str) -> Design:
    loose = {ask: [lone_unfilled], again: [lone_filled], "sec": [lone_filled]}
    return Design({ask: lone_unfilled, again: lone_low, "sec": always}, loose, {again: [lone_low]})


LONE_SLOT, CHOICE = _lone_slot("req", "apo+req"), _lone_slot("pre+ofr", "apo+ofr")
OFFER = Design(
    {"ack": lone_confirmed, "ofr": to_offer, **CHOICE.handcrafted},
    {**CHOICE.loose, "ack": [lone_confirmed], "pre+ofr": [to_present], "ofr": [to_offer]},
    CHOICE.tight,
)
FLAT = Design(
    {
        "dbq+sta": flat_to_query,
        "pre+ofr": flat_to_present,
        "apo+ofr": flat_to_offer_again,
        **SLOTS.handcrafted,
        "acc": flat_to_accept,
    }
)
# Table 3.2 leaves all four open in every state.
BOOKING = Design(
    {"mandatory": mandatory_due, "optional": optional_due, "terminal": few_flights, "dbq+sta": always}
)
FLIGHTS = Design(
    {"outbound": first_due, "inbound": always}, {"outbound": [first_due], "inbound": [first_collected]}
)
_GOALS = {"flights": first_due, "hotel": second_due, "car": third_due, "summary": fourth_due}
TRIP = Design(
    {"gre": ungreeted, **_GOALS, "clo": always},
    {"gre": [ungreeted], "clo": [greeted, all_collected]}
    | {name: [greeted, due] for name, due in _GOALS.items()},
)


def goal_design(initial: bool, optional: bool) -> Design:
    begun = [initial_collected] * initial
    ready = [*begun, mandatory_collected, *[optional_collected] * optional]
    loose = {
        "initial": [initial_due],
        "mandatory": [*begun, mandatory_due],
        "optional": [*begun, optional_due],
        "dbq+sta": [*ready, unqueried],
        "rel": [*ready, no_tuples],
        "terminal": [*ready, few_tuples],
    }
    absent = ["initial"] * (not initial) + ["optional"] * (not optional)
    return Design({name: tests[-1] for name, tests in loose.items() if name not in absent}, loose)
