"""The thesis's simulator and learners, in simulation."""

import dataclasses

import numpy as np
import pytest

from askwell.engine import loop
from askwell.engine.running import Learner, Runner
from askwell.errors import AskwellError
from askwell.models import Method, Trainer, count_pairs, new, record
from askwell.papers.thesis import systems
from askwell.papers.thesis.actions import RULES
from askwell.papers.thesis.setups import Setup, turns
from askwell.slotfilling.kernel import heard

ERRORS = ("lost", "swapped", "inserted", "missed", "flipped")
# A perfect line with high confidence, and a caller who gives just what is asked.
PERFECT = systems.noise().but(
    line=dict.fromkeys(ERRORS, 0),
    confidence={"right": (0, 0, 1)},
    habits={"answers": 1, "volunteers": 0, "mishears": 0},
)


def given_option(memory, run, step):
    option, memory.option = memory.option, loop.PAUSE
    return option


class ByHand:
    """A fully learnt hierarchy whose choices the test makes."""

    def __init__(self, system, noise=PERFECT):
        self.call, self.memory = systems.new_world(system, noise), new(record(option=int), option=loop.PAUSE)
        self.runner = Runner(systems.model(system, "free"), self.call)
        self.run = self.runner.run(Learner(self.memory, given_option))
        self.begin(0)

    def begin(self, dialogue):
        loop.begin(self.run, dialogue)
        loop.play(self.run)

    @property
    def step(self):
        return self.run.steps[self.run.now.steps]

    @property
    def view(self):
        return self.runner.layout.decode(int(self.runner.states.rows[self.step.row].key))[1]

    @property
    def subtask(self):
        return self.runner.layout.nodes[self.step.node][0].name

    @property
    def options(self):
        return self.runner.layout.options(self.step.node)

    def take(self, *options):
        """Returns what the options cost."""
        before = self.run.now.cost
        for option in options:
            self.memory.option = self.options.index(option)
            loop.play(self.run)
        return self.run.now.cost - before


def test_the_hierarchies_have_the_sizes_in_the_tables():
    def pairs(system, machine="free"):
        return count_pairs(systems.model(system, machine), systems.new_world(system, PERFECT))

    assert (pairs("flat"), pairs("flight"), pairs("travel")) == (2_812_500, 17_854, 769_675 + 15_480)
    assert pairs("travel", "tight") < pairs("travel", "loose") < pairs("travel") / 2
    layout = ByHand("travel").runner.layout
    assert (len(layout.subtasks), {rule.name for rule in layout.rules}) == (21, set(RULES))
    assert (len(RULES), sum(len(goal.slots) for goal in systems.task("travel").goals)) == (15, 26)


def test_the_handcrafted_strategy_on_a_perfect_line():
    uses = Trainer(systems.model("flat", "handcrafted"), systems.new_world("flat", PERFECT)).test(20_000).uses
    assert uses.pop("dbq+sta") == pytest.approx(1 / 0.9, abs=0.01)
    assert {name: n for name, n in uses.items() if n} == {
        "req": 1,
        "acc": 3,
        "sic+req": 3,
        "sec": 2,
        "pre+ofr": 1,
    }


@pytest.mark.parametrize("action", ["apo+req", "sic+req", "mic+req", "sec", "mec", "acc", "apo+ofr"])
def test_an_illegal_action_only_wastes_a_turn(action):
    dialogue = ByHand("flat")
    before = dialogue.view
    assert (dialogue.take(action), dialogue.view) == (1, before)


def test_the_rewards_of_equation_5_7():
    dialogue = ByHand("flight")
    assert dialogue.take("terminal", "pre+ofr") == 10 and dialogue.subtask == "booking"
    assert dialogue.take("mandatory", "req", "req", "sec") == 3
    assert dialogue.take("req", "acc", "req", "acc", "mic+req") == 5
    assert dialogue.take("sec") == 0 and dialogue.subtask == "booking"
    assert dialogue.take("mandatory") == 1


