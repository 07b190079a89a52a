"""Writes all that the commands read, for a task of one size: `python _inputs.py FOLDER SIZE_AS_JSON`."""

import json
import sys
from pathlib import Path

import yaml
from generated import generated_task

from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.strategy import handcrafted
from askwell.task.loading import load_task

TURNS_PARSED = 500


def write_lines(path, records):
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def script(task):
    answers = {slot.name: goal.table.rows[0][slot.name] for goal in task.goals for slot in goal.slots}
    return {"conversations": [{"name": "first rows", "answers": answers, "expect": {"outcome": "done"}}]}


def rasa_domain(task):
    slots = [slot for goal in task.goals for slot in goal.slots]
    return {
        "slots": {slot.name: {"type": "categorical", "values": list(slot.values)} for slot in slots},
        "forms": {goal.name: {"required_slots": [slot.name for slot in goal.slots]} for goal in task.goals},
    }


def sgd_service(task):
    slots = [slot for goal in task.goals for slot in goal.slots]
    return {
        "service_name": "Generated_1",
        "slots": [{"name": s.name, "is_categorical": True, "possible_values": s.values} for s in slots],
        "intents": [{"name": g.name, "required_slots": [s.name for s in g.slots]} for g in task.goals],
    }


def dstc2_call(goal, number):
    row = goal.table.rows[number % len(goal.table.rows)]
    turns = [
        {
            "output": {"dialog-acts": [{"act": "request", "slots": [["slot", slot.name]]}]},
            "input": {"live": {"asr-hyps": [{"asr-hyp": row[slot.name], "score": -0.1}], "slu-hyps": []}},
        }
        for slot in goal.slots
    ]
    return {"log": {"session-id": str(number), "caller-id": str(number), "turns": turns}}


def main(folder, calls, **size):
    path = generated_task(folder, **size).rename(folder / "task.yaml")
    task, noise = load_task(path), load_noise("telephone")
    goal = task.goals[0]
    (folder / "table.csv").symlink_to(next(folder.glob(f"*-{goal.name}.csv")).name)
    callers = SimulatedCalls(task, handcrafted(task, noise), noise, size["seed"])
    write_lines(folder / "calls.jsonl", map(callers.log, range(calls)))
    write_lines(folder / "dstc2.jsonl", (dstc2_call(goal, number) for number in range(calls)))
    values = goal.slots[0].values
    turns = ({"text": f"um {values[i % len(values)]} please"} for i in range(TURNS_PARSED))
    write_lines(folder / "turns.jsonl", turns)
    informable = {slot.name: slot.values for slot in goal.slots}
    (folder / "ontology.json").write_text(json.dumps({"informable": informable, "requestable": ["phone"]}))
    (folder / "script.yaml").write_text(yaml.safe_dump(script(task)))
    (folder / "schema.json").write_text(json.dumps([sgd_service(task)]))
    (folder / "rasa").mkdir()
    (folder / "rasa" / "domain.yml").write_text(yaml.safe_dump(rasa_domain(task)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), **json.loads(sys.argv[2]))
