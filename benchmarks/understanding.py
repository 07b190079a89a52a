"""How well, and how fast, the parser understands callers that it was not written against.

ASKWELL_CORPORA=FOLDER python benchmarks/understanding.py [--quick] [--development] [--errors]

Every third SGD service, and DSTC2 callers whose id has a CRC-32 divisible by 3, are held out. Work on the
parser with --development, which uses the others; --errors lists its mistakes there.
"""

import argparse
import gzip
import json
import math
import os
import re
import statistics
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from _measuring import cpu_seconds, is_held_out
from generated import generated_task

from askwell.cli.output import print_table
from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.task.acts import Act, Reading
from askwell.task.drafting import write_task
from askwell.task.loading import load_task

SGD_TODAY = datetime(2019, 3, 1)  # the day on which all of its dialogues take place
SGD_ANSWERS = {"AFFIRM": "affirm", "AFFIRM_INTENT": "affirm", "NEGATE": "deny", "NEGATE_INTENT": "deny"}
DSTC2_SLOTS = ("food", "area", "pricerange", "name")


class Score(Counter):
    def add(self, found: set, wanted: set, case: str = "") -> None:
        self.update(right=len(found & wanted), found=len(found), wanted=len(wanted))
        if case and found != wanted:
            print(case, "| extra", sorted(found - wanted), "| missed", sorted(wanted - found))

    def row(self) -> list[str]:
        shares = self["right"] / self["found"], self["right"] / self["wanted"]
        return [
            str(self["wanted"]),
            *(f"{share:.3f}" for share in (*shares, statistics.harmonic_mean(shares))),
        ]


def parser_for(goal: dict[str, Any]) -> Parser:
    with tempfile.TemporaryDirectory() as folder:
        write_task({"goals": {"goal": goal}}, Path(folder, "task.yaml"))
        return Parser(load_task(Path(folder, "task.yaml")))


def informs(acts: list[Act]) -> set[tuple[str, str]]:
    """An inform that leaves its slot or its value open counts as wrong."""
    return {
        (act.get("slot", "?"), str(act.get("value", "?")).lower()) for act in acts if act["act"] == "inform"
    }


def best(readings: list[Reading]) -> list[Act]:
    return readings[0].acts if readings else []


def sgd_goal(schema: dict, dialogues: list[dict], wordings: bool) -> dict[str, Any]:
    """One goal with all of a service's slots, and no cues. Open slots list the values in the dialogues."""
    seen: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for action in (a for d in dialogues for turn in d["turns"] for a in turn["frames"][0]["actions"]):
        for said, meant in zip(action["values"], action["canonical_values"], strict=True):
            if meant != "dontcare":
                seen[action["slot"]][meant].add(said)
    used = {
        name
        for intent in schema["intents"]
        for name in (*intent["required_slots"], *intent["optional_slots"])
    }
    slots: dict[str, Any] = {}
    for slot in (slot for slot in schema["slots"] if slot["name"] in used):
        own = seen[slot["name"]]
        # Slots that draw on one list, as the two ends of a journey do, both get all of it.
        kin = [seen[name] for name in sorted(used) if 3 * len(seen[name].keys() & own.keys()) > len(own)]
        values = {
            value: set().union(*(each.get(value, ()) for each in kin)) for other in kin for value in other
        }
        patterns = {"date": r"\d{4}-\d\d-\d\d", "time": r"\d\d:\d\d", "number": r"[\d.]+"}
        kinds = [
            kind for kind, form in patterns.items() if all(re.fullmatch(form, value) for value in values)
        ]
        if slot["is_categorical"]:
            yesno = set(slot["possible_values"]) == {"True", "False"}
            slots[slot["name"]] = {"type": "yesno"} if yesno else {"values": slot["possible_values"]}
        elif values and kinds:
            slots[slot["name"]] = {"type": kinds[0]}
        elif values:
            slots[slot["name"]] = _listed(values, wordings)
    return {"slots": {name: slot | {"any": True} for name, slot in slots.items()}}


def _listed(values: dict[str, set[str]], wordings: bool) -> dict[str, Any]:
    distinct = {value.lower(): value for value in values}
    owners = {said.lower(): value for value in distinct.values() for said in sorted(values[value])}
    synonyms = defaultdict(list)
    for said, value in owners.items():
        if wordings and said not in distinct:
            synonyms[value].append(said)
    return {"values": list(distinct.values()), "synonyms": dict(synonyms)}


