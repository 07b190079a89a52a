"""Fixtures for tests that need a speech model. They skip where none can be had."""

import pytest

from askwell.errors import AskwellError
from askwell.speech.models import recogniser_folder
from askwell.speech.voice import Voice


@pytest.fixture(scope="session")
def recogniser_model():
    try:
        return recogniser_folder()
    except AskwellError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def voice():
    try:
        return Voice(steady=True)
    except AskwellError as error:
        pytest.skip(error.cause)
