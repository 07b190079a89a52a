import json

import pytest
import yaml

import askwell
from askwell.errors import AskwellError
from askwell.integrations.rasa.goals import import_rasa
from askwell.task.checking import check_task

DOMAIN = """
slots:
  size: {type: categorical, values: [small, large, __other__]}
  copies: {type: float}
  code: {type: text}
  wrapped: {type: bool}
  paper: {type: text}
  confirm_order: {type: bool}
responses:
  utter_ask_size: [{text: "Which size?", buttons: [{title: Poster, payload: "/SetSlots(size=large)"}]}]
  utter_ask_copies: [{text: "A {size} print, then. How many?"}]
  utter_ask_paper:
  - text: Which paper?
    buttons: [{title: Matt, payload: '/inform{{"paper": "matt"}}'}, {title: Gloss, payload: gloss}]
actions: [action_print]
"""
DATA = """
nlu:
- intent: order_prints
  examples: |
    - I need some photos
    - [two](copies) [tiny]{"entity": "size", "value": "small"} prints
rules:
- steps: [{intent: order_prints}, {action: print_form}]
"""
FLOWS = """
flows:
  order:
    steps:
    - collect: size
      next:
      - if: slots.size is "large"
        then: [{collect: wrapped, next: count}]
      - else: [{call: pick_paper, next: count}]
    - id: count
      collect: copies
      rejections: [{if: slots.copies < 1 or slots.copies > 50}]
    - action: action_check_stock
      next:
      - {if: not slots.in_stock, then: count}
      - else: code
    - id: code
      collect: code
      rejections: [{if: 'not (slots.code matches "^[0-9]{4}$")'}]
    - collect: confirm_order
  pick_paper:
    if: False
    steps: [{collect: paper}, {call: order}]
"""


@pytest.fixture
def convert(tmp_path):
    def run(domain, data=""):
        (tmp_path / "data").mkdir(exist_ok=True)
        (tmp_path / "domain.yml").write_text(domain)
        (tmp_path / "data/all.yml").write_text(data)
        imported = import_rasa(tmp_path, tmp_path / "out")
        assert check_task(imported.task).errors == []
        return yaml.safe_load(imported.task.read_text())["goals"], " ".join(imported.not_carried_over)

    return run


@pytest.mark.parametrize(
    "form",
    [
        "{required_slots: [size, copies, paper, confirm_order]}",
        "{required_slots: {size: [{type: from_text}], copies: , paper: [], confirm_order: []}}",
        "{size: [{type: from_text}], copies: [], paper: [], confirm_order: []}",
    ],
)
def test_a_form_of_any_format_becomes_a_goal(convert, form):
    goals, lost = convert(f"{DOMAIN}forms: {{print_form: {form}}}", DATA)
    assert goals["print_form"] == {
        "label": "print",
        "cues": ["order prints", "i need some photos"],
        "slots": {
            "size": {
                "values": ["small", "large"],
                "synonyms": {"small": ["tiny"], "large": ["Poster"]},
                "ask": "Which size?",
            },
            "copies": {"type": "number", "ask": "How many?"},
            "paper": {"values": ["matt", "gloss"], "ask": "Which paper?"},
        },
        "commit": True,
    }
    for name in ("action_print", "confirm_order", "print_form.copies", "wrapped"):
        assert name in lost


def test_a_flows_branches_become_conditions_and_its_rejections_limits(convert):
    goals, lost = convert(DOMAIN, FLOWS.replace(", {call: order}", ""))
    slots = goals["order"]["slots"]
    assert list(goals) == ["order"]
    assert {name: slot.get("when") for name, slot in slots.items()} == {
        "size": None,
        "wrapped": "size == 'large'",
        "paper": "size != 'large'",
        "copies": None,
        "code": None,
    }
    assert (slots["copies"]["min"], slots["copies"]["max"], slots["code"]["length"]) == (1, 50, 4)
    assert "not slots.in_stock" in lost


@pytest.mark.parametrize("equals", [" IS ", "=", "\xa0is  "])
def test_a_condition_is_carried_over_however_it_is_typed(convert, equals):
    goals, _ = convert(DOMAIN, FLOWS.replace(" is ", equals))
    assert goals["order"]["slots"]["wrapped"]["when"] == "size == 'large'"


