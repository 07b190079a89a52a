"""Each of an author's rules and conditions has its effect, on a strategy that leans the other way."""

import itertools

import pytest
from talking import NO, YES, Talk, inform, write_task

from askwell.errors import AskwellError

SHIRT = """
goals:
  shirt:
    table: shirts.csv
    slots:
      colour: {any: true}
      size: {any: true, relax: true}
      sleeve: {any: true}
"""
SHIRTS = "colour,size,sleeve\nred,small,long\nred,small,short\nblue,large,long\nblue,small,long\n"
RED, BLUE, LARGE = inform("colour", "red", 0.995), inform("colour", "blue", 0.995), inform("size", "large")
TORN = [[inform("colour", "red", 0.999)], [inform("colour", "blue", 0.8)]]
UNSURE = [[RED, inform("size", "large", 0.9)]]
UNMATCHED = [RED, LARGE, inform("sleeve", "long")]


@pytest.fixture
def reply(tmp_path):
    def last_reply(rules, turns, **thresholds):
        call = Talk(write_task(tmp_path, f"{SHIRT}rules: [{rules}]", shirts=SHIRTS), **thresholds)
        for turn in turns:
            call.say(*turn)
        return call.said.removeprefix("greet, ")

    return last_reply


# The rule, the strategy's own leanings, the caller's turns, and the last reply without and with the rule.
EFFECTS = [
    ("never: open", {"opens": 1}, [], "request", "request colour"),
    ("always: open", {}, [], "request colour", "request"),
    ("never: request", {}, [], "request colour", "request"),
    ("never: request, when: slot == 'colour'", {}, [], "request colour", "request size"),
    ("always: request", {"opens": 1}, [], "request", "request colour"),
    ("always: request, when: slot == 'sleeve'", {}, [], "request colour", "request sleeve"),
    ("never: echo", {"echo": 1}, [[RED]], "echo colour, request size", "request size"),
    ("always: echo", {}, [[RED]], "request size", "echo colour, request size"),
    ("always: echo, when: slot == 'size'", {}, [[RED]], "request size", "request size"),
    ("never: confirm", {"confirm": 1}, [[RED]], "confirm colour", "request size"),
    ("always: confirm", {}, [[RED]], "request size", "confirm colour"),
    ("always: confirm, when: belief < 0.9999", {}, [[RED]], "request size", "confirm colour"),
    ("always: confirm, when: belief < 0.1", {}, [[RED]], "request size", "request size"),
    ("never: select", {"select": 0.01}, TORN, "select colour", "echo colour, request size"),
    ("always: select", {}, TORN, "echo colour, request size", "select colour"),
    ("never: accept", {}, [[RED]], "request size", "echo colour, request size"),
    ("always: accept", {"confirm": 1, "echo": 1}, [[RED]], "confirm colour", "request size"),
    ("never: offer, when: matches > 1", {"early": 3}, [[RED]], "offer", "request size"),
    ("always: offer, when: matches <= 2", {}, [[RED]], "request size", "offer"),
    ("always: offer, when: matches <= 1", {}, [[RED]], "request size", "request size"),
    ("never: relax", {}, [UNMATCHED], "relax size", "nomatch, request"),
    ("always: relax", {"nomatch": 1, "grouping": 0}, UNSURE, "confirm size", "relax size"),
    ("never: handoff", {"misses": 2}, [[], []], "sorry, handoff", "sorry, request colour"),
    ("always: handoff, when: attempts >= 3", {}, [[], []], "sorry, request colour", "sorry, request colour"),
    ("always: handoff, when: attempts >= 3", {}, [[], [], []], "sorry, request colour", "sorry, handoff"),
    ("always: handoff, when: colour == 'red'", {}, [[RED]], "request size", "handoff"),
    ("always: handoff, when: colour == 'red'", {}, [[BLUE]], "request size", "request size"),
    ("always: handoff, when: goal == 'shirt'", {}, [], "request colour", "handoff"),
]  # fmt: skip


@pytest.mark.parametrize(
    ("rule", "leanings", "turns", "without", "with_it"), EFFECTS, ids=lambda e: str(e)[:40]
)
def test_a_rule_has_its_effect(reply, rule, leanings, turns, without, with_it):
    assert reply("", turns, **leanings) == without
    assert reply(f"{{{rule}}}", turns, **leanings) == with_it


