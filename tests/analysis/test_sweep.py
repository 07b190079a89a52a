import csv
import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest
from servers import eventually

from askwell.analysis.sweep.grid import Grid, lay_out
from askwell.analysis.sweep.results import summarise
from askwell.analysis.sweep.running import sweep
from askwell.analysis.sweep.runs import perform
from askwell.errors import AskwellError
from askwell.learning.methods import ALGORITHMS
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.simulation import evaluate
from askwell.slotfilling.training import train
from askwell.task.loading import load_task

TASK = "goals: {order: {slots: {size: {values: [small, large]}, cups: {type: number, min: 1, max: 9}}}}"
SMALL = {"seeds": (0, 1), "dialogues": 3000, "calls": 500}
GRID = Grid(
    ["flights"], ["clean", "harsh"], ["", "wrong=20"], ["handcrafted", "tuned", "learnt", "sarsa"], **SMALL
)


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return sweep(GRID, tmp_path_factory.mktemp("sweep"), jobs=1)


def test_there_is_a_row_for_each_point_with_the_figures_of_train_and_eval(rows):
    assert (
        len({(row["noise"], row["costs.wrong"], row["learner"], row["seed"]) for row in rows})
        == 32
        == len(rows)
    )
    task, noise = load_task("flights"), load_noise("harsh")
    task = replace(task, costs=replace(task.costs, wrong=20))
    learnt = train(task, noise, 1, 3000).strategy
    for strategy in (learnt, learnt.thresholds_only("tuned")):
        labels = {"noise": "harsh", "costs.wrong": 20, "seed": 1, "learner": strategy.name}
        [row] = [row for row in rows if labels.items() <= row.items()]
        assert evaluate(task, strategy, noise, 500, 1).figures.items() <= row.items()


def test_results_do_not_depend_on_the_number_of_workers(rows, tmp_path):
    assert sweep(GRID, tmp_path, jobs=3) == rows


def test_every_algorithm_learns_a_small_task(tmp_path):
    (tmp_path / "task.yaml").write_text(TASK)
    idle = "q-learning:frozen_dialogues=1000000"
    learners = ["tuned", idle, *ALGORITHMS]
    grid = Grid([str(tmp_path / "task.yaml")], ["clean"], (), learners, [0], dialogues=20_000, calls=2000)
    costs = {row["learner"]: row["cost"] for row in sweep(grid, tmp_path)}
    assert all(costs[name] < 1.1 * costs["tuned"] for name in ALGORITHMS), costs
    assert costs["q-learning"] < costs[idle], costs
    # Only goals make choices, so some of the algorithms come to the same.
    assert costs["hamq"] == costs["q-learning"]
    assert costs["hsmq"] == costs["ham+hsmq"] == costs["maxq-0"] == costs["maxq-q"]


def test_the_summary_gives_the_standard_error_over_seeds(rows):
    first, second = (row["cost"] for row in rows[:2])
    line = summarise(rows)[0]
    assert line["costs"] == "wrong=100"
    assert (line["cost"], line["cost_error"]) == pytest.approx(
        ((first + second) / 2, abs(first - second) / 2)
    )


def test_an_interrupted_sweep_resumes(cli, tmp_path):
    arguments = ["sweep", "flights", "--learner", "learnt", "--seeds", "6", "--dialogues", "30000", "--json"]
    process = subprocess.Popen([sys.executable, "-m", "askwell", *arguments, "--jobs", "1"], cwd=tmp_path)
    eventually(lambda: list(tmp_path.glob("sweep/runs/[!.]*")), seconds=600)
    process.send_signal(signal.SIGINT)
    assert process.wait() != 0
    made = {path: path.stat().st_mtime_ns for path in tmp_path.glob("sweep/runs/[!.]*")}
    assert len(made) < 6

    resumed = json.loads(cli(*arguments, cwd=tmp_path).stdout)
    assert made == {path: path.stat().st_mtime_ns for path in made}
    assert resumed == sweep(
        Grid(["flights"], learners=["learnt"], seeds=range(6), dialogues=30_000), tmp_path
    )
    assert (tmp_path / "sweep" / "results.png").read_bytes().startswith(b"\x89PNG")