def printing(steps):
    return f"flows: {{order: {{steps: [{steps}]}}}}"


def asking(condition, then, otherwise):
    return f"{{collect: wrapped, next: [{{if: '{condition}', then: {then}}}, {{else: {otherwise}}}]}}"


PRINT = "{id: print, action: action_print}"
SORRY = "[{action: utter_sorry, next: END}]"


@pytest.mark.parametrize(
    "steps",
    [
        asking("not slots.wrapped", SORRY, "print"),
        asking("slots.wrapped", "print", "END"),
        asking('slots.wrapped is "Yes"', "print", "END"),
        asking("slots.wrapped == False", "END", "print"),
        asking("slots.wrapped is not true", "END", "print"),
        asking("slots.wrapped and slots.in_stock", "print", "END"),
        asking("slots.wrapped", "print", "count"),
        asking("slots.wrapped", "print", "[{collect: code, next: END}]"),
        asking("slots.wrapped", "print", "[{action: action_hangup, next: END}]"),
        "{collect: wrapped}, {noop: true, next: [{if: slots.wrapped, then: print}, {else: END}]}",
        "{collect: wrapped, rejections: [{if: not slots.wrapped}]}",
    ],
)
def test_a_yes_or_no_whose_no_runs_no_action_is_consent_whatever_its_name(convert, steps):
    goals, lost = convert(DOMAIN, printing(f"{{id: count, collect: copies}}, {steps}, {PRINT}"))
    assert (list(goals["order"]["slots"]), goals["order"]["commit"]) == (["copies"], True)
    assert "order.wrapped: the slot. The read-back" in lost


def test_slots_after_consent_are_always_asked(convert):
    steps = f"{asking('slots.wrapped', 'count', 'END')}, {{id: count, collect: copies}}, {PRINT}"
    assert convert(DOMAIN, printing(steps))[0]["order"]["slots"] == {
        "copies": {"type": "number", "ask": "How many?"}
    }


@pytest.mark.parametrize(("answer", "commits"), [("no", 0), ("yes", 1)])
def test_a_flow_that_asks_only_for_consent_commits_only_on_a_yes(convert, tmp_path, answer, commits):
    convert(DOMAIN, printing(f"{asking('slots.wrapped', 'print', SORRY)}, {PRINT}"))
    made = []
    call = askwell.load(tmp_path / "out/task.yaml", strategy="handcrafted", commit=made.append).start()
    call.reply(answer)
    assert len(made) == commits


@pytest.mark.parametrize(
    ("steps", "skipped"),
    [
        (asking("slots.wrapped", "[{action: action_wrap, next: print}]", "print"), "action_wrap"),
        (asking("slots.wrapped", "END", "print"), "action_print"),
        (asking("not slots.in_stock", "END", "print"), "action_print"),
        ("{collect: copies}, " + asking("slots.copies > 9", "END", "print"), "action_print"),
    ],
)
def test_any_other_branch_that_skips_an_action_is_noted(convert, steps, skipped):
    goals, lost = convert(DOMAIN, printing(f"{steps}, {PRINT}"))
    assert "wrapped" in goals["order"]["slots"]
    assert f"which can skip {skipped}." in lost


def test_a_forms_consent_is_known_by_its_name_and_any_other_yes_or_no_is_noted(convert):
    domain = """
slots: {AA_CONTINUE_FORM: {type: bool}, wrapped: {type: bool}, confirmed: {type: bool}}
forms:
  order: {required_slots: [AA_CONTINUE_FORM, wrapped, confirmed]}
  close: {required_slots: [confirmed]}
"""
    goals, lost = convert(domain)
    assert [list(goal.get("slots", ())) for goal in goals.values()] == [["wrapped"], []]
    assert "order.wrapped: whether a no stops the form" in lost


