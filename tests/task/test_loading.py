import json
from contextlib import suppress
from dataclasses import replace

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from askwell.errors import AskwellError
from askwell.slotfilling.noise import PROFILES
from askwell.task.checking import check_task
from askwell.task.definitions import GoalDefinition, SlotDefinition
from askwell.task.loading import examples, from_json, load_task, to_json, with_rows

SLOTS = "goals:\n  g:\n    slots:\n"
SEARCH = "goals:\n  g:\n    table: t.csv\n    slots: [food]\n"
TABLE = "name,food\nHeron,thai\nLadle,greek\n"


@pytest.mark.parametrize("name", examples())
def test_examples_are_free_of_errors_and_warnings(name):
    findings = check_task(name)
    assert findings.errors == findings.warnings == []


def test_the_travel_planner_has_the_26_slots_of_the_thesis():
    goals = load_task("travel").goals
    choices, consents = sum(bool(goal.table) for goal in goals), sum(goal.commit for goal in goals)
    wishes = sum(goal.optional for goal in goals if goal.name != "inbound")
    assert sum(len(goal.slots) for goal in goals) + choices + wishes + consents == 26


def test_values_stay_as_they_were_typed(load):
    task = load(SLOTS + "      a: {values: [yes, no, on, 007, 11:00, 1.50, null, 1e3, 2030-01-01]}")
    typed = ("yes", "no", "on", "007", "11:00", "1.50", "null", "1e3", "2030-01-01")
    assert task.goals[0].slots[0].values == typed


@pytest.mark.parametrize("slots", ["[food]", "food", "{food: }", "{food: {}}", "{food: ~}", "[{food: {}}]"])
def test_a_slot_needs_only_its_name_if_the_table_has_that_column(load, slots):
    task = load(SEARCH.replace("[food]", slots), t_csv=TABLE)
    assert task.goals[0].slots[0].values == ("thai", "greek")


def test_anchors_and_merges_share_keys(load):
    a, b = (
        load(SLOTS + "      a: &city {values: [x, y], any: true}\n      b: {<<: *city, any: no}")
        .goals[0]
        .slots
    )
    assert (a.values, a.any, b.any) == (b.values, True, False)


def test_a_listed_any_means_no_preference(load):
    slot = load(SLOTS + "      a: [red, Any]").goals[0].slots[0]
    assert (slot.values, slot.any) == (("red",), True)


@pytest.mark.parametrize(
    ("text", "line", "cause", "fix"),
    [
        ("", 1, "goals is missing", "Add"),
        ("- a", 1, "must be a mapping", "key: value"),
        ("gaols: {}", 1, "gaols", "goals"),
        ("goals: {}", 1, "empty", "at least one"),
        ("name: x\nname: y", 2, "line 1", "Remove"),
        ("goals:\n\tg: {}", 2, "YAML", "tabs"),
        ("name:\xa0x\ngoals: {}", 2, "YAML", "no-break"),
        ("name: x\ngoals: {g: [a\n\n\n", 2, "YAML", "bracket"),
        ("name: x\n---\nname: y", 3, "second", "---"),
        ("name: !!python/object/apply:os.getcwd []", 1, "tag", "Remove"),
        ("name: &a [*a]", 1, "*a", "earlier"),
        ("name: " + "[" * 100 + "]" * 100, 1, "nested", "Flatten"),
        ("name: x\ngoals: \x00", 2, "control", "Remove"),
        (SLOTS + "      a: {tpye: date}", 4, "tpye", "type"),
        (SLOTS + "      a:\n        type: dtae", 5, "dtae", "date"),
        (SLOTS + "      a: {type: text, ask: Well, what is it}", 4, "what is it", "quotes"),
        (SLOTS + "      a:", 4, "no values", "List"),
        (SLOTS + "      - a\n      - a", 4, "repeated", "Remove"),
        (SLOTS + "      a.b: [x]", 4, "name", "full stop"),
        (SLOTS + "      a:\n        values:\n        - x\n        - X", 7, "twice", "Remove"),
        (SLOTS + "      a: {values: [x], min: 1}", 4, "min", "number"),
        (SLOTS + "      a: {type: number, min: 5, max: 2}", 4, "above", "Swap"),
        (SLOTS + "      a: {type: time, min: 25:00}", 4, "25:00", "min"),
        (SLOTS + "      a: {type: digits, length: 0}", 4, "length", "1"),
        (SLOTS + "      a: {values: [x], any: maybe}", 4, "true or false", "true"),
        (SLOTS + "      a:\n        values: inside, terrace", 5, "brackets", "[a, b]"),
        (SLOTS + "      a: {values: [centre], synonyms: {center: [mid]}}", 4, "center", "centre"),
        (SLOTS + "      a: {values: [x, y], synonyms: {x: [z], y: [z]}}", 4, "both", "one"),
        (SLOTS + "      pickup: [x]\n    ask: When {pikup}?", 5, "{pikup}", "{pickup}"),
        (SLOTS + "      a: [x]\n    ask: When {a?", 5, "brace", "{{"),
        (SLOTS + "      a: [x]\n    ask: A {a.__class__}", 5, "__class__", "g.a"),
        (SLOTS + "      a: [x]\n    ask: A {result.id}", 5, "result", "done"),
        (SLOTS + "      a: [x]\nprompts: {gret: Hi}", 5, "gret", "greet"),
        (SLOTS + "      a: [x]\n    commit: {webhook: 'file:///x'}", 5, "http", "https://"),
        (SLOTS + "      a: [x]\n    commit: {webhok: x}", 5, "webhok", "webhook"),
        (SLOTS + "      a: [x]\nnoise: telefone", 5, "telefone", "telephone"),
        (SLOTS + "      a: [x]\ncosts: {turn: -1}", 5, "turn", "0"),
        (SLOTS + "      a: [x]\ncosts: {turn: nan}", 5, "turn", ""),
        (SLOTS + "      a: [x]\nrules:\n- {never: ecko}", 6, "ecko", "echo"),
        (SLOTS + "      a: [x]\nrules:\n- {never: echo, always: echo}", 6, "either", "never"),
        (SEARCH.replace("t.csv", "gone.csv"), 3, "gone.csv", "path"),
        (SEARCH.replace("[food]", "[fod]"), 4, "fod", "food"),
        (SEARCH + "    details: [nmae]", 5, "nmae", "name"),
        (SEARCH + "    offer: {name}", 5, "must be text", "quotes"),
        (SLOTS + "".join(f"      s{n}: [x]\n" for n in range(64)), 3, "63", "fewer"),
        ("goals:\n" + "".join(f"  g{n}:\n" for n in range(65)), 1, "64", "fewer"),
        (SEARCH + "rules:\n" + "- {never: echo}\n" * 201, 5, "200", "fewer"),
    ],
    ids=lambda part: str(part)[-30:],
)
def test_a_fault_is_reported_with_file_line_cause_and_fix(refusal, text, line, cause, fix):
    error = refusal(text, t_csv=TABLE)
    assert (error.file.name, error.line) == ("task.yaml", line)
    assert cause in error.cause
    assert fix in error.fix


