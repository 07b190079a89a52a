import json

import pytest
from runtime.calling import TASKS

from askwell import AskwellError
from askwell.runtime.scripts.running import run_scripts

BOOKING = """\
today: 2027-03-10
conversations:
  - name: books
    answers:
      origin: Porto
      destination: Ghent
      carrier: I don't mind
      day: Friday
      time: [6 pm, 5 pm]
      people: [twenty, two]
      dogs: zero
      snack: mohre
      phone: {dtmf: "0197023405"}
      name: Ada Byrne
    at: {offer: "which platform?"}
    commit: [{reject: {slot: time}}, {result: {reference: K7}}]
    expect:
      outcome: done
      values: {booking: {day: 2027-03-12, time: "17:00", people: 2, highchair: null}, phone: 0197023405}
      rows: {trip: {train: T2}}
      done: [trip, booking]
      commits: 1
      says: [K7, platform]
      never_says: [put you through, plat]
      max_turns: 40
"""


@pytest.fixture
def run(tmp_path):
    def run(text, task="outing", strategy="handcrafted"):
        (tmp_path / "calls.yaml").write_text(text)
        return run_scripts(TASKS / f"{task}.yaml", tmp_path / "calls.yaml", strategy=strategy)

    return run


def test_one_script_passes_under_every_strategy(run, strategy):
    (result,) = run(BOOKING, strategy=strategy)
    assert not result.failures, "\n".join(result.transcript)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("outcome: done", "outcome: handoff", 18, "expected the outcome handoff, but it was done."),
        ("people: 2,", "people: 3,", 19, "expected booking.people to be 3, but it was 2."),
        ("highchair: null", "highchair: no", 19, "expected booking.highchair to be no, but it had no value."),
        ("done: [trip, booking]", "done: trip", 21, "but they were ['trip', 'booking']."),
        ("commits: 1", "commits: 0", 22, "but it was 1."),
        ("says: [K7,", "says: [K8,", 23, 'to say "K8", but it never did.'),
        ("put you through", "goodbye", 24, "but it did."),
        ("max_turns: 40", "max_turns: 2", 25, "expected at most 2 turns"),
        ("      dogs: zero", "", 18, "the script has no answer to the last question."),
    ],
)
def test_a_failure_gives_its_line_and_what_happened(run, right, wrong, line, message):
    failure = run(BOOKING.replace(right, wrong))[0].failures[0]
    assert failure["line"] == line
    assert message in failure["message"]


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("      dogs:", "      dog:", 11, "Did you mean dogs"),
        ("outcome:", "outcom:", 18, "Did you mean outcome"),
        ("{train: T2}", "{trane: T2}", 20, "Did you mean train"),
        ("{reject: {slot: time}}", "maybe", 16, "cannot answer this"),
    ],
)
def test_a_wrong_script_is_an_error_with_its_line(run, right, wrong, line, message):
    with pytest.raises(AskwellError, match=message) as error:
        run(BOOKING.replace(right, wrong))
    assert error.value.line == line


def test_a_script_that_expects_nothing_is_refused(run):
    with pytest.raises(AskwellError, match="expects nothing"):
        run("conversations: [{say: hello, expect: {}}]")


def test_a_menu_s_goals_are_picked_in_order(run, strategy):
    script = """conversations:
      - want: [cake, balloons]
        answers: {flavour: lemon, size: small, colour: red, count: 4}
        expect: {outcome: done, commits: 2, values: {flavour: lemon, count: 4}}"""
    assert not run(script, "shop", strategy)[0].failures


def test_the_command_fails_if_any_script_does(cli, tmp_path):
    path = tmp_path / "calls.yaml"
    path.write_text("conversations: [{say: a person, expect: {outcome: handoff}}, {expect: {outcome: done}}]")
    done = cli("test", TASKS / "shop.yaml", path, "--strategy", "handcrafted", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["passed"], report["failed"]) == (1, 1, 1)
