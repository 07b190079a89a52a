import json
from datetime import date

import pytest
from browsers import chromium, watched_page
from servers import BOOKING, PHONE, WANTS, answer, post, say, serving
from speech_models import recogniser_model, voice  # noqa: F401

from askwell.analysis.study.design import QUESTIONS, Request, Setting, plan
from askwell.analysis.study.folder import Folder
from askwell.analysis.study.page import publish
from askwell.errors import AskwellError
from askwell.server.study.app import create_study_app
from askwell.server.study.simulation import simulate
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.strategy import SIMPLEST, Strategy, handcrafted
from askwell.task.loading import examples, load_task

ME = {"secret": "the first participant"}
FOURS = dict.fromkeys(QUESTIONS, 4)
NOTE = "<img src=x onerror=alert(1)> & co"


def begin(path, task, cards=None, **setting):
    noise = load_noise("telephone")
    strategies = {
        "handcrafted": handcrafted(task, noise),
        "simplest": Strategy.of("simplest", task, noise, [SIMPLEST] * len(task.goals)),
    }
    request = Request(orders=["HS", "SH"], cards=cards, today=date(2030, 1, 7), setting=Setting(**setting))
    folder = Folder(path / "study")
    folder.begin(request, lambda: plan(request, task, strategies))
    return folder


@pytest.fixture
def bookings(tmp_path):
    (tmp_path / "task.yaml").write_text(BOOKING)
    (tmp_path / "cards.yaml").write_text(
        json.dumps({"cards": [{"goals": {"booking": WANTS}, "note": NOTE}] * 2})
    )
    return lambda **setting: begin(
        tmp_path, load_task(tmp_path / "task.yaml"), tmp_path / "cards.yaml", **setting
    )


def call(client, place=1, who=ME):
    post(client, "/study/join", who)
    return client.get(f"/conversations/{post(client, '/study/call', who | {'place': place})['call']}").json()


def finish(client, reply, wants=WANTS):
    while not reply["outcome"]:
        reply = say(client, reply, answer(reply, wants))


def test_participants_take_the_orders_in_turn_and_are_not_told_the_strategy(bookings):
    folder = bookings()
    with serving(create_study_app(folder)) as client:
        for number in range(3):
            who = {"secret": f"participant number {number}"}
            for place in (1, 2):
                finish(client, call(client, place, who))
                assert "handcrafted" not in str(post(client, "/study/state", who))
                state = post(client, "/study/answers", who | {"place": place, "answers": FOURS})
            assert state["stage"] == "finished"
    orders = [[each.strategy[0] for each in person.calls] for person in folder.participants()]
    assert orders == [["h", "s"], ["s", "h"], ["h", "s"]]


def test_a_restart_and_repeated_requests_lose_and_add_nothing(bookings):
    folder = bookings()
    with serving(create_study_app(folder)) as client:
        reply = call(client)
        reply = say(client, reply, answer(reply))
    with serving(create_study_app(folder)) as client:
        assert call(client)["text"] == call(client, place=2)["text"] == reply["text"]
        assert client.post("/study/answers", json=ME | {"place": 1, "answers": FOURS}).status_code == 409
        finish(client, reply)
        for wrong in (FOURS | {"task_easy": 6}, FOURS | {"task_easy": True}, {"task_easy": 3}):
            assert client.post("/study/answers", json=ME | {"place": 1, "answers": wrong}).status_code == 422
        for answers in (FOURS, dict.fromkeys(QUESTIONS, 1)):
            assert post(client, "/study/answers", ME | {"place": 1, "answers": answers})["place"] == 2
    [person] = folder.participants()
    assert [(each.answers, each.goals) for each in person.calls] == [(FOURS, {"booking": True})]


def test_a_participant_who_comes_back_sees_what_they_typed_not_what_was_heard(bookings):
    typed = "on the terrace for two people if that is at all possible for you today"
    with serving(create_study_app(bookings(garble=1))) as client:
        reply = post(client, f"/conversations/{call(client)['id']}/turns?noise=1", {"text": typed}, "key")
        assert post(client, "/study/state", ME)["said"] == [typed] != [reply["heard"]["text"]]


def test_a_private_value_is_judged_but_not_kept(bookings):
    folder = bookings(garble=0.01)
    with serving(create_study_app(folder)) as client:
        reply = call(client)
        reply = post(client, f"/conversations/{reply['id']}/turns?noise=0.01", {"text": "phone 0777123456"})
        finish(client, reply, WANTS | {"phone": "0777123456"})
    assert folder.participants()[0].calls[0].goals == {"booking": False}
    assert not any(b"0777123456" in path.read_bytes() for path in folder.path.rglob("*") if path.is_file())


def test_a_private_value_that_the_line_loses_is_not_kept_as_a_transcript(bookings):
    folder = bookings(garble=1)
    with serving(create_study_app(folder)) as client:
        # The key settles the garbling, and this one loses the first word.
        reply = post(client, f"/conversations/{call(client)['id']}/turns?noise=1", {"text": PHONE}, "26")
    assert reply["heard"]["text"] == "" and not list(folder.path.glob("turns/*"))


