import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askwell.analysis.calibration.fitting import calibrate
from askwell.analysis.logs import read_calls
from askwell.analysis.measures.report import measure
from askwell.analysis.replay import replay
from askwell.errors import AskwellError
from askwell.slotfilling.noise import load_noise
from askwell.task.loading import load_task

TASK = load_task("restaurant")
TURN = {"agent": [{"act": "request", "goal": "restaurant"}], "caller": {"text": "thai café"}}
CALLS = [{"version": 1, "id": name, "turns": [TURN]} for name in "ab"]
LINES = [json.dumps(call, ensure_ascii=False) for call in CALLS]
CLEAN = "\n".join(LINES) + "\n"


def read(folder, content, name="calls.jsonl"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_calls(TASK, folder / name))


def test_a_date_in_another_form_is_reported_once_with_its_line(tmp_path, caplog):
    def call(day):
        act = {"act": "inform", "goal": "booking", "slot": "day", "value": day}
        return json.dumps({"turns": [{"caller": {"acts": [act]}}]})

    days = ["2001-01-31", "tomorrow", "any", "07/01/2030", "08/01/2030"]
    assert len(read(tmp_path, "\n".join(map(call, days)))) == len(days)
    [warning] = caplog.messages
    assert "calls.jsonl:4: day takes a date such as 2030-01-31, and '07/01/2030' is not." in warning


def test_an_agents_act_that_cannot_be_used_is_reported_once(tmp_path, caplog):
    acts = [{"act": "greet"}, {"act": "confrim"}, {"act": "confirm", "slot": "food"}, *TURN["agent"]]
    [call] = read(tmp_path, json.dumps({"turns": [TURN | {"agent": acts}] * 2}))
    assert [turn.agent for turn in call.turns] == [TURN["agent"]] * 2
    unknown, lacking = caplog.messages
    assert "calls.jsonl:1: the agent's act 'confrim' is not one of askwell's." in unknown
    assert "the agent's act 'confirm' has no usable value." in lacking


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n \n" + CLEAN.replace("\n", " \n\n"),
        CLEAN.strip(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "".join(f"\ufeff{line}\n" for line in LINES),
        json.dumps(CALLS),
        json.dumps(CALLS, indent=2),
        "\n".join(json.dumps(call, indent=2) for call in CALLS),
    ],
    ids=lambda _: "",
)
def test_a_log_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == read(tmp_path, CLEAN)


def test_a_gzipped_log_reads_the_same_unless_it_is_cut_short(tmp_path):
    packed = gzip.compress(CLEAN.encode())
    assert read(tmp_path, packed, "calls.jsonl.gz") == read(tmp_path, CLEAN)
    with pytest.raises(AskwellError, match="not a whole gzip file"):
        read(tmp_path, packed[:-12], "calls.jsonl.gz")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINES[0][:-9], "not JSON"),
        ("[" * 100_000 + "{" + '"a":{' * 100_000, "not JSON"),
        (LINES[0].replace("restaurant", "taxi"), "about taxi, a goal that the task lacks"),
        ("7", "no list of turns"),
        ('{"version": 2, "turns": []}', "format 2"),
        ('{"today": "soon", "turns": []}', "not a date"),
        ('{"turns": [{"agent": []}]}', "turn 1, the caller's turn is missing"),
        ('{"turns": [{"caller": {"text": "x", "confidence": 80}}]}', "from 0 to 1"),
        ('{"turns": [{"caller": {"audio": "a.wav"}}]}', "a recording"),
        (
            '{"turns": [{"caller": {"acts": [{"act": "inform", "slot": "fod", "value": 1}]}}]}',
            "no slot called fod",
        ),
        ('{"turns": [{"caller": {"acts": []}, "truth": {"food": "thai"}}]}', "by goal and slot"),
    ],
    ids=lambda part: part[:20],
)
def test_a_broken_line_is_reported_by_its_number(tmp_path, line, cause):
    with pytest.raises(AskwellError, match=f"calls.jsonl:3: .*{cause}"):
        read(tmp_path, f"{LINES[0]}\n\n{line}\n{LINES[1]}\n")


def test_another_encoding_and_an_empty_file_are_named(tmp_path):
    with pytest.raises(AskwellError, match=r":1: .*UTF-8"):
        read(tmp_path, CLEAN.encode("cp1252"))
    with pytest.raises(AskwellError, match="holds no calls"):
        read(tmp_path, "\n")


def test_acts_that_are_not_askwells_are_left_out(tmp_path):
    agent = [
        {"act": "play_jingle"},
        {"act": "confirm", "slot": "colour", "value": "red"},
        {"act": "echo", "slot": "food"},
        {"act": "Request", "slot": "PEOPLE ", "barge_in": True},
    ]
    (call,) = read(tmp_path, json.dumps({"turns": [TURN | {"agent": agent}]}))
    assert call.turns[0].agent == [{"act": "request", "goal": "booking", "slot": "people"}]


NAMES = st.sampled_from(["restaurant", "booking", "food", "day", "people", "phone", "thai", "any", "***", ""])
ANYTHING = st.recursive(
    NAMES | st.none() | st.booleans() | st.integers(-1, 4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=4,
)
AGENT_ACTS = st.fixed_dictionaries(
    {
        "act": st.sampled_from(
            [
                "request",
                "confirm",
                "select",
                "which",
                "relax",
                "propose",
                "menu",
                "offer",
                "echo",
                "nomatch",
                "done",
                "sorry",
            ]
        )
    },
    optional={"goal": st.sampled_from(["restaurant", "booking"]), "slot": NAMES | ANYTHING}
    | dict.fromkeys(["value", "values", "slots", "rows", "goals"], ANYTHING),
)
WORDS = st.sampled_from(["yes", "no", "thai", "the first", "four", "0123", "what's the phone", "bye", "***"])


@settings(max_examples=60)
@given(st.lists(st.tuples(st.lists(AGENT_ACTS, max_size=3), WORDS), max_size=4))
def test_no_agent_acts_crash_what_reads_logs(tmp_path_factory, exchanges):
    turns = [{"agent": agent, "caller": {"text": words}} for agent, words in exchanges]
    calls, noise = read(tmp_path_factory.getbasetemp(), json.dumps({"turns": turns})), load_noise("telephone")
    assert len(next(replay(TASK, noise, calls))["turns"]) == len(turns)
    assert measure(TASK, noise, calls)["turns"] == calibrate(TASK, noise, calls).turns == len(turns)
