"""Whatever a caller says, in whatever order."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from runtime.calling import PHONE, WISHES, Caller

PHRASES = (
    "yes|yes|yes|no|the first one|the second|something else|which platform|Porto|from Porto|to Ghent|Gatwick|"
    "Heron|I don't mind|not Swift|tomorrow|half past seven|6 pm|four people|twenty|no dogs|a sandwich|"
    "the time is wrong|01970|23405|my number is 0197023405|my name is Ada|repeat that|help|start again|"
    "cancel|balloons|green|a large cake|lemon||{day}|<b>"
)
WORDS = st.lists(st.sampled_from(PHRASES.split("|")), min_size=1, max_size=2).map(" ".join) | st.text(
    max_size=20
)
TURNS = st.tuples(WORDS, st.none() | st.floats(0, 1), st.sampled_from([False] * 5 + [True]))
ANSWERS = [None, {"reject": {"slot": "time"}}, {"error": "down"}]


@settings(max_examples=60)
@given(
    st.sampled_from(["learnt", "tuned", "handcrafted"]),
    st.sampled_from(["outing", "shop"]),
    st.sets(st.sampled_from(["trip", "booking"])),
    st.sampled_from(ANSWERS),
    st.lists(TURNS, min_size=5, max_size=40),
)
def test_every_turn_is_answered_consent_comes_first_and_nothing_leaks(strategy, task, known, answer, turns):
    commits, confirmed = [], set()
    values = {goal: WISHES[goal] for goal in sorted(known) if task == "outing"}
    caller = Caller(strategy, task, lambda commit: commits.append(commit) or answer, values=values)
    for words, confidence, interrupted in turns:
        if not interrupted:
            confirmed |= {(act["slot"], act["value"]) for act in caller.said("confirm")}
        reply = caller.say(words, confidence, interrupted=interrupted)
        assert reply.text.endswith((".", "?"))
        assert "None" not in reply.text
        assert all(confirmed >= commit["values"].items() for commit in commits)
        assert answer is None or all(act["goal"] == "trip" for act in caller.said("done"))
        caller.call = caller.agent.resume(caller.call.save())
        if reply.outcome:
            break
    caller.call.hang_up()
    assert task == "shop" or PHONE not in caller.call.save() + json.dumps(caller.call.log())