@pytest.mark.parametrize("heard", ["terrace for zabriskie", "terrace"])
def test_the_files_of_a_turn_go_once_it_proves_private(tmp_path, heard):
    (tmp_path / "task.yaml").write_text(
        BOOKING.replace("phone: {type: digits, length: 10", "surname: {type: text")
    )
    folder = begin(tmp_path, load_task(tmp_path / "task.yaml"), garble=0.01)
    with serving(create_study_app(folder)) as client:
        reply = say(client, call(client), {"text": heard})
        reply = post(client, f"/conversations/{reply['id']}/turns?noise=0.01", {"text": "two people"}, "1")
        folder.turn_file(1, 1, 1, ".txt").write_text("terrace for zabriskie")
        folder.turn_file(1, 1, 1, ".webm").write_bytes(b"sound")
        say(client, reply, {"text": "my surname is zabriskie"})
    assert [path.name for path in folder.path.glob("turns/*")] == ["001-1-02.txt"]


def test_a_phone_shows_the_whole_card_and_the_message_box_during_a_call(tmp_path):
    from playwright.sync_api import expect

    wants = {"day": "tomorrow", "time": "19:30", "people": 2, "seating": "terrace", "phone": PHONE}
    card = {"goals": {"restaurant": {"food": "italian", "area": "any"}, "booking": wants}}
    (tmp_path / "cards.yaml").write_text(json.dumps({"cards": [card] * 2}))
    folder = begin(tmp_path, load_task("restaurant"), tmp_path / "cards.yaml")
    with (
        serving(create_study_app(folder)) as client,
        chromium() as browser,
        watched_page(browser, viewport={"width": 360, "height": 640}) as page,
    ):
        page.goto(str(client.base_url))
        page.get_by_role("button", name="I agree").click()
        page.get_by_role("button", name="Start the call").click()
        box = page.get_by_label("Your message")
        for count, text in enumerate(("italian food", "help", "help"), 2):
            box.fill(text)
            box.press("Enter")
            expect(page.locator(".message.agent")).to_have_count(count)
        expect(page.locator("#card dd")).to_have_count(7)
        for part in (*page.locator("#card dd").all(), box):
            expect(part).to_be_in_viewport(ratio=0.99)


def test_a_value_that_fits_two_slots_does_not_stop_the_report(tmp_path):
    folder = begin(tmp_path, load_task("flights"))
    with serving(create_study_app(folder)) as client:
        reply = say(client, call(client), {"text": "Porto"})
        assert reply["acts"][-1]["act"] == "which"
        post(client, f"/conversations/{reply['id']}/hangup", {})
        post(client, "/study/state", ME)
    assert publish(folder)["all"]["calls"]["handcrafted"] == 1


def test_a_call_is_stopped_at_the_third_identical_reply(bookings):
    folder = bookings(stop_after=3)
    with serving(create_study_app(folder)) as client:
        replies = [call(client)]
        while not replies[-1]["outcome"]:
            replies.append(say(client, replies[-1], {"text": "could you repeat that"}))
        assert replies[-4]["acts"] != replies[-3]["acts"] == replies[-2]["acts"] == replies[-1]["acts"]
        state = post(client, "/study/state", ME)
    assert state["stage"] == "questions" and state["stopped"]
    measures = publish(folder)["all"]["measures"]
    assert (measures["stopped"]["means"]["handcrafted"], measures["success"]["means"]["handcrafted"]) == (
        1,
        0,
    )


@pytest.mark.parametrize("name", examples())
def test_simulated_participants_can_do_the_cards_of_any_task(name, tmp_path):
    folder = begin(tmp_path, load_task(name), simulated=True)
    simulate(folder, 2)
    results = publish(folder)
    assert results["completed"] == 2 and results["successful"]["calls"] == {"handcrafted": 2, "simplest": 2}
    assert "word_error" not in results["all"]["measures"]


def test_simulated_participants_are_labelled_repeatable_and_kept_from_people(tmp_path):
    folders = [begin(tmp_path / name, load_task("flights"), simulated=True, garble=0.5) for name in "ab"]
    for folder in folders:
        simulate(folder, 4)
    first, second = map(publish, folders)
    assert first == second and first["simulated"]
    assert all(0 < rate < 0.6 for rate in first["all"]["measures"]["keyword_error"]["means"].values())
    assert "SIMULATED PARTICIPANTS" in (folders[0].path / "report.html").read_text()
    with pytest.raises(AskwellError, match="for people"):
        simulate(begin(tmp_path, load_task("flights")), 1)


def test_the_thesis_preset_runs_from_the_command_line(cli, tmp_path):
    run = cli("study", "--preset", "thesis", "--simulate", 2, "--json", cwd=tmp_path)
    results = json.loads(run.stdout)
    assert ["".join(name[0] for name in order) for order in results["orders"]] == ["dsffsd", "sdffds"]
    assert (
        results["successful"]["calls"]["deterministic"] == results["successful"]["calls"]["semi-learnt"] == 4
    )
    design = Folder(tmp_path / "study-simulated").design()
    assert design.setting.stop_after == 3 and [len(card.goals) for card in design.cards] == [1, 1, 1, 4, 4, 4]
    assert (
        json.loads(cli("study", "--report", "--out", "study-simulated", "--json", cwd=tmp_path).stdout)
        == results
    )


