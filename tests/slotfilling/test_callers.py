"""The simulated caller and line do what their settings say. Each rate is counted with the rest off."""

import pytest
from talking import TRUSTING, write_task

from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.noise import Habits, Noise
from askwell.slotfilling.strategy import Strategy
from askwell.task.acts import Reading

COLOURS = "[red, blue, green, grey, pink, black, white, brown]"
FORM = f"goals: {{form: {{slots: {{a: {{values: &c {COLOURS}, any: true}}, b: *c, c: *c, d: *c}}}}}}"
OPTIONAL = "goals: {form: {optional: true, slots: {a: [red, blue]}}}"
MENU = "order: menu\ngoals: {" + ", ".join(f"g{i}: {{slots: {{a: [red, blue]}}}}" for i in range(20)) + "}"
SEARCH = "goals: {form: {table: rows.csv, slots: {a: {relax: RELAX}, b: {}}, details: [phone]}}"
ROWS = "a,b,phone\nred,long,1\nred,long,2\nblue,short,3\nblue,short,4\n"

_OFF = dict.fromkeys(Habits.model_fields, 0) | {"answers": 1, "patience": 100, "wants": 1, "relaxes": 1}
PLAIN = Noise().but(line={"spread": 0, "repeats": 0}, habits=_OFF)
RATE, CALLS = 0.3, 1200


@pytest.fixture
def simulate(tmp_path):
    def calls(text=FORM, line=None, habits=None, seed=0, noise=PLAIN, **thresholds):
        task = write_task(tmp_path, text, rows=ROWS)
        settings = [TRUSTING.model_copy(update=thresholds)] * len(task.goals)
        strategy = Strategy.of("plain", task, PLAIN, settings, beliefs=False)
        return SimulatedCalls(task, strategy, noise.but(line=line or {}, habits=habits or {}), seed)

    return calls


def assert_rate(outcomes, rate=RATE):
    """Within four standard errors. None stands for a call in which the occasion did not arise."""
    outcomes = [outcome for outcome in outcomes if outcome is not None]
    assert len(outcomes) >= 200
    margin = 4 * (rate * (1 - rate) / len(outcomes)) ** 0.5
    assert sum(outcomes) / len(outcomes) == pytest.approx(rate, abs=margin)


def first_turns(calls):
    for number in range(CALLS):
        calls.start(number)
        yield calls.speak(), calls.heard()


def logs(calls):
    return map(calls.log, range(CALLS))


def kinds(acts):
    return [act["act"] for act in acts]


def values(acts, slot="a"):
    return [act["value"] for act in acts if act.get("slot") == slot]


def answer_to(log, kind):
    """What the caller said to the first reply with such an act."""
    return next((turn["said"] for turn in log["turns"] if kind in kinds(turn["agent"])), None)


@pytest.mark.parametrize(
    ("setting", "happened"),
    [
        ("lost", lambda said, heard: not heard),
        ("swapped", lambda said, heard: values(heard) != values(said)),
        ("rivals", lambda said, heard: values(heard)[1:] == values(said)),
    ],
)
def test_the_line_harms_values_at_its_rates(simulate, setting, happened):
    assert not any(happened(*turn) for turn in first_turns(simulate()))
    assert_rate(happened(*turn) for turn in first_turns(simulate(line={setting: RATE})))


def test_a_swapped_value_may_still_come_second(simulate):
    turns = first_turns(simulate(line={"swapped": 0.8, "runners_up": RATE}))
    assert_rate(
        values(heard)[:-1] == values(said) for said, heard in turns if values(heard)[-1:] != values(said)
    )


def test_values_are_inserted_only_for_slots_that_were_not_heard(simulate):
    turns = list(first_turns(simulate(line={"inserted": 0.4})))
    assert all(values(heard) == values(said) for said, heard in turns)
    assert_rate((len(heard) == 2 for _, heard in turns), 0.4 * 3 / 4)


@pytest.mark.parametrize(("setting", "result"), [("missed", []), ("flipped", ["deny"])])
def test_the_line_harms_a_yes_at_its_rates(simulate, setting, result):
    assert_rate(kinds(heard) == result for _, heard in first_turns(simulate(OPTIONAL, {setting: RATE})))


def test_a_confusion_comes_back(simulate):
    calls, same = simulate(line={"swapped": 0.8, "repeats": RATE}), []
    for number in range(CALLS):
        calls.start(number)
        said, first = values(calls.speak()), values(calls.heard())
        calls.hear([])
        calls.speak()
        same.append(None if said in (first, values(calls.heard())) else values(calls.heard()) == first)
    assert_rate(same, RATE + (1 - RATE) / 7)


def test_confidence_follows_the_bands_for_right_and_wrong_values(simulate):
    noise = PLAIN.but(confidence={"edges": (0.5, 1), "right": (1, 4), "wrong": (3, 2)})
    turns = list(first_turns(simulate(line={"swapped": 0.5}, noise=noise)))
    for right, rate in ((True, 0.8), (False, 0.4)):
        assert_rate((h[0]["confidence"] > 0.5 for s, h in turns if (values(s) == values(h)) == right), rate)
    unscored = first_turns(simulate(line={"scored": False}, noise=noise))
    assert not any("confidence" in heard[0] for _, heard in unscored)


def test_popularity_and_known_confusions_are_followed(simulate):
    noise = PLAIN.but(
        popularity={"form.a": {"red": 3000, "blue": 7000}}, confusions={"form.a": {"blue": {"pink": 1e6}}}
    )
    turns = [(values(s), values(h)) for s, h in first_turns(simulate(line={"swapped": 0.5}, noise=noise))]
    assert_rate(said == ["red"] for said, _ in turns)
    assert {heard[0] for said, heard in turns if said == ["blue"]} == {"blue", "pink"}


