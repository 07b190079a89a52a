import numpy as np
import pytest

from askwell.engine import loop
from askwell.engine.chance import STREAM, any_bit, chance, reseed
from askwell.engine.compiling import ENABLED
from askwell.engine.memory import Bundle, new, record, words
from askwell.engine.model import Act, Call, Choice, Model, Rule, Start, Stop, Subtask, free_machine
from askwell.engine.running import Learner, Runner
from askwell.errors import AskwellError

WORLD = record(place=int, slip=float, stream=STREAM)
VIEW = record(place=int, secret=int)


def begin(world, seed):
    world.place = 0
    reseed(world.stream, seed, 0)


def observe(world, view, goal):
    view.place = world.place
    view.secret = 7


def arrived(world, goal):
    return world.place >= goal


def walk(world, goal):
    world.place += not chance(world.stream, world.slip)
    return 1.0


def rest(world, goal):
    return 0.5


def at_start(view):
    return view.place == 0


def at_random(memory, run, step):
    return any_bit(run.now.stream, run.steps[step].allowed)


def note(memory, run, step):
    memory.closed[memory.count[0]] = run.steps[step]
    memory.count[0] += 1


WALK = Rule("walk", walk)
REST = Rule("rest", rest, when=[at_start], keep_turn=True)


def subtask(machine, goal=3, **more):
    return Subtask(f"to {goal}", machine, {"place": 6}, observe, arrived, argument=goal, **more)


def play(root, dialogues=1, seed=0, slip=0.0, **settings):
    runner = Runner(Model(root, VIEW, begin, limit=50), new(WORLD, slip=slip))
    memory = Bundle(closed=np.zeros(50_000, loop.STEP), count=np.zeros(1, int))
    run = runner.run(Learner(memory, at_random, note, **settings), seed)
    return runner, run, runner.simulate(run, dialogues), memory.closed[: memory.count[0]]


def test_only_rules_whose_preconditions_hold_are_chosen():
    runner, _, _, steps = play(subtask(free_machine([WALK, REST])), 200)
    rested = [runner.states.rows[row].key for row in steps["row"][steps["option"] == 1]]
    assert {runner.layout.decode(key)[1]["place"] for key in rested} == {0}


def test_a_parent_is_charged_for_its_child_with_the_discount():
    child = subtask(free_machine([WALK]))
    parent = subtask(free_machine([], ["child"]), children={"child": child})
    *_, results, steps = play(parent, gamma=0.5)
    assert results["cost"][0] == 3
    assert steps[["depth", "cost", "discount"]].tolist() == [(1, 1, 0.5)] * 3 + [(0, 1.75, 0.125)]


def test_a_parent_that_ends_takes_its_child_with_it():
    machine = {"start": Start("go"), "go": Call("far", "stop"), "stop": Stop()}
    parent = subtask(machine, goal=2, children={"far": subtask(free_machine([WALK]), goal=5)})
    assert play(parent)[2]["actions"][0] == 2


def test_a_machine_takes_the_first_state_that_applies():
    machine = {
        "start": Start(["first", "stop"]),
        "first": Act(WALK, ["first", "stop"], when=[at_start]),
        "stop": Stop(),
    }
    assert play(subtask(machine))[2].tolist() == [(1.0, 1, False)]


@pytest.mark.parametrize("machine", [free_machine([REST]), {"start": Start("a"), "a": Choice(["a"])}])
def test_a_dialogue_that_never_ends_is_cut_short(machine):
    assert play(subtask(machine))[2]["cut"][0]


def test_one_seed_gives_one_result():
    costs = [play(subtask(free_machine([WALK])), 2000, seed, 0.5)[2]["cost"] for seed in (1, 1, 2)]
    assert (costs[0] == costs[1]).all() and (costs[0] != costs[2]).any()
    assert costs[0].mean() == pytest.approx(6, abs=0.2)


def test_a_precondition_may_read_only_what_the_learner_sees():
    def peek(view):
        return view.secret == 7

    with pytest.raises(AskwellError, match="peek reads secret"):
        play(subtask(free_machine([Rule("walk", walk, [peek])])))


def test_a_variable_out_of_range_is_named():
    with pytest.raises(AskwellError, match="place is 6"):
        play(subtask(free_machine([WALK]), goal=9))


def test_a_state_space_too_large_is_refused_with_its_size():
    root = Subtask("vast", free_machine([WALK]), {"place": 10**6, "secret": 10**6}, observe)
    with pytest.raises(AskwellError, match="1,000,000,000,000 states"):
        play(root)


@pytest.mark.skipif(not ENABLED, reason="the compiler is off")
def test_a_rule_that_cannot_be_compiled_is_named():
    def wander(world, goal):
        return world.plaice

    with pytest.raises(AskwellError, match=r"test_loop.py:\d+: wander cannot be compiled: .*plaice"):
        play(subtask(free_machine([Rule("wander", wander)])))


def test_an_error_in_a_rule_reaches_python():
    def trip(world, goal):
        if world.place == 0:
            raise KeyError("tripped")
        return 1.0

    with pytest.raises(KeyError, match="tripped"):
        play(subtask(free_machine([Rule("trip", trip)])))


def test_a_rule_may_have_an_argument_of_its_own():
    def leap(world, length):
        world.place += length
        return 1.0

    assert play(subtask(free_machine([Rule("leap", leap, argument=2)]), goal=4))[2]["actions"][0] == 2


def test_preconditions_give_the_advice_in_their_own_order():
    advice = {"rest": at_start, "walk": lambda view: view.place < 2}
    machine = {**free_machine([WALK, REST]), "choose": Choice(["walk", "rest"], advice=advice)}
    runner, *_ = play(subtask(machine))
    assert runner.states.rows["advice"][:3].tolist() == [1, 0, -1]


def test_a_subtask_may_see_the_first_elements_of_an_array():
    def in_binary(world, view, goal):
        for i in range(3):
            words(view)[i] = world.place >> i & 1

    root = Subtask("bits", free_machine([WALK]), {"bits": [2, 2]}, in_binary, arrived, argument=6)
    runner = Runner(Model(root, record(bits=(int, 3)), begin), new(WORLD))
    runner.simulate(runner.run(Learner(new(WORLD), at_random)), 1)
    assert runner.states.use.count == 4
    assert runner.layout.decode(runner.states.rows[2].key)[1] == {"bits[0]": 0, "bits[1]": 1}