def test_yaml_that_expands_without_end_is_refused(refusal):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    assert "expands" in refusal("\n".join(["a0: &a0 x", *levels])).cause


def test_prompts_may_use_other_goals_and_the_result_of_a_commit(load):
    done = "{g.name} for {a}: {result.reference} {{sic}}"
    task = load(SEARCH + f"  h:\n    slots: {{a: [x]}}\n    prompts: {{done: '{done}'}}", t_csv=TABLE)
    assert task.goals[1].prompts == {"done": done}


def test_paths_are_relative_to_the_file(write, tmp_path, monkeypatch):
    write(SEARCH + "noise: line.json", t_csv=TABLE, line_json="{}")
    monkeypatch.chdir(tmp_path.parent)
    assert load_task(f"{tmp_path.name}/task.yaml").noise == str(tmp_path / "line.json")


@pytest.mark.parametrize("profile", PROFILES)
def test_a_task_may_name_every_noise_profile(load, profile):
    assert load(SEARCH + f"noise: {profile}", t_csv=TABLE).noise == profile


@pytest.mark.parametrize("name", examples())
def test_a_snapshot_gives_the_task_back(name):
    task = load_task(name)
    copy = from_json(to_json(task))
    assert (copy.name, copy.rules, copy.costs) == (task.name, task.rules, task.costs)
    assert [replace(goal, table=None) for goal in copy.goals] == [replace(g, table=None) for g in task.goals]
    assert list(copy.goals[0].table.rows) == list(task.goals[0].table.rows)
    assert to_json(copy) == to_json(task)


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1}', '{"version": 2}'])
def test_a_damaged_snapshot_is_refused(text):
    with pytest.raises(AskwellError, match="stored task"):
        from_json(text)


def test_other_rows_replace_the_table_and_add_their_values(load):
    task = load(SEARCH, t_csv=TABLE)
    goal = with_rows(task, {"g": [{"Food": "THAI"}, {"name": "Kettle", "food": "korean"}]}).goals[0]
    assert goal.slots[0].values == ("thai", "greek", "korean")
    assert list(goal.table.rows) == [{"name": None, "food": "thai"}, {"name": "Kettle", "food": "korean"}]
    assert len(with_rows(task, {"g": []}).goals[0].table.rows) == 0
    assert task.goals[0].table.rows[1]["name"] == "Ladle"


@pytest.mark.parametrize("rows", [[], {"h": []}, {"g": "x"}, {"g": [1]}, {"g": [{"name": "x"}]}])
def test_malformed_rows_are_refused(load, rows):
    with pytest.raises(AskwellError):
        with_rows(load(SEARCH, t_csv=TABLE), rows)


WORDS = st.sampled_from(["", "1", "true", "any", "date", "time", "number", "food", "a > 1", "{a}", "t.csv"])
JUNK = st.recursive(
    WORDS | st.none(),
    lambda part: st.lists(part, max_size=2) | st.dictionaries(WORDS, part, max_size=2),
    max_leaves=3,
)


def keys_of(definition):
    return st.dictionaries(st.sampled_from(list(definition.model_fields)), JUNK, max_size=2)


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(goal=keys_of(GoalDefinition), slot=keys_of(SlotDefinition))
def test_any_file_loads_whole_or_is_refused_with_a_line(write, goal, slot):
    document = {"goals": {"g": {"table": "t.csv", "slots": {"food": slot, "a": {"type": "number"}}} | goal}}
    path = write(yaml.safe_dump(document), t_csv=TABLE)
    with suppress(AskwellError):
        check_task(path)
    try:
        assert json.loads(to_json(load_task(path)))["version"] == 1
    except AskwellError as error:
        assert error.line
