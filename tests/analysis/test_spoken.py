import json
from datetime import datetime, time
from random import Random

import pytest

from askwell.analysis.caller_words import CallerWords
from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.shelf import find_strategy
from askwell.task.loading import examples, load_task

pytest_plugins = ["speech_models"]

TASK = """
goals:
  order:
    slots:
      drink: {values: [cappuccino, espresso, lemonade]}
      cups: {type: number, whole: true, min: 1, max: 9}
    commit: true
"""


def values(acts):
    informs = (act for act in acts if act["act"] == "inform" and not isinstance(act.get("value"), bool))
    return {(act.get("slot"), act.get("value")) for act in informs}


@pytest.mark.parametrize("name", examples())
def test_the_callers_words_carry_their_values(name):
    """Otherwise the spoken line would be blamed for what the wording lost."""
    task, noise = load_task(name), load_noise("telephone")
    calls = SimulatedCalls(task, find_strategy(task, noise, "handcrafted"), noise)
    words, parser, kept = CallerWords(task), Parser(task), []
    for number in range(30):
        step = calls.start(number)
        while step.outcome is None:
            context = Context(step.goal, step.acts, datetime.combine(calls.today, time(9)))
            said = calls.speak()
            readings = parser(words(said, context, Random(number)), context)
            kept += [value in values(readings[0].acts if readings else []) for value in values(said)]
            step = calls.hear()
    assert sum(kept) > 0.97 * len(kept) > 50


@pytest.fixture
def spoken(cli, tmp_path, recogniser_model, voice):
    (tmp_path / "task.yaml").write_text(TASK)

    def run(*options):
        command = ("eval", "task.yaml", "--spoken", "--strategy", "handcrafted", "--json", *options)
        result = cli(*command, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)["handcrafted"]

    return run


def test_spoken_calls_repeat_exactly_and_calibrate_reads_their_log(spoken, cli, tmp_path):
    figures = spoken("--calls", 2, "--snr", 20, "--log", "calls.jsonl")
    assert figures["success"] == 1
    assert figures == spoken("--calls", 2, "--snr", 20, "--log", "again.jsonl")
    assert (tmp_path / "calls.jsonl").read_text() == (tmp_path / "again.jsonl").read_text()
    result = cli("calibrate", "task.yaml", "calls.jsonl", "--out", "line.json", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "line.json").exists()


def test_speech_drowned_in_noise_books_nothing(spoken):
    figures = spoken("--calls", 2, "--snr", -20)
    assert (figures["success"], figures["wrong"]) == (0, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--spoken", "--strategy", "oracle"], "never wrong"),
        (["--spoken", "--snr", "nan"], "out of range"),
        (["--snr", "5"], "Add --spoken"),
    ],
)
def test_options_that_cannot_work_are_refused(cli, options, cause):
    result = cli("eval", "restaurant", *options)
    assert result.returncode != 0
    assert cause in result.stderr
