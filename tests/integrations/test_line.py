"""Each behaviour of a live line, in both frameworks."""

import asyncio
import functools
import socket

import pytest
from phones import phone_of, until

import askwell
from askwell.integrations.line import Line, Waits
from askwell.runtime.commits import DEFERRED

TASK = """
goals:
  booking:
    slots:
      seating: {values: [inside, terrace], ask: "Would you like to sit inside or on the terrace?"}
      code: {type: digits, length: 6}
    commit: true
"""


def in_a_loop(test):
    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(test(**fixtures))

    return run


@pytest.fixture(params=["Pipecat", "LiveKit"])
def phone(request, monkeypatch):
    kind, reached = phone_of(request.param), []

    def refuse(*address):
        reached.append(address)
        raise OSError("these tests are offline")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield kind
    assert reached == []


@pytest.fixture
def commits():
    return []


@pytest.fixture
def agent(tmp_path, commits):
    (tmp_path / "task.yaml").write_text(TASK)
    return askwell.load(tmp_path / "task.yaml", strategy="handcrafted", commit=commits.append)


def turns(call):
    return [turn["caller"] for turn in call.log()["turns"]]


def asked(call):
    return call.last.acts[-1]


async def reach_read_back(line):
    """Leaves the last read-back before the commit playing."""
    await line.answer_slowly_heard("on the terrace", 0.97)
    assert asked(line.call)["act"] == "confirm"


def almost_booked(agent):
    return agent.start(values={"booking": {"code": "019700"}})


@in_a_loop
async def test_a_whole_booking(phone, commits):
    answers = {
        None: "italian food",
        "food": "italian",
        "area": "I don't mind",
        "pricerange": "I don't mind",
        "day": "tomorrow",
        "time": "half past seven in the evening",
        "people": "two people",
        "seating": "on the terrace",
        "phone": "oh one nine seven oh double five one two three",
    }
    call = askwell.load("restaurant", strategy="handcrafted", commit=commits.append).start()
    async with phone(call, waits=Waits(digits=0.05)) as line:
        while not call.last.outcome and len(line.prompts) < 30:
            question = asked(call)
            text = "the first one" if len(question.get("rows", ())) > 1 else "yes please"
            await line.answer(answers[question.get("slot")] if question["act"] == "request" else text, 0.9)
        await until(lambda: line.closed)
    assert call.last.outcome == "done"
    assert line.prompts[0] == call.opening.text
    [commit] = commits
    assert {"time": "19:30", "people": 2, "phone": "0197055123"}.items() <= commit["values"].items()


@pytest.mark.parametrize(("given", "kept"), [(0.4, 0.4), (0.0, None), (1.0, None), (87, None)])
@in_a_loop
async def test_confidence_counts_only_where_it_means_something(phone, agent, given, kept):
    async with phone(agent.start()) as line:
        await line.answer("terrace", given)
    assert turns(line.call)[0].get("confidence") == kept


@in_a_loop
async def test_long_silence_is_a_turn_and_ends_in_a_hand_over(phone, agent):
    ends = []

    async def on_end(reply):
        ends.append((reply.outcome, line.playing))

    async with phone(agent.start(), waits=Waits(silence=0.3), on_end=on_end) as line:
        await until(lambda: ends)
        await asyncio.sleep(0.4)
        assert not line.closed  # the host transfers the call
    assert ends == [("handoff", False)]
    assert all(turn == {"acts": []} for turn in turns(line.call))


@pytest.mark.parametrize("transcript", ["", "Thank you."])
@in_a_loop
async def test_sound_without_words_is_an_empty_turn(phone, agent, transcript):
    async with phone(agent.start(), waits=Waits(silence=60, transcript=0.1)) as line:
        await line.answer(transcript)
    assert turns(line.call) == [{"acts": []}]


@in_a_loop
async def test_backchannels_and_echoes_neither_interrupt_nor_consent(phone, agent, commits):
    async with phone(almost_booked(agent)) as line:
        await reach_read_back(line)
        await line.speak("Right, uh-huh.")
        await line.speak(line.prompts[-1])
        await line.speak(" ".join(line.prompts[-1].split()[1:6]))
        await asyncio.sleep(0.1)
        assert line.playing
        await line.quiet()
        assert (len(turns(line.call)), commits) == (1, [])
        await line.answer("Right.")
    assert len(commits) == 1


