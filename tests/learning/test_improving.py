"""The product's learner, on a problem whose optimum is plain arithmetic.

A parcel is lost with a chance that the agent sees, at a cost of 20. Insurance costs 4, and the advice is
never to take it. Either way the parcel must then be sent, for 1.
"""

import numpy as np
import pytest

from askwell.engine.chance import STREAM, chance, reseed, uniform
from askwell.engine.memory import Bundle, new, record
from askwell.engine.model import Act, Choice, Machine, Model, Rule, Start, Stop, Subtask
from askwell.engine.running import Runner
from askwell.learning.following import estimate, follower, new_policy
from askwell.learning.improving import improver, new_evidence, trust
from askwell.learning.network import as_network, blank_weights, sizes_of_parts

SIGHT = record(numbers=(np.float32, 2), secrets=(np.float32, 2), tags=(int, 2))
RISK_IT, INSURE = range(2)


def begin(world, seed):
    reseed(world.parcel.stream, seed, 0)
    risk = uniform(world.parcel.stream) / 2
    world.parcel.lost = chance(world.parcel.stream, risk)
    world.sight.numbers[0], world.sight.secrets[0], world.sight.secrets[1] = 4 * risk, 1.0, world.parcel.lost


def observe(world, view, argument):
    view.advice = RISK_IT


def send(world, insured):
    return 1.0 + (4.0 if insured else 20.0 * world.parcel.lost)


@pytest.fixture(scope="module")
def learnt():
    machine: Machine = {
        "start": Start("choose"),
        "choose": Choice(["risk it", "insure"], advice="advice"),
        "risk it": Act(Rule("risk it", send, argument=RISK_IT), "stop"),
        "insure": Act(Rule("insure", send, argument=INSURE), "stop"),
        "stop": Stop(),
    }
    world = Bundle(parcel=new(record(stream=STREAM, lost=bool)), sight=new(SIGHT))
    runner = Runner(Model(Subtask("post", machine, {"advice": 2}, observe), record(advice=int), begin), world)
    parts = sizes_of_parts(SIGHT, tags=1, options=2)
    weights = blank_weights(parts)
    policy = new_policy(len(runner.states.rows), 2, as_network(weights, parts), world.sight)
    evidence = new_evidence(policy, weights, runner.most_steps, unit=1.0, seed=0)
    run = runner.run(improver(evidence))
    for done in range(100):
        evidence.descent.now["done"] = done / 100
        runner.simulate(run, 10_000, 10_000 * done)
    weights[:] = evidence.descent.average
    return runner, policy, evidence


@pytest.mark.parametrize("risk", [0.05, 0.12, 0.3, 0.45])
def test_the_best_option_and_its_cost_are_found_without_the_secrets(learnt, risk):
    policy = new_policy(0, 2, learnt[1].network, new(SIGHT, numbers=[4 * risk, 0], secrets=[99, 99]))
    estimate(policy, RISK_IT)
    costs = policy.costs
    assert (costs.argmin(), costs.min()) == (risk > 0.2, pytest.approx(min(1 + 20 * risk, 5), abs=0.4))


def test_the_advice_stands_until_other_options_are_trusted(learnt):
    runner, policy, evidence = learnt

    def cost():
        return runner.simulate(runner.run(follower(policy), seed=1), 200_000)["cost"].mean()

    assert cost() == pytest.approx(1 + 20 * 0.25, abs=0.1)
    trust(evidence, runner.states.rows["advice"][: runner.states.use.count])
    assert cost() == pytest.approx(1 + 0.4 * 20 * 0.1 + 0.6 * 4, abs=0.06)  # insure above a risk of 0.2