def test_a_reload_at_any_stage_loses_nothing(bookings):
    from playwright.sync_api import expect

    folder = bookings()
    with serving(create_study_app(folder)) as client, chromium() as browser, watched_page(browser) as page:
        box = page.get_by_label("Your message")
        page.goto(str(client.base_url))
        page.get_by_role("button", name="I agree").click()
        expect(page.get_by_text(NOTE)).to_be_visible()
        page.reload()
        page.get_by_role("button", name="Start the call").click()
        box.fill("on the terrace for two people")
        box.press("Enter")
        expect(page.locator(".message.agent")).to_have_count(2)
        box.fill("half typed")
        page.reload()
        expect(page.locator(".message.caller")).to_have_text(["You: on the terrace for two people"])
        expect(box).to_have_value("half typed")
        id = folder.participants()[0].calls[0].id
        while not (last := client.get(f"/conversations/{id}").json())["outcome"]:
            box.fill("yes" if last["acts"][-1]["act"] == "confirm" else PHONE)
            box.press("Enter")
            expect(page.locator(".message.agent")).to_have_count(len(last["turns"]) + 2)

        groups = page.get_by_role("radiogroup")
        groups.first.get_by_label("2").check()
        page.reload()
        expect(groups.first.get_by_label("2")).to_be_checked()
        for group in groups.all()[1:]:
            group.get_by_label("5").check()
        page.get_by_role("button", name="Send my answers").click()

        page.get_by_role("button", name="Start the call").click()
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Give up").click()
        expect(groups).to_have_count(8)
        expect(page.get_by_role("radio", checked=True)).to_have_count(0)
        for group in groups.all():
            group.get_by_label("1").check()
        page.get_by_role("button", name="Send my answers").click()
        expect(page.get_by_text("That was the last call")).to_be_visible()
    [person] = folder.participants()
    assert [(sum(each.answers.values()), each.goals) for each in person.calls] == [
        (37, {"booking": True}),
        (8, {}),
    ]


@pytest.mark.usefixtures("recogniser_model")
def test_a_spoken_turn_is_recorded_and_scored_against_its_transcript(voice, tmp_path):  # noqa: F811
    from playwright.sync_api import expect

    folder = begin(tmp_path, load_task("restaurant"), spoken=True, record=True)
    (tmp_path / "caller.wav").write_bytes(voice.wav("I would like some Italian food, please."))
    microphone = (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path / 'caller.wav'}%noloop",
    )
    with (
        serving(create_study_app(folder)) as client,
        chromium(*microphone) as speaking,
        watched_page(speaking) as tab,
    ):
        tab.goto(str(client.base_url))
        expect(tab.get_by_text("Recordings of your voice are kept")).to_be_visible()
        tab.get_by_role("button", name="I agree").click()
        tab.get_by_role("button", name="Start the call").click()
        button = tab.get_by_role("button", name="Hold to talk")
        expect(button).to_be_focused()
        expect(tab.get_by_label("Your message")).to_be_hidden()
        tab.keyboard.down("Space")
        expect(button).to_have_attribute("aria-pressed", "true")
        tab.wait_for_timeout(4000)
        tab.keyboard.up("Space")
        expect(tab.locator(".message.agent")).to_have_count(2)
        tab.once("dialog", lambda dialog: dialog.accept())
        tab.get_by_role("button", name="Give up").click()
        expect(tab.get_by_role("radiogroup")).to_have_count(8)

    assert folder.turn_file(1, 1, 1, ".webm").stat().st_size > 1000
    assert "word_error" not in publish(folder)["all"]["measures"]
    for food, error in (("Italian", 0), ("Thai", 1)):
        folder.turn_file(1, 1, 1, ".txt").write_text(f"I would like some {food} food please")
        assert publish(folder)["all"]["measures"]["keyword_error"]["means"]["handcrafted"] == error


def test_a_wrong_booking_is_not_made_good_by_a_right_one(tmp_path):
    (tmp_path / "task.yaml").write_text(
        "order: menu\ngoals: {taxi: {slots: {place: [airport, station]}, commit: true}}"
    )
    (tmp_path / "cards.yaml").write_text(
        json.dumps({"cards": [{"goals": {"taxi": {"place": "airport"}}}] * 2})
    )
    folder = begin(tmp_path, load_task(tmp_path / "task.yaml"), tmp_path / "cards.yaml")
    with serving(create_study_app(folder)) as client:
        reply = call(client)
        for text in ("a taxi to the station", "yes", "a taxi to the airport", "yes", "bye"):
            reply = say(client, reply, {"text": text})
        assert len(client.get(f"/conversations/{reply['id']}/commits").json()) == 2
        post(client, "/study/answers", ME | {"place": 1, "answers": FOURS})
    assert folder.participants()[0].calls[0].goals == {"taxi": False}
