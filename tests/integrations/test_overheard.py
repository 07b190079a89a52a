import pytest

from askwell.integrations.overheard import is_echo, is_invented, is_part_of

PROMPT = "Thai food. Would you like to sit inside or on the terrace?"


@pytest.mark.parametrize("text", ["", " ...", "Thank you.", "Thanks for watching!", "you"])
def test_what_recognisers_make_of_silence(text):
    assert is_invented(text)
    assert not is_invented(f"no {text}")


@pytest.mark.parametrize("text", [PROMPT, "would you like to set inside or on the terrace"])
def test_echoes(text):
    assert is_echo(text, PROMPT)


@pytest.mark.parametrize(
    ("text", "final"), [("thai food", True), ("like to sit inside", True), ("would", False)]
)
def test_parts_of_a_prompt_that_is_playing(text, final):
    assert is_part_of(PROMPT, text, final)


@pytest.mark.parametrize("text", ["on the terrace", "no, to sit inside", f"{PROMPT} The terrace"])
def test_answers_in_the_prompts_words_are_no_echoes(text):
    assert not is_echo(text, PROMPT)
    assert not is_part_of(PROMPT, text, final=True)
