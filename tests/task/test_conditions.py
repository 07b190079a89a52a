import pytest

import askwell
from askwell.task.checking import check_task
from askwell.task.model import Comparison, Constant, Logic, SlotValue, Variable

TASK = """\
goals:
  search:
    slots: {area: {values: [Centre, north], any: true}, day: {type: date}}
  booking:
    slots:
      people: {type: number, min: 1, max: 12, whole: true}
      time: {type: time}
      day: {type: date}
      from: {type: yesno}
      pin: {type: digits}
rules:
"""
AREA, PEOPLE = SlotValue("search", "area"), SlotValue("booking", "people")


def rules(*each):
    return TASK + "".join(f"- {rule}\n" for rule in each)


def when(text):
    return rules(f"never: echo\n  when: >-\n    {text}")


def equals(term, value):
    return Comparison("==", term, Constant(value))


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("area == 'centre'", equals(AREA, "Centre")),
        ("2 < people", Comparison(">", PEOPLE, Constant(2))),
        ("time == 9:30", equals(SlotValue("booking", "time"), "09:30")),
        ("pin == 007", equals(SlotValue("booking", "pin"), "007")),
        ("slot == pin", equals(Variable("slot"), "pin")),
        ("not from", Logic("not", (equals(SlotValue("booking", "from"), True),))),
        ("day > today", Comparison(">", SlotValue(None, "day"), Variable("today"))),
        ("search.day != day", Comparison("!=", SlotValue("search", "day"), SlotValue(None, "day"))),
        ("area in ['north', any]", Logic("or", (equals(AREA, "north"), equals(AREA, "any")))),
        ("area not in ('north',)", Comparison("!=", AREA, Constant("north"))),
        (
            "people == 1 or people == 2 AND area == north",
            Logic("or", (equals(PEOPLE, 1), Logic("and", (equals(PEOPLE, 2), equals(AREA, "north"))))),
        ),
    ],
)
def test_a_condition_is_parsed_and_its_constants_are_spelt_as_values(load, text, tree):
    assert load(when(text)).rules[0].when == tree


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("peple > 2", "Did you mean people?"),
        ("slot == 'pni'", "Did you mean pin?"),
        ("area == 'center'", "Did you mean Centre?"),
        ("area > 'north'", "no order"),
        ("people == 'many'", "takes a number"),
        ("people == time", "one type"),
        ("people = 2", "write =="),
        ("people >", "too soon"),
        ("people", "needs a comparison"),
        ("people + 1 > 2", "cannot have +"),
        ("__import__('os').getcwd()", "cannot have ("),
        ("(" * 500 + "from" + ")" * 500, "nested"),
    ],
    ids=lambda part: part[:20],
)
def test_a_wrong_condition_is_refused_at_its_line(refusal, text, message):
    error = refusal(when(text))
    assert error.line == 13
    assert message in str(error)


@pytest.mark.parametrize("condition", ["", "slot == 'pin'", "belief > 0.9", "goal != 'search'"])
@pytest.mark.parametrize("need", ["{type: digits, confirm: always}", "{type: digits}\n    commit: true"])
def test_a_rule_may_not_forbid_a_required_read_back(refusal, need, condition):
    rule = f'{{never: confirm, when: "{condition}"}}' if condition else "never: confirm"
    assert "forbids a read-back" in refusal(rules(rule).replace("{type: digits}", need)).cause


@pytest.mark.parametrize("condition", ["slot == 'area'", "goal == 'search'", "not goal == 'booking'"])
def test_a_rule_may_forbid_other_read_backs(load, condition):
    text = rules(f'{{never: confirm, when: "{condition}"}}').replace("rules:", "    commit: true\nrules:")
    assert len(load(text).rules) == 1


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        (["never: echo", "always: echo"], "contradicts"),
        (["{never: echo, when: attempts > 1}", "{always: echo, when: attempts >= 3}"], "contradicts"),
        (["{always: accept, when: slot == pin}", "{always: confirm, when: slot == pin}"], "contradicts"),
        (["{always: handoff, when: goal == search}"], "booking is unreachable"),
        (["{always: handoff, when: attempts >= 0}"], "search can never be finished"),
        (["never: open", "{never: request, when: slot == pin}"], "no way to ask for pin"),
        (["{never: echo, when: slot == pin}", "always: echo"], None),
        (["{never: echo, when: belief < 0.5}", "{always: echo, when: belief >= 0.5}"], None),
        (["{always: handoff, when: attempts >= 3}", "always: confirm"], None),
        (["{always: handoff, when: people > 8}"], None),
        (["never: request"], None),
    ],
)
def test_check_finds_rules_that_contradict_or_block(write, given, fault):
    causes = " ".join(error.cause for error in check_task(write(rules(*given))).errors)
    assert fault in causes if fault else not causes


