"""A caller who goes back on a finished goal, and what a later commit then holds."""

import pytest
from runtime.calling import inform

import askwell

YES, NO, FIRST = {"act": "affirm"}, {"act": "deny"}, {"act": "choose", "value": 1}
PLACES = "name,food,area\nHeron,thai,centre\nSiam,thai,north\nLadle,greek,north\n"
SEARCH = "place: {table: places.csv, slots: {food: {}, area: {any: true}}}"
BOOKING = "booking: {slots: {people: {type: number, max: 12}}, commit: true}"
TAXI = "taxi: {optional: true, slots: {street: [elm, ash]}, commit: true}"
THAI = [inform("food", "thai"), inform("area", "any")]


class Call:
    def __init__(self, folder, *goals, rest="", answer=None, **start):
        (folder / "places.csv").write_text(PLACES)
        (folder / "task.yaml").write_text("goals:\n  " + "\n  ".join(goals) + "\n" + rest)
        self.commits = []
        self.agent = askwell.load(
            folder / "task.yaml", strategy="handcrafted", commit=lambda c: self.commits.append(c) or answer
        )
        self.call = self.agent.start(**start)

    def say(self, *acts, **options):
        """Returns the question's act and goal."""
        self.reply = self.call.reply(acts=list(acts), **options)
        self.call = self.agent.resume(self.call.save())
        print(acts, self.reply.text)
        return self.reply.acts[-1]["act"], self.reply.acts[-1].get("goal")

    def choose(self, *wishes):
        asked = self.say(*wishes or THAI)
        while asked[1] == "place":
            asked = self.say(FIRST if asked[0] == "offer" else YES)
        return asked

    def places(self):
        return [
            commit.get("earlier", {}).get("place", {}).get("row", {}).get("name") for commit in self.commits
        ]


@pytest.fixture
def start(tmp_path):
    return lambda *goals, **options: Call(tmp_path, *goals, **options)


def test_a_cancelled_search_is_not_in_the_commit(start):
    call = start(SEARCH, BOOKING, values={"people": 2})
    call.choose()
    call.say({"act": "cancel", "goal": "place"})
    assert "Heron" not in call.reply.text
    call.say(YES)
    assert call.places() == [None]


def test_a_value_corrects_a_search_rather_than_fill_a_goal_that_nobody_has_asked_for(start):
    call = start(SEARCH, TAXI, "snack: {optional: true, slots: {food: [thai, greek]}}")
    assert call.choose() == ("propose", "taxi")
    call.say(inform("food", "greek"))
    assert (call.reply.values["place"]["food"], "snack" in call.reply.values) == ("greek", False)


def test_a_yes_that_reopens_the_search_is_no_consent_to_its_next_row(start):
    rest = "rules: [{always: offer}]"
    call = start(SEARCH, BOOKING, rest=rest, values={"people": 2})
    call.choose(inform("food", "thai"))
    assert call.choose(YES, inform("area", "north")) == ("confirm", "booking")
    assert ("Siam" in call.reply.text, call.commits) == (True, [])


@pytest.mark.parametrize("own_table", [False, True])
def test_a_row_is_not_committed_over_an_objection_to_one_of_its_cells(start, own_table):
    goals = [SEARCH.removesuffix("}") + ", commit: true}"] if own_table else [SEARCH, BOOKING]
    call = start(*goals, values={"food": "thai", "area": "any"} | ({} if own_table else {"people": 2}))
    assert call.say(FIRST)[0] == "confirm"
    assert call.say(YES, {"act": "deny", "slot": "area", "value": "centre"}) == ("offer", "place")
    assert (call.reply.acts[-1]["rows"][0]["name"], call.commits) == ("Siam", [])


@pytest.mark.parametrize("first", [[], [inform("bags", 2)]])
def test_a_goal_that_a_correction_reopens_comes_before_the_commit(start, first):
    papers = "papers: {slots: {passport: {values: [old, new], when: \"trip.kind == 'abroad'\"}}}"
    trip = "trip: {slots: {bags: {type: number}, kind: [home, abroad]}}"
    call = start(trip, papers, BOOKING, values={"bags": 1, "kind": "home", "people": 2})
    asked = call.say(*first, inform("kind", "abroad"))
    while asked[1] == "trip":
        asked = call.say(YES)
    assert (asked, call.commits) == (("request", "papers"), [])


@pytest.mark.parametrize("reservation", [NO, inform("people", 20)], ids=str)
def test_a_choice_with_a_reservation_commits_no_more_than_a_yes_would(start, reservation):
    goal = "place: {table: places.csv, slots: {food: {}, people: {type: number, max: 12}}, commit: true}"
    call = start(goal, rest="rules: [{always: confirm}]", values={"food": "greek", "people": 2})
    assert call.say(YES) == ("offer", "place")
    call.say(FIRST, reservation)
    assert not call.commits


def test_consent_to_a_proposal_does_not_outlive_its_search(start):
    heat = "heat: {values: [mild, hot], when: \"food == 'thai'\"}"
    call = start(SEARCH, "order: {optional: true, slots: {" + heat + "}, commit: true}")
    call.choose()
    call.say(YES)
    assert (call.choose(inform("food", "greek")), call.commits) == (("propose", "order"), [])


