import json

from runtime.calling import TASKS

SHOP = ("chat", TASKS / "shop.yaml", "--strategy", "handcrafted")


def test_json_lines_go_on_past_bad_ones_and_start_anew(cli, tmp_path):
    lines = [
        '{"text": "green balloons"}',
        "{oops",
        "[]",
        "",
        '{"text": "bye"}',
        '{"text": "hello"}',
        '{"new": true}',
    ]
    lines += ['{"acts": [{"act": "want", "goal": "cake"}]}']
    done = cli(*SHOP, "--json", "--log", tmp_path / "calls.jsonl", input="\n".join(lines))
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (0, "")
    assert ["error" in reply for reply in replies] == [False, False, True, True, False, True, False, False]
    assert replies[1]["values"] == {"balloons": {"colour": "green"}}
    assert replies[4]["outcome"] == "hangup"
    assert replies[6] == replies[0]
    calls = [json.loads(line) for line in (tmp_path / "calls.jsonl").read_text().splitlines()]
    assert [(len(call["turns"]), call["outcome"]) for call in calls] == [(2, "hangup"), (1, "hangup")]


def test_a_typed_order_ends_by_itself(cli):
    done = cli(*SHOP, input="a large lemon cake\n/why\nyes\nyes\nbye\nunread\n")
    assert done.returncode == 0
    assert "flavour: lemon" in done.stdout
    assert "That's confirmed." in done.stdout
    assert done.stdout.endswith("Goodbye.\n")


def test_a_simulated_call_needs_no_input_and_follows_its_seed(cli):
    first, again = (cli(*SHOP, "--simulate", "--seed", 3, "--today", "2027-03-10") for _ in range(2))
    assert first.returncode == 0
    assert first.stdout == again.stdout
    assert "caller:" in first.stdout