def test_a_run_is_made_again_when_its_task_changes_or_its_file_is_damaged(tmp_path):
    task = tmp_path / "task.yaml"
    grid = Grid([str(task)], learners=["handcrafted"], seeds=[0], calls=300)
    task.write_text(TASK)
    before = sweep(grid, tmp_path)
    [run] = tmp_path.glob("runs/*")
    run.write_text('{"version": 1, "fig')
    assert sweep(grid, tmp_path) == before
    task.write_text(TASK.replace("size:", "day: {type: date}, hour: {type: time}, size:"))
    assert sweep(grid, tmp_path)[0]["turns"] > before[0]["turns"]


def test_names_stay_text_in_the_table_and_the_plot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = '=1+2,"é" $\\frac$.yaml'
    (tmp_path / name).write_text(TASK)
    sweep(Grid([name], learners=["handcrafted"], **SMALL), "out")
    with (tmp_path / "out" / "results.csv").open(encoding="utf-8", newline="") as file:
        assert [row["task"] for row in csv.DictReader(file)] == [f"'{name}"] * 2


def test_settings_may_be_typed_loosely():
    def runs(costs, learner):
        return [point.run for point in lay_out(Grid(["flights"], costs=[costs], learners=[learner]))]

    assert runs(" Wrong = 20; turn: 2 ", "SARSA: epsilon = .1 scale=2") == runs(
        "wrong=20,turn=2", "sarsa:scale=2,epsilon=0.1"
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"learners": ["sarza"]}, "Did you mean sarsa"),
        ({"learners": ["sarsa:epsilon=2"]}, "not from 0 to 1"),
        ({"learners": ["sarsa:temperature=nan"]}, "must be a number"),
        ({"learners": ["tuned:epsilon=0"]}, "no settings"),
        ({"costs": ["wrng=3"]}, "Did you mean wrong"),
        ({"costs": ["wrong=-3"]}, "greater than or equal to 0"),
        ({"costs": ["turn=0,5"]}, "cannot read '5'"),
        ({"noises": ["hrash"]}, "Did you mean harsh"),
        ({"seeds": range(10**9)}, "the limit is"),
    ],
)
def test_a_wrong_grid_is_refused_before_any_work(change, message, tmp_path):
    with pytest.raises(AskwellError, match=message):
        sweep(replace(GRID, **change), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_worker_with_other_code_refuses():
    with pytest.raises(AskwellError, match="other versions"):
        perform(replace(lay_out(GRID)[0].run, code="other"), None)


@contextmanager
def cluster(workers):
    distributed = pytest.importorskip("distributed")
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(
        n_workers=workers, threads_per_worker=1, processes=True, **loopback
    ) as made:
        yield made


def test_a_dask_cluster_gives_the_local_results(rows, tmp_path):
    with cluster(2) as made:
        assert sweep(GRID, tmp_path, scheduler=made.scheduler_address) == rows
        with made.get_client() as client:
            assert (
                list(client.run(lambda: "askwell.analysis.sweep.runs" in sys.modules).values()) == [True] * 2
            )


def test_a_scheduler_without_workers_is_named(tmp_path):
    with cluster(0) as made, pytest.raises(AskwellError, match="has no workers"):
        sweep(GRID, tmp_path, scheduler=made.scheduler_address)


@pytest.mark.parametrize("listening", [False, True])
def test_a_scheduler_that_does_not_answer_is_given_up_on(listening, tmp_path):
    pytest.importorskip("distributed")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        began = time.monotonic()
        with pytest.raises(AskwellError, match="no Dask scheduler answered"):
            sweep(GRID, tmp_path, scheduler=f"tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert time.monotonic() - began < 25  # Dask by itself waits 30 s
