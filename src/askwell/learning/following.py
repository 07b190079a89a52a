"""Follows a strategy: in each state, the cheapest of the options that it trusts, or else the advice."""

import numpy as np

from askwell.engine.compiling import entry, inlined
from askwell.engine.lanes import Lanes
from askwell.engine.loop import NONE, Run
from askwell.engine.memory import Bundle, Record, new, record
from askwell.engine.running import Learner
from askwell.engine.sets import lowest, members, several
from askwell.learning.choosing import advised
from askwell.learning.network import Network, excess, hidden, plain_value

_MARGIN = 0.03  # the least gain for which to leave the advice


class Policy(Bundle):
    """By row, the set of `trusted` options; and the `network` that compares them on the model's `sight`."""


def new_policy(rows: int, width: int, network: Network, sight: Record) -> Policy:
    return Policy(
        trusted=np.zeros(rows, np.int64),
        network=network,
        sight=sight,
        excesses=np.zeros(width),
        costs=np.zeros(width),
        counts=new(record(choices=int, learnt=int)),
    )


@inlined
def compare(policy: Policy, layer: Lanes, options: int, advice: int) -> int:
    """The best of a set of options. Each one's excess is left in `policy.excesses`."""
    best, least = advice, np.inf
    for option in members(options):
        policy.excesses[option] = cost = excess(policy.network, layer, option, advice)
        cost += _MARGIN * (option != advice)
        best, least = option if cost < least else best, min(cost, least)
    return best


@inlined
def follow(policy: Policy, run: Run, number: int) -> int:
    step = run.steps[number]
    trusted = policy.trusted[step.row] & step.allowed if step.row != NONE else 0
    if several(step.allowed):
        policy.counts.choices += 1
        policy.counts.learnt += several(trusted)
    if several(trusted):
        return compare(policy, hidden(policy.network.for_excess, policy.sight), trusted, step.advice)
    return lowest(trusted) if trusted else advised(step)


@entry
def estimate(policy: Policy, advice: int) -> None:
    """Fill in `policy.costs`: of the rest of the dialogue after each option, from the present sight."""
    network, sight = policy.network, policy.sight
    layer, value = hidden(network.for_excess, sight), plain_value(network, hidden(network.for_value, sight))
    for option in range(len(policy.costs)):
        policy.costs[option] = value + excess(network, layer, option, advice)


def follower(policy: Policy) -> Learner:
    return Learner(policy, follow)
