"""The kernel is plain Python too, for a debugger and for coverage, and gives the same results that way."""

import json
import os
import subprocess
import sys

import pytest

from askwell.engine.compiling import ENABLED
from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.dialogue import Manager
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.simulation import evaluate
from askwell.slotfilling.strategy import handcrafted
from askwell.slotfilling.training import train
from askwell.task.acts import Reading
from askwell.task.loading import load_task


def results():
    noise, restaurant, travel = load_noise("harsh"), load_task("restaurant"), load_task("travel")
    learnt = train(restaurant, noise, dialogues=60)
    manager = Manager(restaurant, learnt.strategy)
    turn = [Reading([{"act": "inform", "slot": "food", "value": "thai"}], 0.9)]
    return {
        "training": [
            learnt.dialogues,
            learnt.decisions,
            learnt.strategy.curve,
            learnt.strategy.trusted.tolist(),
        ],
        "learnt": evaluate(restaurant, learnt.strategy, noise, 40).scores.tolist(),
        "handcrafted": evaluate(travel, handcrafted(travel, noise), noise, 12).scores.tolist(),
        "log": SimulatedCalls(restaurant, learnt.strategy, noise).log(3),
        "live": manager.hear(manager.start().state, turn).why,
    }


@pytest.fixture(scope="module")
def both_ways():
    environment = os.environ | {"NUMBA_DISABLE_JIT": str(int(ENABLED))}
    other = subprocess.check_output([sys.executable, __file__], env=environment)
    return json.loads(json.dumps(results())), json.loads(other)


@pytest.mark.parametrize("part", ["training", "learnt", "handcrafted", "log", "live"])
def test_the_compiler_changes_no_result(both_ways, part):
    assert both_ways[0][part] == both_ways[1][part]


if __name__ == "__main__":
    print(json.dumps(results()))
