# ruff: noqa: F811
import io

import pytest
import soundfile
from browsers import chromium, watched_page
from playwright.sync_api import expect
from servers import post, serving
from speech_models import recogniser_model, voice  # noqa: F401

import askwell
from askwell.server.app import create_app


@pytest.fixture(scope="module")
def client(recogniser_model, tmp_path_factory):
    agent = askwell.load("restaurant", strategy="handcrafted")
    with serving(create_app(agent, tmp_path_factory.mktemp("db") / "calls.db")) as client:
        yield client


@pytest.fixture(scope="module")
def recording(voice):
    return voice.wav("I would like Italian food.")


def test_an_upload_is_a_turn_and_counts_once(client, recording):
    path = f"/conversations/{post(client, '/conversations')['id']}"
    first, again = (
        client.post(f"{path}/audio", content=recording, headers={"Idempotency-Key": "k"}).json()
        for _ in range(2)
    )
    assert first["values"] == {"restaurant": {"food": "italian"}}
    assert "italian" in first.pop("heard")["text"].lower()
    assert first.items() <= again.items()
    assert len(client.get(path).json()["turns"]) == 1


def test_a_bad_upload_is_explained_and_changes_nothing(client, recording):
    path = f"/conversations/{post(client, '/conversations')['id']}"
    before, long = client.get(path).json(), io.BytesIO()
    soundfile.write(long, [0.0] * 8000 * 70, 8000, format="WAV")
    for body, cause in (b"", "empty"), (b"not a sound", "recording"), (long.getvalue(), "seconds"):
        response = client.post(f"{path}/audio", content=body)
        assert (response.status_code, cause in response.json()["error"]) == (422, True), response.text
    assert "--data-binary" in client.post(f"{path}/audio", files={"audio": recording}).json()["error"]
    assert client.get(path).json() == before


def test_the_last_reply_is_spoken_whole_or_by_the_sentence(client, voice):
    path = f"/conversations/{post(client, '/conversations')['id']}/voice"
    whole, first = (
        soundfile.info(io.BytesIO(client.get(url).content)) for url in (path, f"{path}?sentence=0")
    )
    assert whole.duration > first.duration > 0.3
    assert client.get(f"{path}?sentence=9").status_code == 204


def test_a_missing_model_is_the_servers_fault_and_says_how_to_get_it(
    shared, recording, monkeypatch, tmp_path
):
    monkeypatch.setenv("ASKWELL_RECOGNISER", str(tmp_path))
    response = shared.post(f"/conversations/{post(shared, '/conversations')['id']}/audio", content=recording)
    assert response.status_code == 501 and "download" in response.json()["error"]


@pytest.mark.parametrize("held", ["key", "button"])
def test_a_visitor_holds_to_talk_and_is_answered_aloud(client, recording, tmp_path, held):
    (tmp_path / "caller.wav").write_bytes(recording)
    microphone = (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path / 'caller.wav'}",
    )
    with chromium(*microphone) as browser, watched_page(browser) as page:
        page.goto(str(client.base_url))
        expect(page.get_by_label("Your message")).to_be_focused()
        button = page.get_by_role("button", name="Hold to talk")
        button.hover()
        page.keyboard.down("Space") if held == "key" else page.mouse.down()
        expect(button).to_have_attribute("aria-pressed", "true")
        page.wait_for_timeout(2000 * soundfile.info(tmp_path / "caller.wav").duration)
        page.keyboard.up("Space") if held == "key" else page.mouse.up()

        expect(page.locator(".caller .bubble")).to_contain_text("italian", ignore_case=True)
        expect(page.locator(".beliefs")).to_contain_text("italian")
        expect(page.locator("audio")).not_to_have_js_property("currentTime", 0)
        expect(page.get_by_role("alert")).to_be_empty()
