"""What a released version stored still opens. `python tests/test_stored.py FOLDER` writes a new set."""

import json
import shutil
import sqlite3
import string
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from servers import serve_command

import askwell
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.strategy import Strategy, handcrafted, read_strategy
from askwell.task.editions import Edition, reading_as
from askwell.task.loading import from_json, load_task, to_json

STORED = Path(__file__).parent / "stored"
RELEASES = sorted(STORED.glob("[0-9]*"))
# A sheet that each release has read differently, with what each saved on it.
SHEET = STORED / "sheet"
WANTS = {"kind": "punt", "day": "2030-01-09", "name": "Blue Team"}
ORDER = [{"act": "inform", "slot": slot, "value": value} for slot, value in WANTS.items()]

each_release = pytest.mark.parametrize("folder", RELEASES, ids=lambda folder: folder.name)
each_reading = pytest.mark.parametrize("folder", sorted(SHEET.glob("[0-9]*")), ids=lambda folder: folder.name)


def agree_to_the_end(call):
    while call.last.outcome is None:
        call.reply(acts=[{"act": "affirm"}])
    return call


@each_release
def test_a_strategy_opens_whole_and_is_followed(folder):
    stored = json.loads((folder / "strategy.json").read_text())
    assert len(Strategy.from_bytes((folder / "strategy.json").read_bytes()).states) == len(stored["states"])
    call = askwell.load(folder / "task.yaml", strategy=folder / "strategy.json").start()
    assert call.opening.why["source"] == "learnt"


@each_release
def test_a_saved_conversation_goes_on_to_its_commit(folder):
    agent = askwell.load(folder / "task.yaml", strategy=folder / "strategy.json")
    done = agree_to_the_end(agent.resume((folder / "conversation.json").read_text())).last.acts[0]
    assert (done["act"], done["values"], done["row"]["boat"]) == ("done", WANTS, "Otter")


@each_release
def test_a_log_replays_under_a_noise_file(folder, cli):
    done = cli(
        "replay", folder / "task.yaml", folder / "calls.jsonl", "--noise", folder / "noise.json", "--json"
    )
    assert json.loads(done.stdout)["turns"][-1] == {"boat": WANTS}


@each_release
def test_a_snapshot_gives_the_task_back(folder):
    assert to_json(from_json((folder / "snapshot.json").read_text())) == to_json(
        load_task(folder / "task.yaml")
    )


@each_release
def test_a_database_gives_its_calls_back(folder, cli, tmp_path):
    with closing(sqlite3.connect(tmp_path / "calls.db")) as database:
        database.executescript((folder / "database.sql").read_text())
    done = cli("export", "--db", f"sqlite:///{tmp_path / 'calls.db'}")
    assert json.loads(done.stdout)["turns"][0]["caller"]["acts"] == ORDER


@each_reading
def test_a_conversation_keeps_its_rows_though_its_sheet_is_now_read_differently(folder):
    agent = askwell.load(SHEET / "task.yaml", strategy=folder / "strategy.json")
    saved = (folder / "conversation.json").read_text()
    assert json.loads(saved)["fingerprint"] != agent.fingerprint
    call = agent.resume(saved)
    call.reply("sorry, what was that?")
    done = agree_to_the_end(agent.resume(call.save())).last.acts[0]
    assert (done["values"]["branch"], done["row"]["van"]) == ("Station", "Titan")
    assert agent.task.goals[0].slots[0].values == ("Harbour", "Airport", "Station")
    assert json.loads(agent.start().save())["fingerprint"] == agent.fingerprint


@each_reading
def test_a_conversation_keeps_its_own_rows_as_they_were_read(folder):
    agent = askwell.load(RELEASES[0] / "task.yaml", strategy="handcrafted")
    done = agree_to_the_end(agent.resume((folder / "own-rows.json").read_text())).last.acts[0]
    assert (done["values"], done["row"]["boat"]) == (WANTS, "Otter")


@each_reading
def test_a_conversation_is_still_refused_once_its_sheet_has_changed(folder, tmp_path):
    shutil.copy(SHEET / "task.yaml", tmp_path)
    (tmp_path / "vans.csv").write_text((SHEET / "vans.csv").read_text().replace("74", "79"))
    agent = askwell.load(tmp_path / "task.yaml", strategy="handcrafted")
    with pytest.raises(askwell.AskwellError, match="have changed"):
        agent.resume((folder / "conversation.json").read_text())


def test_a_strategy_that_was_learnt_when_a_second_table_counted_as_rows_still_opens(tmp_path):
    shutil.copy(SHEET / "task.yaml", tmp_path)
    others = "".join(f"Depot {letter * 2},none\n" for letter in string.ascii_letters)
    (tmp_path / "vans.csv").write_text((SHEET / "vans.csv").read_text().replace("Note:", f"{others}Note:"))
    with reading_as(Edition.V0_3):
        earlier = load_task(tmp_path / "task.yaml")
    strategy, task = handcrafted(earlier, load_noise("telephone")), load_task(tmp_path / "task.yaml")
    strategy.save(tmp_path / "strategy.json")
    assert strategy.outdated_by(task)
    assert read_strategy(tmp_path / "strategy.json", task).thresholds == strategy.thresholds


def test_a_conversation_that_began_when_a_full_subtotal_was_a_row_keeps_its_rows(tmp_path):
    shutil.copy(SHEET / "task.yaml", tmp_path)
    (tmp_path / "vans.csv").write_text((SHEET / "vans.csv").read_text().replace(",,,63", ",-,-,63"))
    with reading_as(Edition.V0_4):
        call = askwell.load(tmp_path / "task.yaml", strategy="handcrafted").start()
    wants = {"branch": "Airport", "bay": "any", "rate": "any"}
    call.reply(acts=[{"act": "inform", "slot": slot, "value": value} for slot, value in wants.items()])
    agent = askwell.load(tmp_path / "task.yaml", strategy="handcrafted")
    assert json.loads(call.save())["fingerprint"] != agent.fingerprint
    assert agree_to_the_end(agent.resume(call.save())).last.acts[0]["row"]["van"] == "Atlas"


def store(folder):
    for name in ("task.yaml", "boats.csv") if folder != RELEASES[-1] else ():
        shutil.copy(RELEASES[-1] / name, folder)
    task, strategy = folder / "task.yaml", folder / "strategy.json"
    train = [sys.executable, "-m", "askwell", "train", task, "--dialogues", "1000", "--out", strategy]
    subprocess.run(train, check=True)
    load_noise("harsh").save(folder / "noise.json")
    (folder / "snapshot.json").write_text(to_json(load_task(task)))
    call = askwell.load(task, strategy=strategy).start(now=datetime(2030, 1, 7, 12), timezone="UTC")
    call.reply(acts=ORDER)
    (folder / "conversation.json").write_text(call.save())
    (folder / "calls.jsonl").write_text(json.dumps(agree_to_the_end(call).log()) + "\n")
    with tempfile.TemporaryDirectory() as scratch:
        with serve_command(task, "--strategy", strategy, "--db", f"sqlite:///{scratch}/calls.db") as (
            _,
            client,
        ):
            path = f"/conversations/{client.post('/conversations', json={}).json()['id']}"
            client.post(f"{path}/turns", json={"acts": ORDER})
            client.post(f"{path}/hangup")
        with closing(sqlite3.connect(f"{scratch}/calls.db")) as database:
            (folder / "database.sql").write_text("\n".join(database.iterdump()))


if __name__ == "__main__":
    store(Path(sys.argv[1]).resolve())
