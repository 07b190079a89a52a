"""Everyday answers that resemble a change of mind, and are none."""

import pytest
from runtime.calling import NOW, WISHES, Caller

import askwell

FLIGHT = {"origin": "Amsterdam", "destination": "Dublin", "date": "2027-04-01", "cabin": "economy"}


def start(task, commits=None, **values):
    agent = askwell.load(task, strategy="handcrafted", commit=commits is not None and commits.append)
    return agent.start(now=NOW, values=values)


@pytest.mark.parametrize("words", ["yes, anything else?", "can we have another chair", "no more thanks"])
def test_the_chosen_row_is_not_given_up_for_a_stray_more(words):
    caller = Caller.at_read_back("handcrafted")
    caller.say(words)
    assert not caller.asks("offer")


@pytest.mark.parametrize(
    "words", ["yes 3 people that's right", "yes 3 people, perfect", "yes and many thanks"]
)
def test_a_plain_yes_commits_whatever_it_repeats(words):
    caller = Caller.at_read_back("handcrafted")
    caller.say(words)
    assert [commit["values"] for commit in caller.commits] == [WISHES["booking"]]


@pytest.mark.parametrize(
    ("words", "made"),
    [
        ("yes and I'll sort the hotel myself", 1),
        ("yes, I'll find a hotel later", 1),
        ("yes, a friend has a car", 1),
        ("yes, and a hotel", 0),
    ],
)
def test_a_remark_about_a_declined_goal_does_not_reopen_it(words, made):
    commits = []
    call = start("travel", commits, outbound=FLIGHT | dict.fromkeys(("time", "airline", "airport"), "any"))
    call.reply(acts=[{"act": "choose", "value": 1}])
    for _ in range(3):
        call.reply("no")
    assert call.last.acts[-1] == {"act": "propose", "goal": "summary"}
    call.reply(words)
    assert len(commits) == made


def test_a_destination_before_a_date_is_kept():
    assert (
        start("travel").reply("a return flight to Paris tomorrow").values["outbound"]["destination"]
        == "Paris"
    )


def test_a_goal_that_was_just_asked_for_can_be_cancelled_by_name():
    caller = Caller("handcrafted", "shop")
    caller.say("a cake")
    assert "dropped that" in caller.say("cancel the cake").text


@pytest.mark.parametrize(
    ("words", "question"), [("my train gets in at 6pm", "confirm"), ("my train is at 6pm", "request")]
)
def test_an_arrival_may_be_the_time_of_a_pickup(tmp_path, words, question):
    slots = "{pickup: {type: text, cues: [from]}, destination: {type: text, cues: [to]}, time: {type: time}}"
    (tmp_path / "taxi.yaml").write_text(f"goals: {{taxi: {{slots: {slots}}}}}")
    call = start(tmp_path / "taxi.yaml", pickup="the station", destination="Mill Road")
    assert call.reply(words).acts[-1]["act"] == question