@pytest.mark.parametrize(
    ("habit", "task", "thresholds", "shows"),
    [
        ("volunteers", FORM, {}, lambda said: len(said) > 1),
        ("elaborates", FORM, {"opens": 1}, lambda said: len(said) > 1),
        ("indifferent", FORM, {}, lambda said: values(said) == ["any"]),
        ("wants", OPTIONAL, {}, lambda said: kinds(said) == ["affirm"]),
    ],
    ids=lambda each: str(each)[:12],
)
def test_habits_in_the_first_answer(simulate, habit, task, thresholds, shows):
    assert_rate(shows(said) for said, _ in first_turns(simulate(task, habits={habit: RATE}, **thresholds)))


@pytest.mark.parametrize(
    ("habit", "thresholds", "wrong", "shows"),
    [
        ("overlooks", {"echo": 1}, True, lambda said: not values(said)),
        ("careless", {"confirm": 1}, True, lambda said: kinds(said) == ["affirm"]),
        ("bare_no", {"confirm": 1}, True, lambda said: kinds(said) == ["deny"]),
        ("mishears", {"confirm": 1}, False, lambda said: "deny" in kinds(said)),
    ],
)
def test_habits_when_a_value_is_said_back(simulate, habit, thresholds, wrong, shows):
    calls, outcomes = simulate(habits={habit: RATE}, **thresholds), []
    for number in range(CALLS):
        calls.start(number)
        [said] = calls.speak()
        other = "red" if said["value"] != "red" else "blue"
        calls.hear([Reading([said | {"value": other} if wrong else said])])
        outcomes.append(shows(calls.speak()))
    assert_rate(outcomes)


@pytest.mark.parametrize(("habit", "act"), [("curious", "request"), ("picky", "more")])
def test_habits_at_an_offer(simulate, habit, act):
    calls = simulate(SEARCH.replace("RELAX", "false"), habits={habit: RATE})
    assert_rate(kinds(answer_to(log, "offer")) == [act] for log in logs(calls))


def test_a_caller_who_does_not_answer_gives_any_of_their_values(simulate):
    turns = first_turns(simulate(habits={"answers": RATE}))
    assert_rate((bool(values(said)) for said, _ in turns), RATE + (1 - RATE) / 4)


def test_some_callers_want_what_no_row_has(simulate):
    calls = simulate(SEARCH.replace("RELAX", "false"), habits={"unsatisfiable": 2 * RATE})
    assert_rate(answer_to(log, "nomatch") is not None for log in logs(calls))


def test_some_callers_relax(simulate):
    calls = simulate(SEARCH.replace("RELAX", "true"), habits={"unsatisfiable": 1, "relaxes": RATE})
    assert_rate(
        said and kinds(said) == ["affirm"] for said in (answer_to(log, "relax") for log in logs(calls))
    )


def test_some_callers_try_other_wishes(simulate):
    calls = simulate(SEARCH.replace("RELAX", "false"), habits={"unsatisfiable": 1, "retries": RATE})
    assert_rate(
        said and "inform" in kinds(said) for said in (answer_to(log, "nomatch") for log in logs(calls))
    )


def test_some_callers_have_a_second_goal(simulate):
    counts = (
        sum(kinds(t["said"]) == ["want"] for t in log["turns"])
        for log in logs(simulate(MENU, {}, {"second_goal": RATE}))
    )
    assert_rate((count == 2 for count in counts), RATE * 19 / 20)


def test_a_tired_caller_hangs_up(simulate):
    calls = simulate(habits={"patience": 0, "hangs_up": RATE})
    assert_rate(kinds(said) == ["bye"] for said, _ in first_turns(calls))


def changes_mind(log):
    truths = [turn["truth"]["form"] for turn in log["turns"]]
    return any(truths[-1][slot] != value for truth in truths for slot, value in truth.items())


def test_a_caller_changes_their_mind_by_habit_and_never_by_being_misheard(simulate):
    noisy = {"lost": 0.2, "swapped": 0.3, "inserted": 0.2}
    for log in logs(simulate(line=noisy, echo=1)):
        assert not changes_mind(log)
        for turn in log["turns"]:
            assert all(
                turn["truth"]["form"][act["slot"]] == act["value"] for act in turn["said"] if "value" in act
            )
    changed = sum(map(changes_mind, logs(simulate(habits={"changes": 1}))))
    assert 0.2 < changed / CALLS < 0.9  # the value that they think again about may not have come up yet


def test_lines_differ_between_callers_and_keep_their_mean(simulate):
    def losses(spread):
        calls = simulate(line={"lost": 0.15, "spread": spread})
        return [[not turn["caller"]["acts"] for turn in log["turns"][:2]] for log in logs(calls)]

    even, varied = losses(0), losses(0.9)
    assert_rate((first for first, _ in varied), 0.15)
    assert sum(map(all, varied)) > 1.4 * sum(map(all, even))


def test_every_strategy_meets_the_same_callers_and_every_seed_others(simulate):
    def wishes(seed, **thresholds):
        calls = simulate(line={"lost": 0.1}, habits={"indifferent": 0.2}, seed=seed, **thresholds)
        return [calls.log(number)["turns"][-1]["truth"] for number in range(50)]

    assert wishes(1) == wishes(1, confirm=1, opens=1) != wishes(2)