def test_the_rewards_of_equation_5_9():
    dialogue = ByHand("travel")
    assert [dialogue.take(option) for option in ("clo", "gre", "gre", "hotel")] == [10, 1, 10, 10]
    assert dialogue.take("initial", "req", "sec") == 1
    assert [dialogue.take(option) for option in ("initial", "terminal", "pre+ofr")] == [10, 10, 10]
    assert dialogue.take("mandatory") == 0


def test_the_caller_and_the_line_have_the_rates_in_the_tables():
    dialogue, asked, others, right, levels = ByHand("flat", systems.noise("d3")), [], [], [], []
    for number in range(4000):
        dialogue.begin(number)
        dialogue.take("req")
        meant, got = (acts["acts"][: acts["count"]] for acts in (dialogue.call.meant, dialogue.call.heard))
        got = got[got["kind"] == heard.INFORM]
        assert 5 not in {*meant["slot"], *got["slot"]}
        asked.append(0 in meant["slot"])
        others.append(np.isin([1, 2, 3, 4], meant["slot"]).mean())
        right += [pair in got[["slot", "value"]].tolist() for pair in meant[["slot", "value"]].tolist()]
        levels += (got["confidence"] * 3).astype(int).tolist()
    assert np.mean(asked) == pytest.approx(0.8 + 0.2 * 0.6**4, abs=0.02)
    assert np.mean(others) == pytest.approx(0.4, abs=0.02)
    assert np.mean(right) == pytest.approx(1 - 2 * 0.2 / 3, abs=0.02)
    assert np.bincount(levels) / len(levels) == pytest.approx([0.5, 0.25, 0.25], abs=0.02)


def test_a_return_flight_ends_early_when_the_caller_changes_the_flight_out():
    dialogue, went_back = ByHand("travel"), 0
    slots, wishes = dialogue.call.slots, dialogue.call.wishes
    for number in range(200):
        dialogue.begin(number)
        while dialogue.run.now.depth:
            before, option = dialogue.subtask, dialogue.options[dialogue.step.advice]
            dialogue.take(option)
            if (before, option, dialogue.subtask) == ("inbound", "rel", "flights"):
                went_back += 1
                assert dialogue.view["goal"] == 1
        assert (slots["value"] == wishes["value"])[slots["known"]].all()
    assert went_back


def test_a_warm_start_is_the_handcrafted_strategy():
    setup = Setup("travel", "tight")
    method = dataclasses.replace(setup.trainer(0).method, epsilon=0)
    warm = Trainer(setup.model, systems.new_world("travel", systems.noise()), method).train(100)
    assert warm.uses == pytest.approx(Setup("travel", "handcrafted").trainer(0).train(100).uses)


def test_a_fully_learnt_strategy_loops_and_the_tighter_machine_or_back_off_cures_it():
    free, tight = (Setup("travel", machine, stalls=True).trainer(0) for machine in ("free", "tight"))
    for trainer in (free, tight):
        trainer.train(10_000)
    assert free.test(500).cut > 0 == free.test(500, back_off=True).cut == tight.test(500).cut
    assert turns(tight.test(500)) < 0.9 * turns(Setup("travel", "handcrafted").trainer(0).test(500))


@pytest.mark.parametrize("algorithm", ["maxq-0", "monte-carlo"])
def test_the_other_learners_also_shorten_flight_bookings(algorithm):
    world, method = systems.new_world("flight", systems.noise("d3")), Method(algorithm, epsilon=0.05)
    trainer = Trainer(systems.model("flight", "loose"), world, method)
    trainer.train(30_000)
    assert turns(trainer.train(2000)) < turns(Setup("flight", "handcrafted", "d3").trainer(0).test(2000))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: systems.model("travel", "tigth"), "Did you mean tight"),
        (lambda: systems.noise("even"), "d1, d2"),
    ],
)
def test_an_unknown_name_is_refused(make, message):
    with pytest.raises(AskwellError, match=message):
        make()
