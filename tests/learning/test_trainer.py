"""Each learner against an optimum from value iteration, on a corridor of two rooms.

The first room has a near door and a far one. The near door is best for the room, the far one for the trip.
"""

import numpy as np
import pytest

from askwell.errors import AskwellError
from askwell.models import (
    STREAM,
    Act,
    Bundle,
    Call,
    Choice,
    Method,
    Model,
    Rule,
    Start,
    StepSize,
    Stop,
    Subtask,
    Trainer,
    count_pairs,
    free_machine,
    new,
    record,
    reseed,
    weighted,
)

NEAR_DOOR, FAR_DOOR, END = 2, 3, 4
# For each place and action: where it leads, and its cost. One time in five the walker stays put.
LEADS = np.array([[2, 1], [0, 3], [4, 3], [4, 2]])
COSTS = np.array([[1.0, 1.0], [1.0, 1.5], [9.0, 6.0], [1.0, 1.0]])
MOVES = 0.8 * np.eye(5)[LEADS] + 0.2 * np.eye(5)[:4, None, :]


def optimum(places=range(4), exits=(0, 0, 0, 0, 0), gamma=1.0, epsilon=0.0, barred=None):
    """Q by value iteration within `places`, for a policy that acts at random `epsilon` of the time."""
    values, places = np.array(exits, float), list(places)
    for _ in range(2000):
        q = COSTS + gamma * MOVES @ values
        if barred:
            q[barred] = 1e9
        values[places] = ((1 - epsilon) * q.min(1) + epsilon * q.mean(1))[places]
    return q


def begin(world, seed):
    world.now.place = 0
    reseed(world.now.stream, seed, 0)


def move(world, action):
    place = world.now.place
    world.now.place = weighted(world.now.stream, world.totals, (place * 2 + action) * 5, 5)
    return world.costs[place, action]


def observe(world, view, last):
    view.place = world.now.place


def past(world, last):
    return world.now.place > last


def indoors(view):
    return view.place < NEAR_DOOR


def outdoors(view):
    return view.place >= NEAR_DOOR


def not_at_near_door(view):
    return view.place != NEAR_DOOR


RULES = [Rule("left", move, argument=0), Rule("right", move, argument=1)]


def subtask(name, machine, last=FAR_DOOR, **children):
    return Subtask(name, machine, {"place": 5}, observe, past, children, last)


FLAT = subtask("trip", free_machine(RULES))
ROOM = subtask("room", free_machine(RULES), last=1)
NESTED = subtask(
    "trip",
    {
        "start": Start("choose"),
        "choose": Choice(["room", "left", "right"]),
        "room": Call("room", "choose", when=[indoors]),
        **{rule.name: Act(rule, "choose", when=[outdoors]) for rule in RULES},
    },
    room=ROOM,
)
# All five kinds of state, and one machine in two subtasks. It may not turn right at the near door.
WARY = {
    **free_machine(RULES),
    "right": Act(RULES[1], "choose", when=[not_at_near_door]),
}
MACHINES = subtask(
    "trip",
    {"start": Start("room"), "room": Call("room", "hall"), "hall": Call("hall", "stop"), "stop": Stop()},
    room=subtask("room", WARY, last=1),
    hall=subtask("hall", WARY),
)


def world():
    now = new(record(place=int, stream=STREAM))
    return Bundle(now=now, totals=MOVES.cumsum(2).ravel(), costs=COSTS)


def trainer(root, algorithm, dialogues=40_000, seed=0, finish=None, **settings):
    settings = {"epsilon": 0.3, "step_size": StepSize(2), **settings}
    model = Model(root, record(place=int), begin, finish=finish, limit=200)
    made = Trainer(model, world(), Method(algorithm, **settings), seed)
    made.train(dialogues)
    return made


def learnt(made):
    q = np.full((4, 2), np.nan)
    for entry in made.entries():
        if "room" not in entry.costs:
            q[entry.view["place"]] = [entry.costs.get(rule.name, 1e9) for rule in RULES]
    return q


def close(expected):
    return pytest.approx(expected, rel=0.04)


@pytest.mark.parametrize("gamma", [1.0, 0.7])
def test_q_learning_finds_the_optimum_while_it_explores(gamma):
    assert learnt(trainer(FLAT, "q-learning", gamma=gamma)) == close(optimum(gamma=gamma))


@pytest.mark.parametrize("algorithm", ["sarsa", "monte-carlo"])
@pytest.mark.parametrize("gamma", [1.0, 0.9])
def test_on_policy_learners_find_the_optimum_of_the_exploring_policy(algorithm, gamma):
    made = trainer(FLAT, algorithm, 100_000, gamma=gamma)
    assert learnt(made) == close(optimum(epsilon=0.3, gamma=gamma))


def test_softmax_finds_the_optimum_and_draws_by_boltzmann():
    made = trainer(FLAT, "q-learning", temperature=3.0)
    assert learnt(made) == close(optimum())
    weights = np.exp(-optimum()[0] / 3.0)
    assert made.table.updates[0] / made.table.updates[0].sum() == close(weights / weights.sum())


def test_a_cooled_softmax_is_greedy():
    made = trainer(FLAT, "q-learning", temperature=3.0, cooling=0.999)
    assert made.train(20_000).cost == close(optimum()[0].min())


def test_hamq_finds_the_best_policy_that_the_machines_allow():
    assert learnt(trainer(MACHINES, "hamq")) == close(optimum(barred=(NEAR_DOOR, 1)))


def test_ham_hsmq_finds_the_best_that_each_machine_allows_for_itself():
    q = learnt(trainer(MACHINES, "ham+hsmq"))
    assert q[:2] == close(optimum([0, 1])[:2])
    assert q[2:] == close(optimum(barred=(NEAR_DOOR, 1))[2:])


