import json
import re

import pytest
from browsers import browser, page  # noqa: F401

import askwell
from askwell.analysis.caller_words import CallerWords
from askwell.runtime.watching import simulated_call

TASK = """
name: "Tom's <b>pizza</b> & $co$"
goals:
  order:
    ask: "<i>What</i> would you like?"
    slots: {size: [small, large], top: ["<u>ham</u>", egg, kale]}
    commit: true
"""


@pytest.fixture(scope="module")
def made(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "task.yaml").write_text(TASK)
    run = cli("report", "task.yaml", "--out", "out/page.html", "--json", cwd=folder)
    assert run.returncode == 0, run.stderr
    return folder, json.loads(run.stdout)


def test_its_figures_are_those_of_eval(made, cli):
    folder, found = made
    assert found["strategies"] == json.loads(cli("eval", "task.yaml", "--json", cwd=folder).stdout)
    costs = [point["strategies"]["learnt"]["cost"] for point in found["against_noise"]]
    assert costs == sorted(costs)
    assert len(found["curves"]["learnt"]) > 5


def test_the_page_stands_alone_and_keeps_the_authors_text_as_text(made, page):  # noqa: F811
    folder, found = made
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((folder / found["report"]).as_uri())
    assert page.inner_text("h1") == "Tom's <b>pizza</b> & $co$"
    assert "<i>what</i>" in page.inner_text("main").lower()
    assert page.locator("i, u, script").count() == 0
    assert f"{found['strategies']['learnt']['cost']:.2f}" in page.inner_text("header")
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_it_never_writes_over_the_task(made, cli):
    folder, _ = made
    assert "being read" in cli("report", "task.yaml", "--out", "task.yaml", cwd=folder).stderr
    assert (folder / "task.yaml").read_text() == TASK


MEMBERS = """
goals:
  member:
    table: members.csv
    slots: {plan: {}, name: {private: true, any: true}, born: {type: date, private: true, any: true}}
    offer: "{name} is on {plan}."
    commit: true
"""


def test_sample_calls_hold_no_private_value_from_a_table(tmp_path):
    rows = "name,born,plan\nQuillon Marsh,1961-03-14,gold\nIda Quux,1972-08-02,silver\n"
    (tmp_path / "members.csv").write_text(rows)
    (tmp_path / "task.yaml").write_text(MEMBERS)
    agent = askwell.load(tmp_path / "task.yaml", strategy="handcrafted")
    words = CallerWords(agent.task)
    said = " ".join(text for seed in range(60) for _, text in simulated_call(agent, words, seed, None))
    assert "***" in said and "gold" in said
    assert not re.findall("quillon|marsh|quux|1961|1972|march|august", said.lower())
