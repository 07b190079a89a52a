import json
import os
import re

import pytest
from talking import write_task

from askwell.errors import AskwellError
from askwell.slotfilling import shelf
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.simulation import evaluate
from askwell.slotfilling.strategy import read_strategy
from askwell.slotfilling.training import train

TASK = """
goals:
  shirt:
    table: shirts.csv
    slots: {colour: {ask: Which colour}, size: {any: true}}
    commit: true
"""
ROWS = "colour,size\nred,small\nred,large\nblue,small\ngrey,large\n"
NOISE = load_noise("harsh")


@pytest.fixture(scope="module")
def learnt(tmp_path_factory):
    task = write_task(tmp_path_factory.mktemp("task"), TASK, shirts=ROWS)
    strategy = train(task, NOISE, dialogues=60_000).strategy
    assert len(strategy.states)
    return task, strategy


@pytest.fixture
def path(tmp_path, learnt):
    learnt[1].save(tmp_path / "strategy.json")
    return tmp_path / "strategy.json"


def test_a_saved_strategy_plays_the_same_calls(learnt, path):
    task, strategy = learnt
    scores = [
        evaluate(task, each, NOISE, 500).scores.tolist() for each in (strategy, read_strategy(path, task))
    ]
    assert scores[0] == scores[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_lay_the_file_out_again(learnt, path, encoding):
    path.write_text(
        json.dumps(json.loads(path.read_text()), indent=2, sort_keys=True), encoding, newline="\r\n"
    )
    assert json.loads(read_strategy(path, learnt[0]).to_bytes()) == json.loads(learnt[1].to_bytes())


def with_state(document, place, change):
    document["states"][0][place] = change(document["states"][0][place])
    return json.dumps(document)


DAMAGE = {
    "empty": lambda document: "",
    "cut short": lambda document: json.dumps(document)[:-40],
    "a list": lambda document: "[]",
    "nested": lambda document: "[" * 100_000,
    "a task file": lambda document: TASK,
    "no thresholds": lambda document: json.dumps(document | {"thresholds": []}),
    "unknown model": lambda document: json.dumps(document | {"model": "other"}),
    "another state's key": lambda document: with_state(document, 0, lambda key: key + 1),
    "no such node": lambda document: with_state(document, 1, lambda node: 10**9),
    "vast advice": lambda document: with_state(document, 3, lambda advice: 10**30),
    "another move": lambda document: with_state(document, 4, lambda move: move ^ 1),
    "stray costs": lambda document: with_state(document, 5, lambda costs: [1.0]),
    "a row of weights less": lambda document: json.dumps(document | {"weights": document["weights"][1:]}),
    "a short row of weights": lambda document: json.dumps(document | {"weights": [[0.5]]}),
    "other weights": lambda document: json.dumps(document | {"weights": document["weights"][::-1]}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_named_with_its_fix(learnt, path, damage):
    path.write_text(DAMAGE[damage](json.loads(path.read_text())))
    with pytest.raises(AskwellError, match=r"(?s)strategy\.json:\d+: .*askwell train"):
        read_strategy(path, learnt[0])


def test_a_later_version_asks_for_an_upgrade(learnt, path):
    path.write_text('{"version": 2}')
    with pytest.raises(AskwellError, match=r"(?s)version 2.*Upgrade"):
        read_strategy(path, learnt[0])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (TASK.replace("Which colour", "Pick a colour") + "name: Shop", ROWS),
        (TASK.replace("commit: true", "commit: {webhook: 'http://127.0.0.1/order'}"), ROWS),
        (TASK, ROWS + "pink,medium\nred,medium\n"),
    ],
    ids=["wording", "webhook", "rows"],
)
def test_small_changes_need_no_new_strategy(tmp_path, learnt, path, text, rows):
    task = write_task(tmp_path, text, shirts=rows)
    assert evaluate(task, read_strategy(path, task), NOISE, 500).figures["success"] > 0.7
    assert shelf.shelf_path(task, NOISE) == shelf.shelf_path(learnt[0], NOISE)


@pytest.mark.parametrize(
    ("text", "rows", "named"),
    [
        (TASK.replace("shirt:", "coat:"), ROWS, "the goals"),
        (TASK.replace(", size: {any: true}", ""), ROWS, "the slots of shirt"),
        (TASK.replace("any: true", "any: false"), ROWS, "slot shirt.size"),
        (TASK.replace("commit: true", ""), ROWS, "the kind of goal that shirt is"),
        (TASK + "rules: [{never: echo}]", ROWS, "the rules"),
        (TASK + "costs: {wrong: 5}", ROWS, "the costs"),
        (TASK + "order: menu", ROWS, "the order of goals"),
        (TASK, ROWS + "red,small\n" * 200, "the number of rows for shirt"),
    ],
    ids=range(8),
)
def test_a_change_that_matters_is_named(tmp_path, path, text, rows, named):
    with pytest.raises(AskwellError, match=re.escape(f"{named} changed")):
        read_strategy(path, write_task(tmp_path, text, shirts=rows))


def test_an_interrupted_save_leaves_the_earlier_file_whole(learnt, path, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        learnt[1].thresholds_only("tuned").save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_the_shelf_is_used_while_it_is_sound_and_refilled_when_it_is_not(learnt, tmp_path, monkeypatch):
    task, strategy = learnt
    monkeypatch.setattr(shelf, "cache_folder", lambda: tmp_path)
    strategy.save(path := shelf.shelf_path(task, NOISE))
    assert shelf.find_strategy(task, NOISE).to_bytes() == strategy.to_bytes()
    assert shelf.find_strategy(task, NOISE, "tuned").thresholds == strategy.thresholds
    path.write_text("{")
    monkeypatch.setattr(shelf, "train", lambda *arguments, progress: train(*arguments, 100))
    assert shelf.find_strategy(task, NOISE).to_bytes() == path.read_bytes()


def test_a_shelf_that_cannot_be_written_does_not_stop_the_agent(learnt, path, monkeypatch):
    monkeypatch.setattr(shelf, "cache_folder", lambda: path)
    monkeypatch.setattr(shelf, "train", lambda *arguments, progress: train(*arguments, 100))
    assert shelf.find_strategy(learnt[0], NOISE).name == "learnt"


def test_a_misspelt_name_gets_the_right_one(learnt):
    with pytest.raises(AskwellError, match="handcrafted"):
        shelf.find_strategy(learnt[0], NOISE, "handcraftd")
