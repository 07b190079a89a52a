"""Tiny models whose right answers are plain, and the slips that their authors make."""

import pytest

from askwell.engine.compiling import ENABLED
from askwell.errors import AskwellError
from askwell.learning.methods import ALGORITHMS
from askwell.models import (
    Act,
    Choice,
    InformationModel,
    Method,
    Model,
    Rule,
    Side,
    Start,
    Stop,
    Subtask,
    Trainer,
    UpdateRule,
    compiled,
    free_machine,
    new,
    record,
)

PRICE = 1.0


def begin(world, seed):
    world.done = False


def observe(world, view, argument):
    view.x = 0


def done(world, argument):
    return world.done


def idle(world, argument):
    return 1.0


def end(world, argument):
    world.done = True
    return 5.0


def priced(world, argument):
    world.done = True
    return PRICE


def forgetful(world, argument):
    world.done = True


@compiled
def peek(view):
    return view.y == 1


END = Rule("end", end)


def trainer(machine, method="q-learning", view=None, **parts):
    root = Subtask("root", machine, {"x": 1}, observe, done)
    return Trainer(Model(root, view or record(x=int, y=int), begin, **parts), new(record(done=bool)), method)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_choice_that_runs_into_the_limit_is_learnt_to_be_dear(algorithm):
    machine = {
        "s": Start("c"),
        "c": Choice(["end", "nag"]),
        "end": Act(END, "s"),
        "nag": Act(Rule("nag", idle), "nag"),
    }
    learner = trainer(machine, Method(algorithm, epsilon=0.2), limit=100)
    learner.train(500)
    assert learner.test(10).cost == 5


@pytest.mark.parametrize("algorithm", ["q-learning", "hsmq", "maxq-0"])
def test_a_step_is_learnt_from_before_the_next_is_chosen(algorithm):
    learner = trainer(free_machine([Rule("a", idle), Rule("b", idle), END]), Method(algorithm, epsilon=0))
    assert learner.train(1).uses == {"a": 1, "b": 1, "end": 1}


def test_the_callers_answer_is_discounted_as_the_action_is():
    learner = trainer(free_machine([END]), Method(gamma=0.5), caller=lambda world: 10.0, finish=idle)
    learner.train(10)
    assert learner.entries()[0].costs == {"end": 15.5}


def test_a_rule_reads_a_global_as_it_is_when_the_trainer_is_made(monkeypatch):
    for price in (1.0, 9.0):
        monkeypatch.setitem(globals(), "PRICE", price)
        assert trainer(free_machine([Rule("buy", priced)])).test(1).cost == price


def test_a_rule_may_be_called_start_or_choose():
    learner = trainer(free_machine([Rule("choose", idle), Rule("start", end)]))
    learner.train(200)
    assert learner.test(1).uses == {"choose": 0, "start": 1}


def information_model(*actions):
    return InformationModel(Side({}, actions, action_control="learn"), Side({}, []))


def wait(state):
    state.cost += 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: free_machine([END, END]), "two options called end"),
        (lambda: trainer(free_machine([END]), view=record(x=bool)), "x is no int"),
        (lambda: trainer({"s": Start("a"), "a": Act(end, "s")}), "state a of root needs a Rule"),
        (lambda: trainer({"s": Start("z"), "z": Stop}), r"is no Start\(\)"),
        (lambda: trainer(free_machine([Rule("end", end, when=peek)])), "a list of functions"),
        (lambda: trainer(free_machine([Rule("end", end, [lambda view: peek(view)])])), "reads y"),
        (lambda: information_model(UpdateRule("wait", wait, when=peek)), "its `when`"),
        (lambda: information_model(UpdateRule("wait", lambda state, n=1: None)), "default argument"),
        (
            lambda: Trainer(
                information_model(UpdateRule("wait", wait)).model, information_model().new_world()
            ),
            "not made for this model",
        ),
    ],
)
def test_a_slip_gets_a_message(make, message):
    with pytest.raises(AskwellError, match=message):
        make()


@pytest.mark.skipif(not ENABLED, reason="the compiler is off")
@pytest.mark.parametrize(
    ("effect", "message"), [(forgetful, "forgetful .* returns nothing"), (wait, "wait .* takes 1 param")]
)
def test_an_effect_of_the_wrong_shape_is_named(effect, message):
    with pytest.raises(AskwellError, match=message):
        trainer(free_machine([Rule("act", effect)]))
