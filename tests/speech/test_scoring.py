import pytest
from hypothesis import given
from hypothesis import strategies as st

from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.speech.recognition import Hearing
from askwell.speech.scoring import best_acts, readings
from askwell.task.loading import load_task

TASK = load_task("restaurant")
PARSER = Parser(TASK)
READ_BACK = Context("booking", [{"act": "confirm", "goal": "booking", "slot": "people", "value": 2}])


def heard(asked, shares, fit=-0.3, parser=PARSER):
    context = asked if isinstance(asked, Context) else Context.asking(TASK, asked)
    return readings(parser, [Hearing(text, share, fit) for text, share in shares.items()], context)


def test_spellings_of_one_value_are_no_doubt():
    [reading] = heard("people", {"five": 0.4, "5": 0.3, "Five people.": 0.3})
    assert 0.95 < reading.confidence < 1


def test_only_the_value_in_doubt_loses_confidence():
    food, area = best_acts(heard("restaurant", {"italian in the north": 0.6, "indian in the north": 0.4}))
    assert (food["value"], area["value"]) == ("italian", "north")
    assert 0.5 < food["confidence"] < 0.7 < 0.95 < area["confidence"]


def test_a_poor_fit_to_the_sound_lowers_confidence():
    assert (
        heard("people", {"five": 1}, fit=-2)[0].confidence < heard("people", {"five": 1})[0].confidence - 0.1
    )


def test_an_answer_to_the_question_beats_likelier_nonsense():
    assert best_acts(heard("people", {"Sticks.": 0.8, "Six.": 0.2}))[0]["value"] == 6


def test_consent_gains_nothing_from_the_nonsense_around_it():
    assert heard(READ_BACK, {"Guess.": 0.9, "Yes.": 0.1}) == []
    assert heard(READ_BACK, {"Yes.": 0.6, "Guess.": 0.4})[0].confidence == pytest.approx(0.6, abs=0.02)


def test_a_clipped_five_does_not_end_the_call():
    assert heard("people", {"Bye.": 1}) == []
    assert heard("people", {"Goodbye.": 1})[0].acts == [{"act": "bye"}]


def test_an_authors_parser_is_scored_too():
    def parser(text, context):
        return [{"act": "inform", "slot": "food", "value": text}]

    scored = heard("food", {"thai": 0.5, "greek": 0.5}, parser=parser)
    assert [confidence for _, confidence in scored] == pytest.approx([0.49, 0.49], abs=0.01)


@given(st.dictionaries(st.sampled_from(["two", "2", "ten", "Bye.", "help", "um", "no"]), st.floats(1e-9, 1)))
def test_confidences_are_probabilities(shares):
    confidences = [confidence for _, confidence in heard("people", shares)]
    assert all(confidence > 0 for confidence in confidences)
    assert sum(confidences) < 1
    assert confidences == sorted(confidences, reverse=True)
