import itertools

import numpy as np
import pytest

from askwell.errors import AskwellError
from askwell.models import FINISH, Trainer, count_pairs, states_of, transcript
from askwell.papers.heeman import flights
from askwell.papers.heeman.database import Database, count
from askwell.papers.heeman.experiment import METHOD
from askwell.papers.heeman.flights import GROUPS, flight_task


def start(group, database=None):
    task = flight_task(group, database)
    world = task.new_world()
    return Trainer(task.model, world, METHOD), world


def listed(counts):
    """Every flight, as a row of its five values."""
    whole = counts[1:, 1:, 1:, 1:, 1:]
    return np.repeat(np.argwhere(whole) + 1, whole[whole > 0], axis=0)


def test_a_query_counts_the_flights_that_match():
    counts = Database().arrays()["counts"]
    table = listed(counts)
    assert len(table) == 14_000 and (table[:, 0] != table[:, 1]).all()
    for query, flight in itertools.product(range(32), table[::3000]):
        used = [query >> parameter & 1 == 1 for parameter in range(5)]
        assert count(counts, flight, query) == (table[:, used] == flight[used]).all(1).sum()


def test_the_baseline_leaves_exactly_one_rule_in_each_state():
    trainer, _ = start("baseline")
    assert trainer.train(5000).cut == 0
    allowed = trainer.runner.states.rows["allowed"][: trainer.runner.states.use.count]
    assert {int(options).bit_count() for options in allowed} == {1}


@pytest.mark.parametrize("group", ["baseline", "none"])
def test_a_dialogues_cost_can_be_worked_out_from_its_moves_and_the_flights(group):
    trainer, world = start(group)
    table, user = listed(Database().arrays()["counts"]), states_of(world)[1]
    for _ in range(300):
        cost, expected, shown, found = trainer.train(1).cost, 0.0, np.zeros(len(table), bool), None
        same = table == user["values"]
        moves = [move for move in transcript(world) if move.speaker == "system"]
        for move in moves[:50]:
            if move.act == flights.QUERY:
                found = same[:, [move.about >> p & 1 == 1 for p in range(5)]].all(1)
            expected += 2 + 0.01 * found.sum() if move.act == flights.QUERY else 1
            if move.act == flights.OUTPUT and found is not None:
                shown |= found
                expected += (0, 8, 16, 25)[np.searchsorted([5, 12, 30], found.sum())]
        wanted = same.all(1) if same.all(1).any() else same[:, user["flexible"] == 0].all(1)
        assert cost == pytest.approx(expected + 90 * (wanted.any() and not (wanted & shown).any()))
        assert moves[-1].act == FINISH


def test_each_group_of_preconditions_leaves_less_to_learn():
    pairs = [count_pairs(flight_task(group).model, flight_task(group).new_world()) for group in GROUPS]
    assert pairs[0] == 6**5 * 2 * 2 * 5 * 2 * 13
    assert pairs == sorted(set(pairs), reverse=True)


def test_learning_beats_the_baseline():
    trainer, _ = start("partial")
    trainer.train(30_000)
    assert trainer.test(5000).cost < 0.9 * start("baseline")[0].test(5000).cost


def test_users_who_bend_on_nothing_never_relax():
    trainer, world = start("baseline", Database(flights=500, flexible=(0,) * 5))
    moves = [move for _ in range(50) if trainer.train(1) for move in transcript(world)]
    assert {move.value for move in moves if move.act == flights.RELAX} == {flights.NO}


def test_an_unknown_group_is_named():
    with pytest.raises(AskwellError, match="Did you mean partial"):
        flight_task("partail")
