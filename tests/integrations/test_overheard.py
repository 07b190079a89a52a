import pytest

from askwell.integrations.overheard import Echoes, is_invented

PROMPT = "Thai food, and the code 0 1 9, 7 0 5. Would you like to sit inside or on the terrace?"


@pytest.fixture
def echoes():
    echoes = Echoes()
    echoes.expect("What kind of food would you like?")
    return echoes


@pytest.fixture
def clean_line(echoes):
    echoes.expect(PROMPT)
    return echoes


@pytest.fixture
def echoing_line(echoes):
    assert echoes.include("what kind of food would you like", over_prompt=True, final=True)
    echoes.expect(PROMPT)
    return echoes


@pytest.mark.parametrize("text", ["", " ...", "Thank you.", "Thanks for watching!", "you"])
def test_what_recognisers_make_of_silence(text):
    assert is_invented(text)
    assert not is_invented(f"no {text}")


@pytest.mark.parametrize("text", [PROMPT, "would you like to sit inside", "what kind of food"])
def test_this_prompt_and_the_one_before_are_echoes_at_any_time(clean_line, text):
    assert clean_line.include(text, over_prompt=False, final=True)


def test_an_unfinished_transcript_may_be_the_start_of_an_echo(clean_line):
    assert clean_line.include("thai", over_prompt=True, final=False)


@pytest.mark.parametrize("text", ["on the terrace", "no, to sit inside", f"{PROMPT} The terrace"])
def test_a_caller_may_interrupt_in_the_prompts_words(clean_line, text):
    assert not clean_line.include(text, over_prompt=True, final=True)


@pytest.mark.parametrize("text", ["705", "the coat 019", "Tie food", "in cider on the terrace"])
def test_a_line_that_echoes_has_its_misheard_pieces_dropped(echoing_line, text):
    assert echoing_line.include(text, over_prompt=True, final=True)


def test_a_line_that_echoes_still_carries_objections_and_answers(echoing_line):
    assert not echoing_line.include("no, not Thai food", over_prompt=True, final=True)
    assert not echoing_line.include("on the terrace", over_prompt=False, final=True)
    assert not echoing_line.include("0 1 9 7 0 6", over_prompt=False, final=True)
