import json

import pytest
from runtime.calling import NAME, PHONE, Caller, inform

import askwell
from askwell.runtime.commits import DEFERRED, Verdict
from askwell.runtime.privacy import MASK, Privacy
from askwell.runtime.spotting import mentions, words
from askwell.server.answers import Answer
from askwell.task.acts import Reading
from askwell.task.loading import load_task

PLAIN = "handcrafted"


def leaks(kept, *secrets):
    text = "".join(words(kept if isinstance(kept, str) else json.dumps(kept)))
    return [secret for secret in secrets if "".join(words(secret)) in text]


def test_a_live_reply_and_the_commit_hold_the_value_and_nothing_kept_does(strategy):
    caller = Caller.asked(strategy, "phone", unknown=["name"])
    assert caller.say(PHONE).values["booking"]["phone"] == PHONE
    assert not leaks(caller.call.log(), PHONE, NAME)
    assert caller.finish().values["booking"]["phone"] == caller.commits[0]["values"]["phone"] == PHONE
    assert leaks([reply.text for reply in caller.replies], PHONE)
    for kept in (caller.call.log(), caller.call.save(), caller.call.last.as_json()):
        assert not leaks(kept, PHONE, NAME)
    assert not leaks([reply.why for reply in caller.replies], PHONE, NAME)


@pytest.mark.parametrize("ending", ["bye", "a person please", "cancel"])
def test_values_are_erased_however_the_call_ends(ending):
    caller = Caller.at_read_back(PLAIN)
    assert leaks(caller.call.save(), PHONE)
    assert caller.say(ending).outcome
    assert not leaks(caller.call.save(), PHONE, NAME)


@pytest.mark.parametrize(
    ("turn", "secret"),
    [
        ({"text": "oh one nine"}, "oh one nine"),
        ({"text": "019702340599"}, "9702340"),
        ({"text": "zwei drei vier"}, "drei"),
        ({"dtmf": "8642"}, "8642"),
        ({"acts": [inform("phone", "86420")]}, "86420"),
        ({"acts": [{"act": "inform", "slot": "phone", "partial": "8642"}]}, "8642"),
        ({"acts": [inform("people", 8642086420)]}, "86420"),
        ({"nbest": [{"text": "hello", "confidence": 0.5}, {"text": "8642 ish", "confidence": 0.2}]}, "8642"),
        ({"text": "help", "note": "8642"}, "8642"),
    ],
    ids=str,
)
def test_a_partial_misheard_or_invalid_attempt_is_masked(turn, secret):
    caller = Caller.asked(PLAIN, "phone", id="call")
    reply = caller.call.turn(turn)
    assert not leaks([caller.call.log(), reply.why], secret)


@pytest.mark.parametrize(
    "text",
    [
        "to Ghent, call me on 0197 023 405",
        "oh one nine seven oh two three",
        "my phone ends in 405",
        "my name is Ida",
        "hi it's ida marsh i need a ticket",
        "ida marsh",
        "ida here from porto",
        "a ticket for Ida Marsh to Ghent",
        "that's m a r s h",
        "i live on mill lane",
        "write to ida at example dot com",
    ],
)
def test_a_value_given_unasked_is_masked(text):
    caller = Caller(PLAIN)
    caller.say(text, confidence=0.7)
    assert caller.call.log()["turns"][0]["caller"] == {"text": MASK, "confidence": 0.7}


@pytest.mark.parametrize("text", ["it's Porto", "from Porto to Ghent", "i'm looking for a trip", "what now"])
def test_words_that_hold_nothing_personal_are_kept(text):
    caller = Caller(PLAIN)
    caller.say(text)
    assert caller.call.log()["turns"][0]["caller"] == {"text": text}


@pytest.mark.parametrize(
    ("text", "heard", "masked"),
    [
        ("third of may", [], True),
        ("it was the third of may eighty", [inform("day", "2080-05-03")], True),
        ("the third of may", [inform("day", "2030-05-03")], False),
        ("friday", [], False),
    ],
)
def test_a_date_that_no_public_slot_explains_is_masked(tmp_path, text, heard, masked):
    path = tmp_path / "task.yaml"
    path.write_text("goals: {visit: {slots: {day: {type: date}, dob: {type: date, private: true}}}}")
    kept = Privacy(load_task(path)).turn({"text": text}, [Reading(heard)], [], [])
    assert kept == {"text": MASK if masked else text}


