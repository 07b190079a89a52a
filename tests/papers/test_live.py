"""The thesis's strategies with a person on the line."""

import dataclasses

import numpy as np
import pytest

from askwell.engine.chart import Layout
from askwell.papers.thesis import live, systems
from askwell.runtime.agent import Agent
from askwell.slotfilling.strategy import Strategy

SINGLE = {
    "outbound": {
        "origin": "Amsterdam",
        "destination": "Dublin",
        "date": "2099-01-05",
        "time": "07:00",
        "airline": "any",
        "ticket": "single",
    },
    **{goal: {"wanted": False} for goal in ("hotel", "car", "summary")},
}
WHOLE_TRIP = {
    "outbound": SINGLE["outbound"] | {"ticket": "return"},
    "inbound": {"date": "2099-01-09", "time": "09:00"},
    "hotel": {"wanted": True, "location": "centre", "price": "cheap", "brand": "any"},
    "car": {
        "wanted": True,
        "size": "compact",
        "location": "airport",
        "date": "2099-01-05",
        "time": "10:00",
        "days": 3,
    },
    "summary": {"wanted": True, "book": True},
}


@pytest.fixture(scope="module")
def deterministic():
    return live.agent("deterministic")


def inform(slot, value, **more):
    return {"act": "inform", "slot": slot, "value": value, **more}


def answer(question, card):
    if question["act"] == "confirm":
        return [{"act": "affirm"}]
    if question["act"] == "offer":
        return [{"act": "choose", "value": len(question["rows"])}]
    wishes = card[question["goal"]]
    slot = question.get("slot") or next(name for name in wishes if name != "wanted")
    return [inform(slot, wishes[slot])]


def talk(agent, card, until=None):
    """The call and its acts, saving and resuming it at every turn."""
    call = agent.start()
    acts = list(call.opening.acts)
    while not call.last.outcome and acts[-1]["act"] != until and len(acts) < 200:
        call = agent.resume(call.save())
        acts += call.reply(acts=answer(acts[-1], card)).acts
    return call, acts


@pytest.mark.parametrize("name", ["deterministic", "semi-learnt"])
@pytest.mark.parametrize("card", [SINGLE, WHOLE_TRIP])
def test_a_caller_gets_what_their_card_says(name, card):
    call, acts = talk(live.agent(name), card)
    done = {act["goal"]: act for act in acts if act["act"] == "done"}
    assert call.last.outcome == "done"
    assert list(done) == [goal for goal, wishes in card.items() if wishes.get("wanted", True)]
    assert all(card[goal].items() <= act["values"].items() for goal, act in done.items())
    offered = [act["rows"][-1] for act in acts if act["act"] == "offer"]
    assert [act["row"] for act in done.values() if act["row"]] == offered


@pytest.mark.parametrize(
    ("confidence", "expected"), [(0.2, ["sorry", "request"]), (0.5, ["confirm"]), (0.9, ["echo", "request"])]
)
def test_the_deterministic_strategy_goes_by_the_level_of_confidence(deterministic, confidence, expected):
    reply = deterministic.start().reply(acts=[inform("origin", "Dublin", confidence=confidence)])
    assert [act["act"] for act in reply.acts] == expected


def test_a_change_during_an_offer_withdraws_it(deterministic):
    call, _ = talk(deterministic, SINGLE, until="offer")
    assert call.reply(acts=[inform("origin", "London")]).acts[-1]["act"] == "confirm"
    assert {row["origin"] for row in call.reply("yes").acts[-1]["rows"]} == {"London"}


def test_a_row_that_was_not_offered_cannot_be_chosen(deterministic):
    call, _ = talk(deterministic, SINGLE, until="offer")
    reply = call.reply(acts=[{"act": "choose", "value": 7}])
    assert reply.acts[-1]["act"] == "offer" and "choice" not in reply.values["outbound"]


def test_a_return_trip_with_no_flight_out_is_not_offered(deterministic):
    card = WHOLE_TRIP | {"outbound": WHOLE_TRIP["outbound"] | {"destination": "Amsterdam"}}
    _, acts = talk(deterministic, card, until="offer")
    assert {act["goal"] for act in acts if act["act"] in ("nomatch", "offer")} == {"outbound"}


def test_a_goodbye_ends_the_call(deterministic):
    assert deterministic.start().reply("goodbye").outcome == "hangup"


def test_a_strategy_that_loops_without_a_word_is_stopped():
    strategy = Strategy.from_bytes(live.strategy("fully-learnt").to_bytes())
    layout = Layout(strategy.model)
    options = [layout.options(node) for node in strategy.states["node"]]
    trusted = [
        1 << each.index("dbq+sta") if "dbq+sta" in each else usual
        for each, usual in zip(options, strategy.trusted, strict=True)
    ]
    looping = dataclasses.replace(strategy, trusted=np.array(trusted))
    assert Agent(systems.task("travel"), strategy.noise, looping).start().opening.outcome == "handoff"


@pytest.mark.parametrize("name", live.STUDIED)
def test_whatever_a_caller_says_the_reply_asks_something_or_ends_the_call(name):
    agent, random = live.agent(name), np.random.default_rng(0)
    values = [
        inform(slot, value, goal=goal)
        for goal, wishes in WHOLE_TRIP.items()
        for slot, value in wishes.items()
    ]
    others = [{"act": act} for act in ("affirm", "deny", "more", "repeat", "restart")]
    others += [
        {"act": "choose", "value": 2},
        {"act": "deny", "slot": "date"},
        inform("choice", 3),
        inform("wanted", False),
    ]
    for _ in range(20):
        call = agent.start()
        for _ in range(150):
            acts = [
                random.choice(random.choice(np.array([values, others], object)))
                for _ in range(random.integers(3))
            ]
            reply = call.reply(acts=acts if random.random() < 0.3 else answer(call.last.acts[-1], WHOLE_TRIP))
            if reply.outcome:
                break
            assert reply.acts[-1]["act"] in ("request", "confirm", "offer") and reply.text