@pytest.mark.parametrize(
    ("name", "slot", "question", "verdict"),
    [
        ("confirm", "type: text", "text: Ready?", "the slot. The read-back"),
        ("confirm_order", "type: text", "text: Shall I place the order?", "the slot. The read-back"),
        ("confirm_order", "type: text", "buttons: [{payload: /affirm}, {payload: /deny}]", "the slot. The"),
        ("confirm", "values: [confirm, cancel]", "text: Ready?", "the slot. The read-back"),
        ("ok", "type: text", "text: Shall I place the order?", "whether a no stops"),
        ("confirmation_code", "type: text", "text: What is your code?", "whether a no stops"),
    ],
)
def test_a_forms_yes_or_no_is_known_though_it_is_no_bool(convert, name, slot, question, verdict):
    goals, lost = convert(
        f"slots: {{{name}: {{{slot}}}}}\nforms: {{order: {{required_slots: [item, {name}]}}}}\n"
        f"responses:\n  utter_ask_{name}:\n  - {question}"
    )
    assert f"order.{name}: {verdict}" in lost
    assert (name in goals["order"]["slots"]) == verdict.startswith("whether")


def test_a_flow_keeps_its_own_slots_after_a_call_that_is_left_out(convert):
    branch = "{action: action_check, next: [{if: slots.in_stock, then: pick}, {else: END}]}"
    steps = f"{{collect: size}}, {branch}, {{id: pick, call: pick}}, {{collect: copies}}, {PRINT}"
    flows = f"flows: {{order: {{steps: [{steps}]}}, pick: {{if: false, steps: [{{collect: paper}}]}}}}"
    assert list(convert(DOMAIN, flows)[0]["order"]["slots"]) == ["size", "copies"]


@pytest.mark.parametrize(
    ("rejections", "limits", "noted"),
    [
        (
            ["slots.copies < 18", "slots.copies < 0", "slots.copies > 50", "slots.copies > 99"],
            (18, 50),
            False,
        ),
        (["slots.stock < 100"], (None, None), True),
        (["slots.stock < 100 or slots.copies > 50"], (None, 50), True),
        (["(slots.copies < 1 or slots.copies > 9) and slots.wrapped"], (None, None), True),
    ],
)
def test_rejections_give_a_slot_the_tightest_of_its_own_limits(convert, rejections, limits, noted):
    listed = ", ".join(f"{{if: '{each}'}}" for each in rejections)
    goals, lost = convert(DOMAIN, printing(f"{{collect: copies, rejections: [{listed}]}}"))
    slot = goals["order"]["slots"]["copies"]
    assert ((slot.get("min"), slot.get("max")), "the rejection of" in lost) == (limits, noted)


def test_hidden_files_are_no_part_of_an_assistant(convert, tmp_path):
    (tmp_path / "data/.ipynb_checkpoints").mkdir(parents=True)
    (tmp_path / "data/._all.yml").write_bytes(b"\0\5\26\7\xb0")
    (tmp_path / "data/.ipynb_checkpoints/all.yml").write_text(FLOWS.replace("order:", "old_order:"))
    assert list(convert(DOMAIN, FLOWS)[0]) == ["order"]


def test_flows_that_call_each_other_are_written_out_once(convert):
    assert "paper" in convert(DOMAIN, FLOWS)[0]["order"]["slots"]


@pytest.mark.parametrize(
    ("domain", "message"),
    [
        ("", "domain is empty"),
        (DOMAIN, "nothing in this assistant"),
        ("slots: [a]", "domain.yml:1"),
        ("a: b\nforms: {", "YAML"),
    ],
    ids=["empty", "no forms", "wrong shape", "broken"],
)
def test_what_cannot_be_imported_is_explained_and_nothing_is_written(convert, tmp_path, domain, message):
    with pytest.raises(AskwellError, match=message):
        convert(domain)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "goals"), [("financial", 3), ("insurance", 6), ("retail", 6), ("banking-flows", 7)]
)
def test_real_assistants_pass_check(cli, corpora, tmp_path, name, goals):
    done = cli("import", "rasa", corpora / "rasa" / name, "--out", tmp_path, "--json")
    task, errors, warnings = check_task(json.loads(done.stdout)["task"])
    assert (len(task.goals), errors, warnings) == (goals, [], [])