def test_a_search_stands_once_its_booking_is_made(start):
    call = start(SEARCH, BOOKING, TAXI, values={"people": 2})
    call.choose()
    call.say(YES)
    assert call.say(inform("area", "north")) == ("propose", "taxi")
    assert "only a person can change it" in call.reply.text
    assert call.say({"act": "more"}) == ("propose", "taxi")


@pytest.mark.parametrize("act", [{"act": "want", "goal": "place"}, {"act": "restart"}], ids=str)
def test_a_search_that_is_made_again_after_the_booking_may_be_changed(start, act):
    call = start(SEARCH, BOOKING, TAXI, values={"people": 2})
    call.choose()
    call.say(YES)
    assert call.say(act) == ("request", "place")
    call.choose()
    assert call.say(inform("food", "greek"))[1] == "place"
    assert "stands" not in call.reply.text


def test_a_no_beside_a_choice_is_about_the_other_rows(start):
    call = start(SEARCH.removesuffix("}") + ", commit: true}", values={"food": "thai", "area": "any"})
    assert call.say(NO, {"act": "choose", "value": 2}, confidence=0.9) == ("confirm", "place")
    assert "Siam" in call.reply.text


def test_a_search_that_was_skipped_is_not_proposed_after_the_commit(start):
    call = start(SEARCH.replace("{", "{optional: true, ", 1), TAXI, BOOKING, values={"people": 2})
    assert call.say({"act": "want", "goal": "booking"}) == ("confirm", "booking")
    assert call.say(YES) == ("propose", "taxi")


@pytest.mark.parametrize("command", ["cancel", "restart"])
def test_a_command_too_faint_to_obey_is_not_said_to_be_obeyed(start, command):
    call = start(BOOKING, values={"people": 2})
    assert call.say({"act": command}, confidence=0.1) == ("confirm", "booking")
    assert call.reply.text.startswith("Sorry")


def test_cancelling_a_goal_that_has_not_begun_loses_nothing(start):
    call = start(SEARCH, BOOKING, TAXI)
    call.say({"act": "cancel", "goal": "booking"})
    assert "nothing to cancel" in call.reply.text
    assert call.choose({"act": "cancel", "goal": "taxi"}, *THAI) == ("request", "booking")


@pytest.mark.parametrize("answer", [YES, NO], ids=str)
@pytest.mark.parametrize("order", [1, -1])
def test_in_a_menu_a_proposal_may_be_answered_with_another_wish(start, answer, order):
    call = start(*["ring: {commit: true}", BOOKING][::order], rest="order: menu")
    assert call.say({"act": "want", "goal": "ring"}) == ("propose", "ring")
    assert call.say(answer, {"act": "want", "goal": "booking"}) == ("request", "booking")
    assert len(call.commits) == (answer is YES)


def test_asking_which_value_is_wrong_uses_up_no_attempt(start):
    goal = "order: {slots: {size: [small, large], heat: [mild, hot]}, commit: true}"
    call = start(goal, rest="rules: [{never: open}, {always: handoff, when: attempts >= 3}]")
    call.say(inform("size", "small"))
    call.say(inform("heat", "mild"))
    assert call.say(NO)[0] == "which"
    assert call.say(inform("heat", "hot"))[0] == "confirm"


@pytest.mark.parametrize(
    ("answer", "news"),
    [
        ({"result": {"reference": "K7"}}, "confirmed"),
        ({"reject": {"slot": "people", "say": "Full."}}, "Full."),
    ],
)
def test_news_of_a_commit_is_said_until_it_is_heard(start, answer, news):
    call = start(BOOKING, TAXI, answer=answer, values={"people": 2})
    call.say(YES)
    for interrupted in (True, True, False):
        call.say(interrupted=interrupted)
        assert (news in call.reply.text) == interrupted


def test_a_call_that_ends_with_its_opening_keeps_no_private_value(start):
    call = start("card: {slots: {pin: {type: digits, private: true}}}", values={"pin": "90417"}).call
    assert (call.opening.outcome, call.opening.values) == ("done", {"card": {"pin": "90417"}})
    assert "90417" not in call.save()


@pytest.mark.parametrize("act", ["cancel", "want"])
def test_a_yes_does_not_outlast_the_search_that_it_rested_on(start, act):
    slots = "people: {type: number}, parking: {type: yesno, when: \"area == 'north'\"}"
    booking, rest = "booking: {slots: {" + slots + "}, commit: true}", "rules: [{always: confirm}]"
    call = start(SEARCH, booking, rest=rest, values={"people": 2})
    assert call.choose(inform("food", "greek"), inform("area", "north")) == ("confirm", "booking")
    assert call.say(YES) == ("request", "booking")
    asked = call.say({"act": act, "goal": "place"})
    asked = call.choose(inform("food", "thai"), inform("area", "centre")) if act == "want" else asked
    assert (asked, call.commits) == (("confirm", "booking"), [])


def test_a_second_booking_waits_for_its_search(start):
    call = start(SEARCH, BOOKING, TAXI, values={"people": 2})
    call.choose()
    call.say(YES)
    call.say({"act": "want", "goal": "place"})
    assert "in addition" not in call.reply.text
    assert call.say({"act": "want", "goal": "booking"})[1] == "place"
    call.choose(inform("food", "greek"), inform("area", "any"))
    call.say(YES)
    assert call.places() == ["Heron", "Ladle"]
