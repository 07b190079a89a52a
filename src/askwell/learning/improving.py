"""HAM+HSMQ that starts from a model's advice, with a `network` in place of its tables.

A subtask learns what its options cost until it ends, and then pays for what it leaves behind: the cost of
the next one. A dialogue's state is only partly seen and its costs are noisy, so the value that errors are
measured against draws on the simulation's secrets, and errors are traced back. Costs are counted in ordinary
steps, so the settings suit any task.
"""

import numpy as np
from numpy.typing import NDArray

from askwell.engine.chance import any_bit, chance, uniform
from askwell.engine.compiling import inlined
from askwell.engine.lanes import gated, load, new_rows, store, total
from askwell.engine.loop import NONE, Run
from askwell.engine.memory import Bundle, Record, new, record
from askwell.engine.running import Learner
from askwell.engine.sets import members, several
from askwell.learning.descent import descend, new_descent
from askwell.learning.following import Policy, compare
from askwell.learning.network import Weights, as_network, blame, hidden, nudge, parts_of, plain_value

_TRACING = 0.4  # the share of an error that reaches the step before
_NEAR = 0.3  # an option that is this much dearer than the best is tried a quarter as often
_ANYTHING = 0.02  # the chance of trying any option, however dear
_FEWEST_TRIES = 10  # in a state, for an option to be trusted there
_BATCH = 512  # steps for each change of the weights
_SPREAD = 0.25  # of the first weights

_NOW = record(unit=float, waiting=int)
_ESTIMATE = record(best=float, chosen=float, plain=float)


class Evidence(Bundle):
    """What the learner keeps as it improves a `policy`."""


def new_evidence(policy: Policy, weights: Weights, steps: int, unit: float, seed: int) -> Evidence:
    """`weights` are those of the policy's network, and `unit` is the cost of an ordinary step."""
    network, numbers = policy.network, len(policy.sight["numbers"])
    draw = np.random.default_rng(seed % 2**64).normal
    for rows in (network.for_excess[:numbers], network.for_value[:numbers], network.values[0]):
        rows[:] = draw(0, _SPREAD, rows.shape)
    descent = new_descent(weights)
    return Evidence(
        policy=policy,
        descent=descent,
        gradient=as_network(descent.gradients, parts_of(network)),
        now=new(_NOW, unit=unit),
        tries=np.zeros((len(policy.trusted), len(policy.excesses)), np.int32),
        odds=np.zeros(len(policy.excesses)),
        # For each step of a dialogue.
        sights=np.zeros(steps, policy.sight.dtype),
        estimates=np.zeros(steps, _ESTIMATE),
        for_excess=new_rows(steps),
        for_value=new_rows(steps),
        values=new_rows(steps),
    )


@inlined
def _try_one(evidence: Evidence, stream: Record, allowed: int, best: int) -> int:
    """Options are tried more often the nearer they are to the best."""
    if chance(stream, _ANYTHING):
        return any_bit(stream, allowed)
    excesses, odds = evidence.policy.excesses, 0.0
    for option in members(allowed):
        gap = max(excesses[option] - excesses[best], 0.0) / _NEAR
        odds += 1 / (1 + gap * gap) ** 2
        evidence.odds[option] = odds
    drawn = uniform(stream) * odds
    for option in members(allowed):
        if evidence.odds[option] >= drawn:
            return option
    return best


def explore(evidence: Evidence, run: Run, number: int) -> int:
    step, policy, network = run.steps[number], evidence.policy, evidence.policy.network
    if not several(step.allowed):
        return step.advice
    sight, estimate = policy.sight, evidence.estimates[number]
    evidence.sights[number] = sight
    for_excess, for_value = hidden(network.for_excess, sight), hidden(network.for_value, sight)
    values = load(network.values, 0) * sight.secrets[0]
    for i in range(1, len(sight.secrets)):
        values = values + load(network.values, i) * sight.secrets[i]
    store(evidence.for_excess, number, for_excess)
    store(evidence.for_value, number, for_value)
    store(evidence.values, number, values)

    best = compare(policy, for_excess, step.allowed, step.advice)
    option, value = _try_one(evidence, run.now.stream, step.allowed, best), total(for_value * values)
    estimate.best, estimate.chosen = value + policy.excesses[best], value + policy.excesses[option]
    estimate.plain = plain_value(network, for_value) + policy.excesses[option]
    if step.row != NONE:
        evidence.tries[step.row, option] += 1
    return option


@inlined
def _gather(evidence: Evidence, number: int, option: int, error: float, plain_error: float) -> None:
    """Add to the gradients of the squared errors."""
    sight, gradient, network = evidence.sights[number], evidence.gradient, evidence.policy.network
    for_excess, for_value = load(evidence.for_excess, number), load(evidence.for_value, number)
    nudge(gradient.excesses, option, for_excess * error)
    blame(gradient.for_excess, sight, gated(load(network.excesses, option) * error, for_excess))
    for i in range(len(sight.secrets)):
        nudge(gradient.values, i, for_value * (error * sight.secrets[i]))
    nudge(gradient.values, len(sight.secrets), for_value * plain_error)
    blame(gradient.for_value, sight, gated(load(evidence.values, number) * error, for_value))


def learn(evidence: Evidence, run: Run) -> None:
    """Go back through the dialogue. `ahead` is the cost that a step may count on, once it is over."""
    now, ahead = evidence.now, 0.0
    for number in range(run.now.steps - 1, -1, -1):
        step, estimate = run.steps[number], evidence.estimates[number]
        ahead += step.cost / now.unit
        if several(step.allowed):
            error = estimate.chosen - ahead
            _gather(evidence, number, step.option, error, estimate.plain - ahead)
            ahead = estimate.best - _TRACING * error
    now.waiting += run.now.steps
    if now.waiting >= _BATCH:
        now.waiting = 0
        descend(evidence.descent)


def improver(evidence: Evidence) -> Learner:
    return Learner(evidence, explore, conclude=learn)


def trust(evidence: Evidence, advice: NDArray[np.int64]) -> None:
    """In each state, trust the options that were tried often enough, and with them its advice."""
    tries = evidence.tries[: len(advice)]
    tried = (tries >= _FEWEST_TRIES) @ (1 << np.arange(tries.shape[1]))
    evidence.policy.trusted[: len(advice)] = np.where(tried, tried | 1 << advice.clip(0), 0)
