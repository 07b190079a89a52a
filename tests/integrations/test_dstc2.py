import gzip
import json
import math

import pytest

from askwell.analysis.logs import read_calls
from askwell.errors import AskwellError
from askwell.integrations.dstc2 import import_dstc2
from askwell.task.loading import load_task

ONTOLOGY = {
    "informable": {"food": ["welsh", "fusion"], "area": ["east", "west"], "name": ["the owl"]},
    "requestable": ["phone", "food", "area", "name"],
}


def acts(*parts):
    return [{"act": kind, "slots": [list(pair)] if pair else []} for kind, *pair in parts]


def call(labelled=True):
    exchanges = [
        (acts(["welcomemsg"]), "welsh food", acts(["inform", "food", "welsh"])),
        (
            acts(["canthelp", "food", "welsh"]),
            "how about fusion",
            acts(["reqalts"], ["inform", "food", "fusion"]),
        ),
        (acts(["request", "slot", "area"]), "i don't care", acts(["inform", "this", "dontcare"])),
        (acts(["expl-conf", "area", "dontcare"]), "yes", acts(["affirm"])),
        (
            acts(["offer", "name", "the owl"], ["inform", "food", "fusion"]),
            "phone",
            acts(["request", "slot", "phone"]),
        ),
        (acts(["offer", "name", "the owl"], ["inform", "phone", "0123"]), "bye", acts(["thankyou"], ["bye"])),
    ]
    goals = [{"food": "welsh"}, {"food": "fusion"}, *[{"food": "fusion", "area": "dontcare"}] * 4]
    turns = [
        {
            "output": {"dialog-acts": system},
            "input": {
                "live": {
                    "asr-hyps": [
                        {"asr-hyp": words, "score": math.log(0.8)},
                        {"asr-hyp": "uh", "score": -1e10},
                    ],
                    "slu-hyps": [{"slu-hyp": parse, "score": 1.0}],
                }
            },
        }
        for system, words, parse in exchanges
    ]
    labels = [
        {"semantics": {"json": e[2]}, "goal-labels": goal} for e, goal in zip(exchanges, goals, strict=True)
    ]
    record = {"log": {"session-id": "one", "caller-id": "a", "turns": turns}}
    return record | ({"label": {"turns": labels}} if labelled else {})


@pytest.fixture
def run(tmp_path):
    def run(*records, acts=False, name="calls.jsonl", ontology=ONTOLOGY):
        text = "".join(json.dumps(record) + "\n" for record in records).encode()
        (tmp_path / name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)
        (tmp_path / "ontology.json").write_text(json.dumps(ontology))
        import_dstc2(tmp_path / name, tmp_path / "ontology.json", tmp_path / "out", acts)
        return [json.loads(line) for line in (tmp_path / "out/calls.jsonl").read_text().splitlines()]

    return run


def test_the_systems_acts_end_in_one_question(run):
    turns = run(call())[0]["turns"]
    assert [[act["act"] for act in turn["agent"]] for turn in turns] == [
        ["greet", "request"],
        ["nomatch", "request"],
        ["request"],
        ["confirm"],
        ["tell", "offer"],
        ["tell", "offer"],
    ]
    assert turns[3]["agent"][0]["value"] == "any"


def test_a_bare_dont_care_is_about_the_slot_asked(run):
    turn = run(call())[0]["turns"][2]
    assert turn["said"] == [{"act": "inform", "slot": "area", "value": "any"}]
    assert turn["truth"] == {"restaurant": {"food": "fusion", "area": "any"}}


def test_labels_change_nothing_else(run):
    (labelled,), (bare,) = run(call()), run(call(labelled=False), name="calls.jsonl.gz")
    for turn in labelled["turns"]:
        del turn["said"], turn["truth"]
    assert labelled == bare


def test_scores_become_probabilities_and_a_sure_parse_stays_informative(run):
    words, parse = (run(call(), acts=acts)[0]["turns"][0]["caller"]["nbest"][0] for acts in (False, True))
    assert words == {"text": "welsh food", "confidence": pytest.approx(0.8)}
    assert 0.99 < parse["confidence"] < 1


def test_the_table_holds_what_the_system_said_of_each_row(run, tmp_path):
    run(call())
    rows = load_task(tmp_path / "out/task.yaml").goals[0].table.rows
    assert list(rows) == [{"food": "fusion", "area": None, "name": "the owl", "phone": "0123"}]


@pytest.mark.parametrize("parses", [False, True])
def test_imported_calls_replay(run, cli, tmp_path, parses):
    run(call(labelled=False), acts=parses)
    replayed = json.loads(
        cli("replay", tmp_path / "out/task.yaml", tmp_path / "out/calls.jsonl", "--json").stdout
    )
    assert replayed == {"id": "one", "turns": [turn["truth"] for turn in run(call())[0]["turns"]]}


@pytest.mark.parametrize("broken", [{}, [1], {"log": {"turns": [{}]}}, call() | {"label": {"turns": []}}])
def test_a_broken_call_is_named_by_its_line_and_nothing_is_written(run, tmp_path, broken):
    with pytest.raises(AskwellError, match=r"calls.jsonl:2: this is not a DSTC2 call"):
        run(call(), broken)
    assert not (tmp_path / "out").exists()


def test_a_file_that_is_no_ontology_is_refused(run):
    with pytest.raises(AskwellError, match="not a DSTC2 ontology"):
        run(call(), ontology=["food"])


def test_a_slip_in_the_ontologys_json_is_named_by_its_line(tmp_path):
    (tmp_path / "ontology.json").write_text('{"informable":\n{"food": ["thai",]}}')
    with pytest.raises(AskwellError, match=r"ontology.json:2: this is not valid JSON"):
        import_dstc2(tmp_path / "calls.jsonl", tmp_path / "ontology.json", tmp_path / "out")


def test_scores_in_quotes_are_read_as_numbers(run):
    quoted = json.loads(json.dumps(call()), parse_float=str)
    assert run(quoted) == run(call())


def test_the_calls_are_never_written_over(run, tmp_path):
    run(call())
    with pytest.raises(AskwellError, match="would replace"):
        import_dstc2(tmp_path / "calls.jsonl", tmp_path / "ontology.json", tmp_path)


def test_a_task_that_was_edited_is_not_imported_over(run, tmp_path):
    run(call())
    (tmp_path / "out/task.yaml").write_text("name: mine")
    with pytest.raises(AskwellError, match="--force"):
        run(call())
    assert (tmp_path / "out/task.yaml").read_text() == "name: mine"


def test_the_whole_corpus_imports(corpora, tmp_path):
    import_dstc2(corpora / "dstc2/train.jsonl.gz", corpora / "dstc2/ontology.json", tmp_path, acts=True)
    calls = list(read_calls(load_task(tmp_path / "task.yaml"), tmp_path / "calls.jsonl"))
    assert (len(calls), sum(len(each.turns) for each in calls)) == (1612, 11677)