def sgd_question(actions: list[dict], whole: bool) -> list[Act]:
    """The system's last turn as askwell's acts; if not `whole`, only the slot that it asked for."""
    by_act = defaultdict(list)
    for action in actions:
        by_act[action["act"]].append((action["slot"], (action["canonical_values"] or [None])[0]))
    if by_act["REQUEST"]:
        return [{"act": "request", "goal": "goal", "slot": by_act["REQUEST"][0][0]}]
    if whole and by_act["CONFIRM"]:
        return [
            {"act": "confirm", "goal": "goal", "slot": slot, "value": _typed(value)}
            for slot, value in by_act["CONFIRM"]
        ]
    if whole and by_act["OFFER_INTENT"]:
        return [{"act": "propose", "goal": "goal"}]
    return (
        [{"act": "offer", "goal": "goal", "rows": [dict(by_act["OFFER"])]}]
        if whole and by_act["OFFER"]
        else []
    )


def _typed(value: str) -> Any:
    return {"True": True, "False": False}.get(value, value)


def _number(value: str) -> str:
    return (
        f"{float(value):g}" if re.fullmatch(r"\d+\.\d+", value) else value.replace("dontcare", "any").lower()
    )


def sgd(folder: Path, development: bool, errors: bool) -> Iterator[list[str]]:
    schemas = {schema["service_name"]: schema for schema in json.loads((folder / "schema.json").read_text())}
    files = [
        file for place, file in enumerate(sorted(folder.glob("*.json.gz"))) if (place % 3 == 2) != development
    ]
    services = [
        (schemas[file.name.split(".")[0]], json.loads(gzip.decompress(file.read_bytes()))) for file in files
    ]
    for name, wordings, whole in (
        ("whole question", True, True),
        ("slot asked only", True, False),
        ("whole question, no synonyms", False, True),
    ):
        values, answers = Score(), Score()
        for schema, dialogues in services:
            parser = parser_for(sgd_goal(schema, dialogues, wordings))
            for turns in (dialogue["turns"] for dialogue in dialogues):
                for system, user in zip([None, *turns[1::2]], turns[::2], strict=False):
                    before, labels = (
                        system["frames"][0]["actions"] if system else [],
                        user["frames"][0]["actions"],
                    )
                    said = sgd_question(before, whole)
                    acts = best(parser(user["utterance"], Context("goal", said, SGD_TODAY)))
                    case = f"{[(a['act'], a.get('slot')) for a in said[:1]]} {user['utterance']}"
                    case *= errors and wordings and whole
                    given = {
                        kind: {
                            (a["slot"], _number(v))
                            for a in labels
                            if a["act"] == kind
                            for v in a["canonical_values"]
                        }
                        for kind in ("INFORM", "SELECT")
                    }
                    values.add(informs(acts) - given["SELECT"], given["INFORM"], case)
                    if any(action["act"] in ("CONFIRM", "OFFER_INTENT") for action in before):
                        found = {a["act"] for a in acts if a["act"] in ("affirm", "deny")}
                        answers.add(
                            found, {SGD_ANSWERS[a["act"]] for a in labels if a["act"] in SGD_ANSWERS}, case
                        )
        yield [f"SGD slot and value: {name}", *values.row()]
        if wordings:
            yield [f"SGD yes and no: {name}", *answers.row()]


def dstc2_question(output: dict) -> list[Act]:
    kinds = {"request": "request", "expl-conf": "confirm", "select": "select", "impl-conf": "echo"}
    said: list[Act] = []
    for act in output["dialog-acts"]:
        for slot, value in act["slots"] if act["act"] in kinds else ():
            fields = (
                {"slot": value}
                if slot == "slot"
                else {"slot": slot, "value": value.replace("dontcare", "any")}
            )
            said.append({"act": kinds[act["act"]], "goal": "goal", **fields})
    if selects := [act for act in said if act["act"] == "select"]:
        return [selects[0] | {"values": [act["value"] for act in selects]}]
    if not said and any(act["act"] == "offer" for act in output["dialog-acts"]):
        return [{"act": "offer", "goal": "goal", "rows": [{}]}]
    return said or [{"act": "request", "goal": "goal"}]


def dstc2_informs(acts: list[dict], said: list[Act]) -> set[tuple[str, str]]:
    asked = said[-1].get("slot")
    pairs = (pair for act in acts if act["act"] == "inform" for pair in act["slots"])
    return {
        (asked if slot == "this" else slot, value.replace("dontcare", "any"))
        for slot, value in pairs
        if slot != "this" or asked
    }


def dstc2_parser(folder: Path) -> Parser:
    ontology = json.loads((folder / "ontology.json").read_text())["informable"]
    return parser_for({"slots": {slot: {"values": ontology[slot], "any": True} for slot in DSTC2_SLOTS}})