def test_an_earlier_turn_is_masked_once_its_words_prove_private():
    caller = Caller(PLAIN)
    caller.say(f"{NAME.upper()}, from Porto")
    assert leaks(caller.call.log(), NAME)
    caller.finish()
    assert not leaks(caller.call.log(), NAME)


def test_a_result_or_a_rejection_that_quotes_the_value_is_masked():
    answers = [
        {"result": {"sms": f"+44 {PHONE[1:]}"}},
        {"reject": {"slot": "name", "say": f"{NAME} is barred."}},
    ]
    for answer in answers:
        caller = Caller.at_read_back(PLAIN, commit=lambda commit, answer=answer: answer)
        caller.say("yes")
        assert not leaks(caller.call.log(), PHONE[1:], NAME)
        caller.call.hang_up()
        assert not leaks(caller.call.save(), PHONE[1:], NAME)


def test_other_turns_are_logged_as_they_were():
    caller = Caller.at_read_back(PLAIN)
    caller.say("no, at 17:30 on 2027-03-21")
    caller.say("yes")
    first, *_, last = caller.call.log()["turns"]
    assert (first["prompt"], first["agent"]) == (caller.replies[0].text, caller.replies[0].acts)
    assert last["caller"] == {"text": "yes"}


@pytest.mark.parametrize("question", ["bags", "day"])
def test_a_date_of_birth_in_bare_figures_is_masked_at_any_question(tmp_path, question):
    slots = "{bags: {type: number}, day: {type: date}, date_of_birth: {type: date, private: true}}"
    (tmp_path / "task.yaml").write_text(f"goals: {{trip: {{slots: {slots}}}}}")
    privacy = Privacy(load_task(tmp_path / "task.yaml"))
    said = [{"act": "request", "goal": "trip", "slot": question}]
    assert privacy.turn({"text": "twenty five twelve seventy nine"}, [], said, []) == {"text": MASK}
    assert privacy.turn({"text": "twenty five"}, [], said, []) == {"text": "twenty five"}


PAYING = """
goals:
  pay:
    slots:
      day: {type: date}
      time: {type: time, min: "11:00", max: "22:00"}
      people: {type: number, min: 1, max: 12}
      room: {values: [Room 101, Room 214]}
      tip: {type: number, max: 5000, when: "people > 8"}
      card: {type: digits, private: true}
    commit: true
"""


@pytest.fixture(scope="module")
def asked(tmp_path_factory):
    """Starts a call whose first question is about this slot."""
    path = tmp_path_factory.mktemp("paying") / "task.yaml"
    path.write_text(PAYING)
    agent = askwell.load(path, strategy=PLAIN)
    known = {"day": "2030-02-01", "time": "19:00", "people": 2, "room": "Room 101", "card": "999999"}

    def start(slot, **values):
        values = {name: value for name, value in (known | values).items() if name != slot}
        return agent.start(values=values, now="2030-01-07", id="call")

    return start


@pytest.mark.parametrize("question", ["day", "time", "people", "room"])
@pytest.mark.parametrize(
    "turn",
    [
        *({"text": text} for text in ("8869", "it starts 8869", "eight eight six nine", "88:69", "869")),
        *({"text": text} for text in ("double eight six nine", "tomorrow, 8869", "two people, 8869")),
        {"dtmf": "8869"},
        {"acts": [inform("people", 8869)]},
    ],
    ids=str,
)
def test_a_few_digits_that_no_public_slot_takes_are_masked(asked, question, turn):
    call = asked(question)
    call.turn(turn)
    assert not leaks(call.log(), "69", "six nine")


@pytest.mark.parametrize(
    ("question", "text"),
    [
        *(("time", text) for text in ("seven thirty", "7.30 pm", "1930", "nine oh five in the morning")),
        *(("people", text) for text in ("four", "twenty five", "four people at seven thirty")),
        *(("day", text) for text in ("25/12", "third of may 2030", "tomorrow at 19:30")),
        ("room", "room 214"),
    ],
)
def test_figures_that_a_public_slot_takes_are_kept(asked, question, text):
    call = asked(question)
    call.reply(text)
    assert call.log()["turns"][0]["caller"] == {"text": text}


@pytest.mark.parametrize(("question", "group"), [("tip", "4821"), ("time", "1234")])
def test_a_group_that_passed_for_a_public_value_is_masked_once_the_number_is_known(asked, question, group):
    call = asked(question, people=10, card=None)
    call.reply(group, confidence=0.8)
    assert leaks(call.log(), group)
    call.reply(acts=[inform("card", "4821123455556666")])
    call.hang_up()
    assert not leaks([call.log(), call.save()], group)