@in_a_loop
async def test_a_backchannel_transcribed_after_the_prompt_is_no_consent(phone, agent, commits):
    async with phone(almost_booked(agent)) as line:
        await reach_read_back(line)
        await line.start_speaking()
        await line.quiet()
        await line.finish_speaking("okay")
        await asyncio.sleep(0.3)
    assert (len(turns(line.call)), commits) == (1, [])


@in_a_loop
async def test_yes_to_a_read_back_that_was_cut_off_commits_nothing(phone, agent, commits):
    async with phone(almost_booked(agent)) as line:
        await reach_read_back(line)
        await line.answer("yes")
        assert line.call.log()["turns"][-1]["interrupted"]
        assert (asked(line.call)["act"], commits) == ("confirm", [])
        await line.answer("yes")
    assert len(commits) == 1


@in_a_loop
async def test_a_correction_interrupts(phone, agent):
    async with phone(almost_booked(agent)) as line:
        await reach_read_back(line)
        await line.answer("no, inside")
    assert line.call.log()["turns"][-1]["interrupted"]
    assert line.call.last.values["booking"]["seating"] == "inside"


@in_a_loop
async def test_a_pause_within_digits_does_not_end_the_turn(phone, agent):
    call = agent.start(values={"booking": {"seating": "inside"}})
    assert call.last.expects_digits
    async with phone(call) as line:
        await line.speak("oh one nine")
        await asyncio.sleep(0.3)
        await line.answer("seven double oh")
    assert len(turns(call)) == 1
    assert call.last.values["booking"]["code"] == "019700"


@pytest.mark.parametrize("keys", ["019700#", "55*019700"])
@in_a_loop
async def test_keys(phone, agent, keys):
    call = agent.start(values={"booking": {"seating": "inside"}})
    async with phone(call, waits=Waits(keys=0.6)) as line:
        await line.press(keys)
        await until(lambda: len(line.prompts) == 2)
    assert turns(call) == [{"dtmf": "019700"}]


@in_a_loop
async def test_a_parser_that_fails_leaves_no_dead_air(phone):
    def parser(text, context):
        raise RuntimeError("out of order")

    async with phone(askwell.load("restaurant", strategy="handcrafted", parser=parser).start()) as line:
        await line.answer("italian food")
    assert turns(line.call) == [{"acts": []}]


async def nothing(reply):
    pass


@pytest.mark.parametrize("kind", ["words", "keys"])
@in_a_loop
async def test_a_yes_that_was_held_while_the_read_back_came_is_no_consent(agent, commits, kind):
    line = Line(agent.start(values={"seating": "inside"}), nothing, nothing, Waits(digits=0.2))
    line.reports_playback = True
    await line.hear("019700", 0.9, whole=True)
    line.caller_started()
    await (line.hear("yes", 0.9) if kind == "words" else line.press("1"))
    line.prompt_started()
    line.prompt_finished()
    line.caller_stopped()
    await until(lambda: len(turns(line.call)) == 2)
    line.close()
    assert (commits, asked(line.call)["act"]) == ([], "confirm")


@in_a_loop
async def test_keys_during_the_last_words_do_not_delay_the_end(agent):
    ended = asyncio.Queue()
    line = Line(agent.start(), nothing, ended.put, Waits(voice=600))
    line.reports_playback = True
    await line.hear("a person please", 0.9)
    line.prompt_started()
    for key in "1#":
        await line.press(key)
    line.prompt_finished()
    assert (await asyncio.wait_for(ended.get(), 20)).outcome == "handoff"


def test_a_line_refuses_an_agent_whose_commits_it_would_leave_unmade():
    call = askwell.load("restaurant", strategy="handcrafted", commit=DEFERRED).start()
    with pytest.raises(askwell.AskwellError, match="plain function"):
        Line(call, nothing, nothing, Waits())