def test_a_value_that_may_be_neither_accepted_nor_echoed_is_confirmed(reply):
    assert reply("{never: accept}, {never: echo}", [[RED]]) == "confirm colour"


@pytest.mark.parametrize("action", ["echo", "confirm", "offer", "handoff"])
def test_never_outranks_always(reply, action):
    always, never = f"{{always: {action}, when: colour == 'red'}}", f"{{never: {action}, when: matches > 1}}"
    assert action in reply(always, [[RED]])
    assert reply(f"{always}, {never}", [[RED]]) == reply(f"{never}, {always}", [[RED]]) == "request size"


def test_no_rule_keeps_a_silent_caller_for_ever(tmp_path):
    call = Talk(write_task(tmp_path, SHIRT + "rules: [{never: handoff}]", shirts=SHIRTS))
    assert any(call.say().step.outcome == "handoff" for _ in range(10))


def test_no_rule_keeps_a_caller_from_a_person(reply):
    assert reply("{never: handoff}", [[{"act": "human"}]]) == "handoff"


def test_no_rule_skips_the_read_back_before_a_commit(tmp_path):
    order = "goals: {shirt: {slots: {colour: [red, blue]}, commit: true}}\n"
    call = Talk(write_task(tmp_path, order + "rules: [{always: accept}]"))
    assert call.say(RED).said == "confirm colour"
    assert call.say(NO).say(BLUE).said == "confirm colour"
    assert call.say(YES).acts[0]["values"] == {"colour": "blue"}
    with pytest.raises(AskwellError, match="confirm"):
        write_task(tmp_path, order + "rules: [{never: confirm}]")


CONDITIONS = {
    "n == 2": lambda n, c: n == 2,
    "n != 2": lambda n, c: n != 2,
    "n < 2": lambda n, c: n < 2,
    "n <= 2": lambda n, c: n <= 2,
    "n > 2": lambda n, c: n > 2,
    "n >= 2": lambda n, c: n >= 2,
    "2 < n": lambda n, c: n > 2,
    "n in [1, 3]": lambda n, c: n in (1, 3),
    "c not in ['red', 'blue']": lambda n, c: c == "grey",
    "n > 1 and c == 'red'": lambda n, c: n > 1 and c == "red",
    "n > 2 or c == 'red'": lambda n, c: n > 2 or c == "red",
    "not n == 2": lambda n, c: n != 2,
    "n == 1 or n == 2 and c == 'red'": lambda n, c: n == 1 or (n == 2 and c == "red"),
    "not (n == 1 or (c == 'red' and not n == 3))": lambda n, c: not (n == 1 or (c == "red" and n != 3)),
    "form.n > 1 and today >= '2030-01-07'": lambda n, c: n > 1,
    "n > 1 or today > '2030-01-07'": lambda n, c: n > 1,
}


def asks_extra(tmp_path, slots, when):
    text = f'goals: {{form: {{slots: {{{slots}, extra: {{type: yesno, when: "{when}"}}}}}}}}'
    call = Talk(write_task(tmp_path, text))
    return lambda **values: (
        call.start().say(*itertools.starmap(inform, values.items())).said == "request extra"
    )


@pytest.mark.parametrize("when", CONDITIONS)
def test_a_slot_is_asked_just_when_its_condition_holds(tmp_path, when):
    asks = asks_extra(tmp_path, "n: {type: number}, c: [red, blue, grey]", when)
    for n, c in itertools.product((1, 2, 3), ("red", "blue", "grey")):
        assert asks(n=n, c=c) == CONDITIONS[when](n, c), (n, c)


@pytest.mark.parametrize(
    ("slot", "when", "holding", "failing"),
    [
        ("{type: time}", "x >= '19:30'", "19:30", "09:45"),
        ("{type: date}", "x > today", "2030-01-08", "2030-01-07"),
        ("{type: yesno}", "x", True, False),
        ("{type: yesno}", "not x", False, True),
        ("{type: digits}", "x == '007'", "007", "7"),
        ("{type: text}", "x != 'Ada'", "Bo", "Ada"),
        ("{type: number, any: true}", "x > 2", 3, "any"),
    ],
)
def test_conditions_read_every_type(tmp_path, slot, when, holding, failing):
    asks = asks_extra(tmp_path, f"x: {slot}", when)
    assert asks(x=holding) and not asks(x=failing)
