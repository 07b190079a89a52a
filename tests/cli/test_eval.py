import json

import pytest

FIGURES = {"cost", "cost_error", "turns", "success", "wrong", "handoff"}
TINY = "goals: {tea: {slots: {leaf: [green, black, white], size: [cup, pot]}, commit: true}}"


@pytest.fixture
def figures(cli, empty_shelf):
    def run(*arguments):
        done = cli("eval", *arguments, "--calls", 2000, "--json", env=empty_shelf)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_with_no_strategy_named_all_are_learnt_and_compared(figures, tmp_path):
    (tmp_path / "tea.yaml").write_text(TINY)
    found = figures(tmp_path / "tea.yaml")
    assert {*found} == {"handcrafted", "tuned", "learnt", "oracle"}
    for each in found.values():
        assert {*each} == FIGURES
        assert each["cost"] > each["turns"] > 1 and 0 < each["cost_error"] < 1
        assert 0.8 < each["success"] <= 1 - each["wrong"] and 0 <= each["handoff"] < 0.2


def test_learnt_is_what_was_trained_last_and_a_file_meets_the_same_callers(
    cli, figures, empty_shelf, tmp_path
):
    out = tmp_path / "flights.json"
    cli("train", "flights", "--dialogues", 3000, "--out", out, env=empty_shelf)
    found = figures("flights", "--strategy", "learnt", "--strategy", out)
    assert found["learnt"] == found[str(out)]

    refused = cli("eval", "restaurant", "--strategy", out, "--json")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "flights.json:1: this strategy was learnt for another task: the goals changed." in refused.stderr


def test_the_seed_and_the_noise_decide_the_figures(figures):
    def cost(*more):
        return figures("flights", "--strategy", "handcrafted", *more)["handcrafted"]["cost"]

    usual = cost()
    assert usual == cost("--seed", 0) != cost("--seed", 1)
    assert cost("--noise", "clean") < usual < cost("--noise", "harsh")


def test_the_table_is_for_people(cli):
    done = cli("eval", "flights", "--strategy", "handcrafted", "--calls", 100)
    assert all(words in done.stdout for words in ("Flight line", "telephone", "handcrafted", "±", "%"))