@pytest.mark.parametrize(
    ("time", "pin", "unreachable"),
    [
        ("people > 12", "people > 11", ["time"]),
        ("people > 2 and people < 3", "area == any", ["time"]),
        ("people > 12", "time > 9:00", ["time", "pin"]),
        ("people > 8", "time > 9:00 and people < 4", ["pin"]),
        ("pin == 1", "time > 9:00", ["time", "pin"]),
        ("area == north and area == centre", "not from", ["time"]),
    ],
)
def test_check_finds_slots_that_can_never_be_asked(write, time, pin, unreachable):
    text = TASK.replace("type: time", f"type: time, when: {time}").replace(
        "type: digits", f"type: digits, when: {pin}"
    )
    assert [error.cause.split()[2] for error in check_task(write(text)).errors] == unreachable


def asks_for_extra(call, value):
    reply = call.reply(acts=[{"act": "inform", "slot": "x", "value": value}])
    while reply.acts[-1]["act"] == "confirm":
        reply = call.reply(acts=[{"act": "affirm"}])
    return reply.acts[-1].get("slot") == "extra", reply.values["g"]["x"]


@pytest.mark.parametrize(
    ("said", "asked", "reported"), [("USA", True, "USA"), ("usa", True, "USA"), ("peru", False, "peru")]
)
def test_a_condition_on_text_holds_in_any_case(write, said, asked, reported):
    path = write("goals: {g: {slots: {x: {type: text}, extra: {type: yesno, when: x == 'USA'}}}}")
    assert asks_for_extra(askwell.load(path, strategy="handcrafted").start(), said) == (asked, reported)


SEARCH = "goals: {g: {table: t.csv, slots: {x: %s, extra: {type: yesno, when: x == '%s'}}}}"


def test_check_warns_that_text_with_a_column_is_compared_in_its_case(write):
    [warning] = check_task(write(SEARCH % ("{type: text}", "USA"), t_csv="name,x\nAsh,usa")).warnings
    assert "same case" in warning.cause


def test_a_task_loads_when_its_table_has_lost_a_value_that_it_names(write):
    path = write(SEARCH % ("{synonyms: {Room 2: [studio]}}", "room 2"), t_csv="name,x\nAsh,Room 1")
    _, errors, warnings = check_task(path)
    assert not errors
    assert ["Did you mean Room 1?" in warning.fix for warning in warnings] == [True, True]
    agent = askwell.load(path, strategy="handcrafted")
    assert asks_for_extra(agent.start(), "Room 1") == (False, "Room 1")
    assert asks_for_extra(agent.start(rows=[{"name": "Elm", "x": "Room 2"}]), "Room 2") == (True, "Room 2")


def test_a_condition_must_name_a_listed_value(refusal):
    assert "can never be" in refusal(SEARCH % ("[thai]", "greek"), t_csv="name,x\nAsh,thai").cause


def test_check_warns_of_phrases_with_commas_and_no_brackets(write):
    slot = "{values: [large], ask: 'So, which?', cues: 'size, sized', synonyms: {large: 'big, huge'}}"
    warnings = check_task(write(f"goals: {{g: {{cues: ['hi, there'], slots: {{x: {slot}}}}}}}")).warnings
    assert sorted(each.cause.split("'")[1] for each in warnings) == ["big, huge", "size, sized"]


def test_check_warns_of_what_looks_like_a_slip(write):
    slots = "{food: [thai, greak], prise: {type: number}, area: {synonyms: {west: [left]}}}"
    text = f"goals: {{g: {{table: t.csv, slots: {slots}}}}}\nrules: [{{never: echo, when: belief > 2}}]"
    findings = check_task(write(text, t_csv="food,price,area\nthai,1,north\ngreek,2,north"))
    assert not findings.errors
    for words in ("greak", "1 of the rows", "column: price", "west has synonyms", "never applies"):
        assert any(words in str(warning) for warning in findings.warnings)


@pytest.mark.parametrize(("order", "warnings"), [("sequence", 1), ("menu", 0)])
def test_check_warns_of_a_slot_that_waits_for_a_later_goal(write, order, warnings):
    goals = "{a: {slots: {x: {values: [p, q], when: b.y}}}, b: {slots: {y: {type: yesno}}}}"
    found = check_task(write(f"order: {order}\ngoals: {goals}")).warnings
    assert ["later goal" in warning.cause for warning in found] == [True] * warnings


def test_check_finds_a_goal_with_no_row_to_offer(write):
    path = write("goals: {g: {table: t.csv, slots: {food: [korean]}}}", t_csv="food\nthai")
    assert "unreachable" in check_task(path).errors[0].cause