def dstc2_heard(turn: dict) -> list[tuple[str, float]]:
    return [(each["asr-hyp"], math.exp(each["score"])) for each in turn["input"]["live"]["asr-hyps"]]


def dstc2(folder: Path, development: bool, errors: bool, quick: bool) -> Iterator[list[str]]:
    parser = dstc2_parser(folder)
    scores: dict[str, Score] = defaultdict(Score)
    with gzip.open(folder / "train.jsonl.gz") as file:
        calls = [json.loads(line) for line in file][:: 4 if quick else 1]
    for call in calls:
        if is_held_out(call["log"]["caller-id"]) == development:
            continue
        for turn, label in zip(call["log"]["turns"], call["label"]["turns"], strict=True):
            said, live = dstc2_question(turn["output"]), turn["input"]["live"]
            context, wanted = Context("goal", said), dstc2_informs(label["semantics"]["json"], said)
            heard = dstc2_heard(turn)
            case = f"{[(a['act'], a.get('slot')) for a in said[-1:]]} {label['transcription']}" * errors
            for name, found, shown in (
                ("transcripts", informs(best(parser(label["transcription"], context))), case),
                ("n-best words", informs(best(parser.nbest(heard, context))), ""),
                ("the corpus's own parse", dstc2_informs(live["slu-hyps"][0]["slu-hyp"], said), ""),
            ):
                scores[name].add(found, wanted, shown)
    yield from ([f"DSTC2 slot and value: {name}", *score.row()] for name, score in scores.items())


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    return 1000 * cpu_seconds(work, *arguments)


def speed(quick: bool) -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    sizes = {
        "4 slots of 10 values": {},
        "10,000 rows, 4 slots of 5,000 values": {"rows": 10_000, "values": 5000},
        "60 slots": {"slots": 60},
        "30 goals": {"goals": 30},
    }
    for name, size in sizes.items():
        with tempfile.TemporaryDirectory() as folder:
            task = load_task(generated_task(folder, **size))
        building, parser, goal = milliseconds(Parser, task), Parser(task), task.goals[0]

        def sentence(goal: Any = goal) -> str:
            first, second = (str(random.choice(slot.values[:500])) for slot in goal.slots[:2])
            typo = second[:3] + second[4:] if random.random() < 0.3 else second
            return f"um I would like {first} please, and maybe {typo} for my cousin"

        context = Context.asking(task, f"{goal.name}.{goal.slots[0].name}")
        turns = 100 if quick else 500
        one = [milliseconds(parser, sentence(), context) for _ in range(turns)]
        ten = [
            milliseconds(parser.nbest, [(sentence(), 0.1) for _ in range(10)], context)
            for _ in range(turns // 5)
        ]
        longest = milliseconds(parser, " ".join(sentence() for _ in range(8)), context)
        figures = building, statistics.median(one), max(one), statistics.median(ten), max(ten), longest
        yield [name, *(f"{figure:.2f}" for figure in figures)]


def real_speed(folder: Path) -> list[str]:
    """On a recogniser's own lists, whose hypotheses are shorter than the generated ones."""
    parser = dstc2_parser(folder)
    with gzip.open(folder / "train.jsonl.gz") as file:
        turns = [turn for line in islice(file, 150) for turn in json.loads(line)["log"]["turns"]]
    cases = [(dstc2_heard(turn), Context("goal", dstc2_question(turn["output"]))) for turn in turns]
    one = [milliseconds(parser, heard[0][0], context) for heard, context in cases]
    ten = [milliseconds(parser.nbest, heard, context) for heard, context in cases]
    figures = statistics.median(one), max(one), statistics.median(ten), max(ten)
    return ["DSTC2's recogniser", "", *(f"{figure:.2f}" for figure in figures), ""]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    for flag in ("--quick", "--development", "--errors"):
        options.add_argument(flag, action="store_true")
    given = options.parse_args()
    errors = given.errors and given.development
    if corpora := os.environ.get("ASKWELL_CORPORA"):
        rows = [
            *sgd(Path(corpora, "sgd"), given.development, errors),
            *dstc2(Path(corpora, "dstc2"), given.development, errors, given.quick),
        ]
        title = "Development data" if given.development else "Held-out services and callers"
        print_table(["", "labels", "precision", "recall", "F1"], rows, title)
    else:
        print("Set ASKWELL_CORPORA to measure accuracy too.")
    header = ["task", "build", "text: median", "worst", "10-best: median", "worst", "8 sentences"]
    real = [real_speed(Path(corpora, "dstc2"))] if corpora else []
    print_table(header, [*real, *speed(given.quick)], "CPU milliseconds")


if __name__ == "__main__":
    main()
