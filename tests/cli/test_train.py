import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ENDLESS = ("train", "flights", "--dialogues", str(10**8))


def test_json_reports_what_was_learnt_and_where_it_is(cli, empty_shelf, tmp_path):
    out = tmp_path / "new folder" / "flights.json"
    done = cli("train", "flights", "--dialogues", 5000, "--out", out, "--json", env=empty_shelf)
    report = json.loads(done.stdout)
    assert (done.returncode, {*report}) == (0, {"strategy", "dialogues", "decisions", "seconds"})
    assert report["strategy"] == str(out)
    assert report["dialogues"] == pytest.approx(5000, rel=0.1)
    assert report["decisions"] > 2 * report["dialogues"] and report["seconds"] > 0

    again = json.loads(cli("train", "flights", "--dialogues", 5000, "--json", env=empty_shelf).stdout)
    assert Path(again["strategy"]).is_relative_to(tmp_path / "cache")
    assert Path(again["strategy"]).read_bytes() == out.read_bytes()


@pytest.mark.parametrize("command", ["train", "chat"])
def test_a_cache_that_cannot_be_made_says_how_to_move_it(cli, empty_shelf, tmp_path, command):
    (tmp_path / "file").touch()
    done = cli(command, "flights", env=empty_shelf | {"ASKWELL_CACHE": str(tmp_path / "file" / "cache")})
    assert done.returncode == 1
    assert "Set ASKWELL_CACHE" in done.stderr and "Traceback" not in done.stderr


def test_a_place_that_cannot_be_written_is_refused_before_the_learning(cli, empty_shelf, tmp_path):
    (tmp_path / "file").touch()
    done = cli(*ENDLESS, "--out", tmp_path / "file" / "flights.json", "--json", env=empty_shelf, timeout=120)
    assert (done.returncode, done.stdout) == (1, "")
    assert "flights.json: this cannot be written" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["flihgts"], "flights"),
        (["flights", "--noise", "hrash"], "harsh"),
        (["flights", "--dialogues", 0], "--dialogues"),
    ],
)
def test_a_bad_argument_gets_a_message(cli, arguments, named):
    done = cli("train", *arguments, "--json")
    assert done.returncode and not done.stdout
    assert named in done.stderr and "Traceback" not in done.stderr


def test_an_interruption_leaves_the_earlier_strategy_whole(cli, empty_shelf, tmp_path):
    out = tmp_path / "out" / "flights.json"
    cli("train", "flights", "--dialogues", 100, "--out", out, env=empty_shelf)
    before = out.read_bytes()
    command = [sys.executable, "-m", "askwell", *ENDLESS, "--out", out]
    with subprocess.Popen(command, env=empty_shelf, stderr=subprocess.PIPE, text=True) as process:
        try:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(5)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) != 0
        finally:
            process.kill()
        assert "Traceback" not in process.stderr.read()
    assert out.read_bytes() == before
    assert list(out.parent.iterdir()) == [out]
