import json

import numpy as np

from askwell.papers.findings import Curve, Figure, Plan
from askwell.papers.reproduction import update_page


def test_the_command_prints_figures_draws_curves_and_fills_a_page(cli, tmp_path):
    done = cli("reproduce", "flight", "--quick", "--json", "--page", "page.md", cwd=tmp_path)
    figures = {figure["id"]: figure for figure in map(json.loads, done.stdout.splitlines())}
    assert figures["flight.hier.pairs"]["paper"] == figures["flight.hier.pairs"]["ours"] == 17_854
    assert figures["flight.ham.gain.d3"]["ours"] > 5 * figures["flight.ham.gain.d3"]["spread"] > 0
    assert (tmp_path / "curves" / "flight.png").read_bytes().startswith(b"\x89PNG")
    assert "| flight.hier.pairs | 17,854 | 17,854 | exact | yes |" in (tmp_path / "page.md").read_text()


def test_an_unknown_experiment_is_refused_before_any_is_run(cli):
    done = cli("reproduce", "flight", "travle")
    assert done.returncode and not done.stdout and "Did you mean travel?" in done.stderr


def test_a_page_keeps_its_prose_and_shows_what_did_not_reproduce(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Before\n<!-- figures: a -->\nstale\n<!-- end -->\nAfter\n")
    update_page(page, "a", [Figure("x", 1.0, 1.5).within(0.1), Figure("y", 40, None)])
    text = page.read_text()
    assert text.startswith("Before\n") and text.endswith("\nAfter\n") and "stale" not in text
    assert "| x | 1.0 | 1.50 | within 10% | NO |" in text and "| y | 40 | never |" in text


def test_a_curve_that_dips_by_chance_has_not_yet_won():
    curve = Curve(np.array([1, 2, 3, 4]), np.array([[9.0, 11, 9, 8]]))
    assert (curve.first_below("", None, 10).ours, curve.stays_below("", None, 10).ours) == (1, 3)
    assert curve.stays_below("", None, 5).ours is None


def test_every_condition_gets_the_same_seeds_and_the_plans_seed_changes_them():
    first, again, other = (Plan(seed).repeat(lambda _, drawn: drawn, "ab", 3) for seed in (0, 0, 1))
    assert first == again and first["a"] == first["b"] and len({*first["a"], *other["a"]}) == 6
