# ruff: noqa: F811
import re

import pytest
from browsers import browser, page, watched_page  # noqa: F401
from playwright.sync_api import expect
from servers import PHONE, serving

import askwell
from askwell.server.app import create_app


@pytest.fixture(scope="module")
def restaurant(tmp_path_factory):
    with serving(
        create_app(askwell.load("restaurant"), tmp_path_factory.mktemp("db") / "calls.db")
    ) as client:
        yield client


def visit(page, client):
    page.goto(str(client.base_url))
    expect(page.get_by_label("Your message")).to_be_focused()


def type_in(page, text):
    """By keyboard alone. Returns the reply."""
    replies = page.locator(".agent").count()
    page.keyboard.type(text)
    with page.expect_response(re.compile("/turns")) as response:
        page.keyboard.press("Enter")
    expect(page.locator(".agent")).to_have_count(replies + 1)
    return response.value.json()


def test_the_page_shows_the_beliefs_the_stack_and_the_learnt_costs(page, restaurant):
    visit(page, restaurant)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Dinner line")
    reply = type_in(page, "thai food")
    why = reply["why"]
    expect(page.locator(".agent .bubble").last).to_have_text(reply["text"])
    expect(page.locator(".stack li")).to_have_text(why["stack"])
    thai = next(each["probability"] for each in why["beliefs"]["food"] if each["value"] == "thai")
    expect(page.locator(".beliefs .gauge", has_text="thai")).to_contain_text(f"{thai:.0%}")
    expect(page.locator(".actions li")).to_have_count(len(why["actions"]))
    [chosen] = [action for action in why["actions"] if action["chosen"]]
    expect(page.locator(".chosen")).to_contain_text(chosen["action"])
    assert float(page.locator(".chosen .figure").inner_text()) == pytest.approx(chosen["cost"], abs=0.006)

    page.locator(".agent .bubble").first.press("Enter")
    expect(page.locator(".beliefs")).not_to_contain_text("thai")


def test_noise_garbles_what_is_typed_and_shows_what_was_heard(page, restaurant):
    visit(page, restaurant)
    page.get_by_label("Recognition noise").press("End")
    page.get_by_label("Your message").focus()
    said = "i would like some cheap thai food in the north of the town please " * 4
    heard = type_in(page, said)["heard"]
    assert heard["text"] != said.strip() and heard["confidence"] < 1
    expect(page.locator(".heard q")).to_have_text(heard["text"])


def test_a_call_survives_a_reload_and_can_be_followed_by_another(page, shared):
    visit(page, shared)
    type_in(page, "the terrace for two people")
    reply = type_in(page, f"my phone number is {PHONE}")
    page.reload()
    expect(page.locator(".caller .bubble")).to_have_text(["the terrace for two people", "***"])
    expect(page.locator(".agent .bubble").last).to_have_text(reply["text"])
    while not reply["outcome"]:
        reply = type_in(page, "yes")
    expect(page.locator(".ending")).to_have_text("The call is finished.")
    page.keyboard.press("Enter")
    expect(page.locator(".message")).to_have_count(1)
    expect(page.get_by_label("Your message")).to_be_focused()


def test_a_call_that_was_hung_up_is_shown_whole(page, shared):
    visit(page, shared)
    reply = type_in(page, "the terrace")
    shared.post(f"/conversations/{reply['id']}/hangup")
    page.reload()
    expect(page.locator(".ending")).to_have_text("The caller hung up.")
    expect(page.locator(".agent .bubble").nth(1)).to_have_text(reply["text"])


def test_a_turn_whose_reply_was_lost_is_sent_again_and_counts_once(page, shared):
    visit(page, shared)
    page.route("**/turns", lambda route: (route.fetch(), route.abort()), times=1)
    reply = type_in(page, "the terrace")
    assert shared.get(f"/conversations/{reply['id']}").json()["turns"] == [{"text": "the terrace"}]


@pytest.mark.parametrize("again", ["the terrace", "yes"])
def test_after_an_outage_the_lost_reply_is_shown_before_anything_new_is_sent(page, shared, again):
    page.add_init_script("const wait = setTimeout; window.setTimeout = (work, ms) => wait(work, ms / 100)")
    visit(page, shared)
    page.route("**/turns", lambda route: (route.fetch(), route.abort()), times=5)
    page.keyboard.type("the terrace\n")
    expect(page.get_by_role("alert")).to_have_text("The server does not answer.")
    page.get_by_label("Your message").clear()
    reply = type_in(page, again)
    assert shared.get(f"/conversations/{reply['id']}").json()["turns"] == [{"text": "the terrace"}]
    expect(page.get_by_label("Your message")).to_have_value("" if again == "the terrace" else again)


def test_markup_in_a_task_or_a_turn_stays_text(page, tmp_path):
    (tmp_path / "task.yaml").write_text(
        "name: <i>Shop</i>\ngoals: {order: {slots: {size: {values: [<b>big</b>, small]}}, commit: true}}"
    )
    agent = askwell.load(tmp_path / "task.yaml", strategy="handcrafted")
    with serving(create_app(agent, tmp_path / "calls.db")) as client:
        visit(page, client)
        type_in(page, "<b>big</b>")
        for place in (".caller", ".agent >> nth=-1", ".beliefs"):
            expect(page.locator(place)).to_contain_text("<b>big</b>")
        expect(page.locator("b, i")).to_have_count(0)


def test_it_fits_a_phone(browser, restaurant):
    with watched_page(
        browser, viewport={"width": 340, "height": 640}, is_mobile=True, has_touch=True
    ) as page:
        visit(page, restaurant)
        page.get_by_label("Your message").fill("cheap thai food " + "x" * 80)
        page.get_by_role("button", name="Send").tap()
        expect(page.locator(".agent")).to_have_count(2)
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
        for control in page.get_by_label("Your message"), page.get_by_label("Recognition noise"):
            expect(control).to_be_in_viewport(ratio=1)


def test_the_page_asks_for_the_token_or_takes_it_from_a_link(page, agent, tmp_path):
    with serving(create_app(agent, tmp_path / "calls.db", token="s3cret")) as client:
        page.goto(str(client.base_url))
        for label, token in ("needs its token", "guess"), ("token is wrong", "s3cret"):
            page.get_by_label(label).fill(token)
            page.keyboard.press("Enter")
        expect(page.locator(".agent")).to_have_count(1)

        linked = page.context.new_page()
        linked.goto(f"{client.base_url}/#token=s3cret")
        expect(linked.locator(".agent")).to_have_count(1)
        assert "s3cret" not in linked.url


def test_the_interfaces_docs_load_nothing_from_elsewhere(page, shared):
    page.goto(f"{shared.base_url}/docs")
    page.get_by_text("Take Turn").click()
    expect(page.get_by_text("Idempotency-Key")).to_be_visible()
