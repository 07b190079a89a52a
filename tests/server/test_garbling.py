from random import Random

import pytest
from servers import post

from askwell.server.garbling import Garbler
from askwell.task.loading import load_task

SAID = "Cheap thai food, in the centre, at 7:30"


@pytest.fixture(scope="module")
def garble():
    return Garbler(load_task("restaurant"))


def test_more_noise_does_more_damage_and_lowers_the_confidence(garble):
    slight, awful = ([garble(SAID, level, Random(seed)) for seed in range(300)] for level in (0.25, 1))
    assert garble(SAID, 0, Random(0)) == (SAID, 0.97)
    assert sum(text == SAID for text, _ in slight) > 3 * sum(text == SAID for text, _ in awful)
    assert sum(confidence for _, confidence in slight) > 1.5 * sum(confidence for _, confidence in awful)


def test_a_value_is_lost_or_swapped_for_another_of_its_slot(garble):
    heard = {garble("Cheap", 1, Random(seed))[0] for seed in range(100)}
    assert heard == {"Cheap", "moderate", "expensive", ""}


def test_the_server_answers_what_was_heard_and_garbles_a_repeat_alike(shared):
    changed = 0
    for number in range(20):
        path = f"/conversations/{post(shared, '/conversations')['id']}"
        reply = post(shared, f"{path}/turns?noise=1", {"text": "terrace"}, key=str(number))
        assert post(shared, f"{path}/turns?noise=1", {"text": "terrace"}, key=str(number)) == reply
        assert shared.get(path).json()["turns"] == [reply["heard"]]
        changed += reply["heard"]["text"] != "terrace"
    assert 5 < changed < 20
    assert shared.post(f"{path}/turns?noise=loud", json={"text": "hi"}).status_code == 422
