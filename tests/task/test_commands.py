import json

import pytest

from askwell.task.checking import check_task
from askwell.task.drafting import draft_task, write_task

SHEET = """\
Our rooms;;;;;;

ID;Room name;Floor type;Sea view;Opens;Price (€);Phone
1;Heron;wood;yes;9:00;12,50;0101
2;Ladle;Wood;no;10:30;20;0102
3;Kettle;tile;yes;9:00;8;0103
"""


def test_init_drafts_a_valid_task_beside_or_away_from_its_table(cli, tmp_path):
    (tmp_path / "rooms.csv").write_text(SHEET)
    done = cli("init", "rooms.csv", "--out", "tasks/rooms.yaml", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["slots"] == ["floor_type", "sea_view", "Opens"]
    task, errors, warnings = check_task(tmp_path / "tasks/rooms.yaml")
    assert errors == warnings == []
    assert [slot.type for slot in task.goals[0].slots] == ["choice", "yesno", "time"]
    assert task.goals[0].offer.startswith("{Room name}")
    assert task.goals[0].details == ("Price (€)", "Phone")


def test_init_keeps_a_file_that_exists(cli, tmp_path):
    (tmp_path / "rooms.csv").write_text(SHEET)
    (tmp_path / "task.yaml").write_text("mine")
    done = cli("init", "rooms.csv", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "task.yaml").read_text()) == (1, "mine")
    assert "--force" in done.stderr


@pytest.mark.parametrize(
    "table",
    [
        "a\nx\ny",
        "a,b\n1,2",
        "name,no,{x},a.b\nA,yes,1,p\nB,no,2,q\nC,no,2,q",
        "goal,slot\na,b\nc,d",
        "名前,色\nあ,赤\nい,青",
    ],
)
def test_a_draft_from_an_odd_table_is_valid(tmp_path, table):
    (tmp_path / "t.csv").write_text(table)
    write_task(draft_task(str(tmp_path / "t.csv"), tmp_path / "t.yaml"), tmp_path / "t.yaml")
    assert check_task(tmp_path / "t.yaml").errors == []


def test_check_reports_on_standard_error_and_in_its_status(cli, write):
    assert json.loads(cli("check", "flights", "--json").stdout)["ok"]
    path = write("goals: {g: {slots: {a: [x]}}}\nrules:\n- never: echo\n- always: echo")
    done = cli("check", path, "--json")
    assert (done.returncode, json.loads(done.stdout)["errors"][0]["line"]) == (1, 4)
    assert done.stderr.startswith(f"{path}:4: ")


def test_schema_describes_the_file_or_the_acts(cli):
    assert "goals" in json.loads(cli("schema").stdout)["properties"]
    assert "Kestrel" in cli("schema", "flights").stdout


def test_a_draft_tells_a_telephone_number_and_does_not_ask_for_it(tmp_path):
    (tmp_path / "t.csv").write_text("name,town,Tel.\nA,Bath,01632 1\nB,Bath,01632 1\nC,Wells,01632 2\n")
    [goal] = draft_task(str(tmp_path / "t.csv"), tmp_path / "t.yaml")["goals"].values()
    assert (list(goal["slots"]), goal["details"]) == (["town"], ["Tel."])
