"""The parser on what real people said."""

import csv
import gzip
import json
from datetime import datetime
from itertools import islice

from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.task.drafting import write_task
from askwell.task.loading import load_task


def task_with(slots, folder):
    write_task({"goals": {"goal": {"slots": slots}}}, folder / "task.yaml")
    return load_task(folder / "task.yaml")


def test_spoken_zip_codes_and_dates_of_birth_are_read(corpora, tmp_path):
    task = task_with(
        {"zip": {"type": "digits", "length": 5}, "date": {"type": "date", "max": "today"}}, tmp_path
    )
    parser = Parser(task)
    with (corpora / "an4" / "transcripts.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["kind"] in ("zip", "date")]
    unread = []
    for row in rows:
        acts = parser.read(row["text"], Context.asking(task, row["kind"], datetime(1991, 12, 31)))
        values = [value for act in acts for value in act.get("values", [act.get("value", "")])]
        fits = [len(value) == 5 if row["kind"] == "zip" else "1920" < value < "1980" for value in values]
        if len(acts) != 1 or not all(fits):
            unread.append((row["text"], values))
    # One speaker spells the month, which gives no value rather than a wrong one.
    assert len(rows) == 50 and [values for _, values in unread] == [[]]


def test_callers_wishes_are_found_in_their_transcripts(corpora, tmp_path):
    values = json.loads((corpora / "dstc2" / "ontology.json").read_text())["informable"]
    task = task_with({slot: {"values": values[slot]} for slot in values}, tmp_path)
    parser, context = Parser(task), Context.asking(task, "goal")
    with gzip.open(corpora / "dstc2" / "train.jsonl.gz") as file:
        openings = [json.loads(line)["label"]["turns"][0] for line in islice(file, 300)]
    right = 0
    for turn in openings:
        labels = (
            pair for act in turn["semantics"]["json"] if act["act"] == "inform" for pair in act["slots"]
        )
        acts = parser.read(turn["transcription"], context)
        found = {(act["slot"], act.get("value")) for act in acts if act["act"] == "inform"}
        right += found == {(slot, value.replace("dontcare", "any")) for slot, value in labels}
    assert right >= 0.95 * len(openings)