@pytest.mark.parametrize("algorithm", ["hsmq", "maxq-0"])
def test_recursive_learners_take_the_door_that_is_best_for_the_room(algorithm):
    made = trainer(NESTED, algorithm)
    assert learnt(made)[:2] == close(optimum([0, 1])[:2])
    assert learnt(made)[2:] == close(optimum()[2:])
    assert made.test(20_000).cost == close(optimum([0, 1])[0].min() + optimum()[NEAR_DOOR].min())


@pytest.mark.parametrize(("algorithm", "share_of_child"), [("hsmq", 1), ("maxq-0", 0)])
def test_only_maxq_leaves_a_childs_cost_out_of_the_parents_table(algorithm, share_of_child):
    call = trainer(NESTED, algorithm, epsilon=0.01).entries()[0].costs["room"]
    assert call == close(share_of_child * optimum([0, 1])[0].min() + optimum()[NEAR_DOOR].min())


def test_maxq_compares_a_call_with_an_action_by_the_childs_value():
    root = subtask("trip", free_machine([RULES[1]], ["room"]), room=ROOM)
    root.machine["room"] = Call("room", "choose", when=[indoors])
    root.machine["leave"] = Act(RULES[0], "choose", when=[outdoors])
    root.machine["choose"] = Choice(["room", "right", "leave"])
    assert trainer(root, "maxq-0").test(20_000).cost == close(optimum()[0].min())


def shun_near_door(world, last):
    return 50.0 * (world.now.place == NEAR_DOOR)


def test_a_pseudo_cost_steers_the_child_and_is_hidden_from_the_parent():
    made = trainer(NESTED, "maxq-q", pseudo_costs={"room": shun_near_door})
    assert learnt(made)[:2] == close(optimum([0, 1], exits=(0, 0, 50, 0, 0))[:2])
    assert made.table.true_costs[1, 0] == close(optimum([0, 1])[0, 0] + 0.2 * (3.125 - 1.25))
    assert made.test(20_000).cost == close(optimum()[0].min())


def toll(world, place):
    return 5.0


@pytest.mark.parametrize("algorithm", ["q-learning", "hsmq", "maxq-0"])
def test_a_dialogues_last_cost_is_learnt(algorithm):
    assert learnt(trainer(FLAT, algorithm, finish=toll)) == close(optimum() + 5)


def test_a_stall_cost_is_charged_for_staying_put():
    q = learnt(trainer(FLAT, "q-learning", stall_cost=10.0))
    assert q[FAR_DOOR, 0] == close(1 + 10 * 0.2 / 0.8)


def test_monte_carlo_keeps_its_policy_for_an_epoch():
    made = trainer(FLAT, "monte-carlo", 3000, epoch=3000)
    assert made.table.updates[0, 0] / made.table.updates[0].sum() == pytest.approx(0.5, abs=0.03)
    assert made.train(3000).cost < optimum(epsilon=0.6)[0].mean()


def once(world, action):
    world.now.place += 1
    return 1.0


@pytest.mark.parametrize(
    ("clock", "alphas"), [("pair", (1, 1 / 2)), ("subtask", (1 / 2, 1 / 4)), ("call", (1 / 2, 1 / 2))]
)
def test_the_step_size_follows_its_clock(clock, alphas):
    root = subtask("two steps", free_machine([Rule("on", once)]), last=1)
    made = trainer(root, "hsmq", 2, step_size=StepSize(1, clock=clock))
    assert made.entries()[1].costs["on"] == pytest.approx(1 - (1 - alphas[0]) * (1 - alphas[1]))


def stay(world, action):
    return 1.0


def always(view):
    return True


STUCK = subtask(
    "trip",
    {
        **free_machine([Rule("stay", stay), Rule("on", once)]),
        "choose": Choice(["stay", "on"], advice={"on": always}),
    },
)


def test_a_warm_start_follows_the_advice_and_learns_nothing_while_frozen():
    made = trainer(STUCK, "hsmq", 99, advised_cost=-1.0, frozen_dialogues=100, epsilon=0.0)
    assert (made.train(1).cost, made.states) == (4, 0)
    made.train(1)
    assert made.states == 4


def test_back_off_cures_a_loop():
    made = trainer(STUCK, "hsmq", 1, frozen_dialogues=1, epsilon=0.5)
    assert (made.test(1).cut, made.test(1, back_off=True).uses) == (1, {"stay": 4, "on": 4})


def test_one_seed_gives_one_table_and_tests_change_nothing():
    first, tested, other = (trainer(NESTED, "hsmq", 50, seed) for seed in (1, 1, 2))
    tested.test(50)
    for each in (first, tested, other):
        each.train(50)
    assert first.entries() == tested.entries() != other.entries()


def test_pairs_are_counted_under_the_preconditions():
    pairs = [count_pairs(Model(root, record(place=int), begin), world()) for root in (FLAT, NESTED, MACHINES)]
    assert pairs == [10, 10 + 2 + 3 * 2, 2 * 9]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Method("sarse"), "Did you mean sarsa"),
        (lambda: Method(epsilon=15), "epsilon is 15"),
        (lambda: Method(pseudo_costs={"room": toll}), "Use maxq-q"),
        (lambda: StepSize(clock="pairs"), "Did you mean pair"),
        (lambda: trainer(NESTED, "maxq-q", pseudo_costs={"rooms": toll}), "Did you mean room"),
        (lambda: trainer(FLAT, "sarsa", 0), "cannot play 0"),
    ],
)
def test_wrong_settings_are_named(make, message):
    with pytest.raises(AskwellError, match=message):
        make()