def test_a_terminals_colours_hide_no_value_from_the_mask():
    assert mentions("for \x1b[32mquillon marsh\x1b[0m", [NAME])


CLINIC = """
goals:
  ident:
    slots:
      full_name: {type: text, private: true}
      born: {type: date, private: true}
      illness: {type: text, private: true}
    commit: true
  visit:
    slots: {reason: {type: text}}
    commit: true
"""
PATIENT = {"full_name": "quillon day", "born": "1961-03-04", "illness": "Sore knee since Lisbon"}


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    path = tmp_path_factory.mktemp("clinic") / "task.yaml"
    path.write_text(CLINIC)
    return askwell.load(path, strategy=PLAIN, commit=DEFERRED)


def identified(clinic):
    call = clinic.start(values=PATIENT, now="2030-01-07")
    call.reply("yes")
    return call


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        *((text, True) for text in ("04/03/1961", "3/4/61", "4.3.1961", "19610304", "04031961", "04MAR1961")),
        *((text, True) for text in ("1961-03-04T00:00:00Z", "March 4, 1961", "4 Mar 1961", "born March 4th")),
        *((text, True) for text in ("Day, Quillon", "quillon_d@example.org", "Sorry Mrs Day", "in Lisbon")),
        *((text, False) for text in ("Have a good day", "Sore knee clinic", "4 Mar 2030", "2030-03-04")),
        *((text, False) for text in ("14/03/1961", "room 4, floor 3", "since 1961")),
    ],
)
def test_a_result_or_a_rejection_is_masked_for_a_part_or_another_spelling(clinic, text, masked):
    call = identified(clinic)
    stored = clinic.privacy.commit(call.waiting.as_json() | {"result": {"note": text}}, [])
    assert stored["result"] == {"note": MASK if masked else text}
    call.settle(Verdict("done", result={"note": text}))
    assert call.logged_reply()["agent"][0]["result"] == stored["result"]
    call = identified(clinic)
    call.settle(Verdict("rejected", slot="illness", say=f"{text}."))
    assert (call.logged_reply()["prompt"] == MASK) == masked


@pytest.mark.parametrize(
    ("reason", "masked"),
    [
        ("results for quillon day", True),
        ("ask for mr day", True),
        ("born 4/3/61", True),
        ("a day off", False),
    ],
)
def test_a_public_text_that_holds_a_private_value_is_masked_wherever_it_is_kept(clinic, reason, masked):
    call = identified(clinic)
    call.settle(Verdict("done"))
    reply = call.reply(acts=[inform("reason", reason)])
    assert reply.values["visit"]["reason"] == reason and not leaks(reply.why, reason)
    kept = [Answer.of(clinic, call, reply).masked]
    call.reply("yes")
    assert call.waiting.values == {"reason": reason}
    kept.append(clinic.privacy.commit(call.waiting.as_json(), []))
    kept += [Answer.of(clinic, call, call.settle(Verdict("done"))).masked, call.log(), call.save()]
    assert [not leaks(each, reason) for each in kept] == [masked] * 5


@pytest.mark.parametrize(("reason", "kept"), [("results for Quillon Day", MASK), ("a cough", "a cough")])
def test_a_text_that_looks_private_is_not_stored_while_the_value_is_unknown(clinic, reason, kept):
    assert clinic.privacy.commit({"values": {"reason": reason}}, [])["values"] == {"reason": kept}


@pytest.mark.parametrize(("known", "kept"), [({}, MASK), (PATIENT, "results for ida")])
def test_a_reply_is_stored_without_free_text_until_the_name_is_known(clinic, known, kept):
    call = clinic.start(values={"reason": "results for ida"} | known)
    stored = json.loads(Answer.of(clinic, call, call.opening).masked)
    assert stored["values"]["visit"]["reason"] == kept


def test_an_impossible_date_among_the_secrets_does_no_harm(clinic):
    assert not clinic.privacy.gives("the 4th of March", ["1961-13-04"])


@pytest.mark.parametrize("text", ["help", "", "Smith"])
def test_a_private_column_gives_no_examples(tmp_path, text):
    (tmp_path / "beds.csv").write_text("surname,bed\nQuillon,B1\nMarsh,B2\n")
    (tmp_path / "task.yaml").write_text(
        "goals: {visit: {table: beds.csv, slots: {surname: {private: true}}}}"
    )
    call = askwell.load(tmp_path / "task.yaml", strategy=PLAIN).start()
    said = " ".join(call.reply(text).text for _ in range(3))
    assert "surname" in said and "Quillon" not in said and "Marsh" not in said
