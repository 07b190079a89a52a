"""The public recordings as questions and right answers, in two halves.

Biasing and the confidence model were chosen on the "fitting" half alone. Where speakers are known,
none is in both halves.
"""

import csv
import json
import re
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from text_to_num import alpha2digit

from askwell.language.context import Context
from askwell.task.model import Goal, Slot, Task

NOW = datetime(2026, 1, 1)
CENSUS = {
    "number": Slot("number", "street number", "digits"),
    "zip": Slot("zip", "zip code", "digits", length=5),
    "phone": Slot("phone", "phone number", "digits"),
    "date": Slot("date", "date of birth", "date", max="today"),
}
TOWNS = "Bath Perth Leeds Lewes Derby Selby Hull Poole Luton Bolton York Cork Dover Andover Ely Deal"
OFF_THE_POINT = [
    *("Hello there.", "It's fine.", "Good morning.", "Go ahead.", "Look, it's late.", "I'm free."),
    *("Earlier.", "Oh, then.", "The garden.", "Heaven knows.", "It's over.", "Text me.", "Let me look."),
    *("Who is this?", "Birmingham, please.", "Plenty.", "Leicester, please.", "Some more."),
]
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


class Recording(NamedTuple):
    kind: str
    file: Path | bytes
    task: Task
    context: Context
    values: dict


def recordings(corpora: Path, half: str) -> list[Recording]:
    alternate = slice(("fitting", "held-out").index(half), None, 2)
    return [
        *an4(corpora / "an4", alternate),
        *fsdd(corpora / "fsdd", alternate),
        *coffee(corpora / "coffee", alternate),
    ]


def an4(folder, alternate):
    rows = list(csv.DictReader((folder / "transcripts.tsv").read_text().splitlines(), delimiter="\t"))
    speakers = sorted({row["speaker"] for row in rows})[alternate]
    questions = {kind: question([slot], kind) for kind, slot in CENSUS.items()}
    for row in rows:
        if row["speaker"] in speakers:
            kind, text = row["kind"], row["text"]
            value = birthday(text) if kind == "date" else "".join(numbers(text))
            yield Recording(f"an4 {kind}", folder / row["file"], *questions[kind], {kind: value})


def fsdd(folder, alternate):
    files = sorted(folder.glob("*.wav"))
    speakers = sorted({file.stem.split("_")[1] for file in files})[alternate]
    asked = question([Slot("number", "number", "number", min=0, max=9)], "number")
    for file in files:
        digit, speaker, _ = file.stem.split("_")
        if speaker in speakers:
            yield Recording("fsdd", file, *asked, {"number": int(digit)})


def coffee(folder, alternate):
    lists = json.loads((folder / "slots.json").read_text())
    spoken = {name: re.sub("([A-Z])", r" \1", name).lower() for name in lists}
    asked = question([Slot(name, spoken[name], values=tuple(lists[name])) for name in lists], "order")
    for name, label in sorted(json.loads((folder / "labels.json").read_text()).items())[alternate]:
        values = {slot: value.strip() for slot, value in label["slots"].items()}
        yield Recording("coffee", folder / name, *asked, values)


def synthetic(voice):
    """For fitting only. The corpora have few names, and nobody in them fails to answer the question."""
    slots = [
        Slot("town", "town", values=tuple(TOWNS.split())),
        Slot("people", "people", "number", min=1, max=20),
        Slot("time", "time", "time", min="12:00", max="23:00"),
    ]
    answers = [("town", town, town) for town in TOWNS.split()]
    answers += [("people", f"{number}", number) for number in range(2, 20, 2)]
    answers += [
        ("time", f"{hour}:{minute} p.m.", f"{hour + 12}:{minute}")
        for hour, minute in enumerate([15, 50, 30] * 3, 1)
    ]
    questions = {slot.name: question(slots, slot.name) for slot in slots}
    for name, words, value in answers:
        yield Recording("synthetic", voice.wav(f"{words}, please."), *questions[name], {name: value})
    for number, words in enumerate(OFF_THE_POINT):
        name = ("town", "people")[number % 2]
        yield Recording("synthetic", voice.wav(words), *questions[name], {name: None})


def question(slots, asked):
    task = Task("recordings", (Goal("order", "order", tuple(slots)),))
    return task, Context.asking(task, asked, NOW)


def numbers(transcript):
    """The numbers in a transcript, read without askwell's parser so that its faults count."""
    text = re.sub(r"\b(oh|zero)\b", "0", transcript.removesuffix(" and a half"))
    return re.findall(r"\d+", alpha2digit(text, "en", threshold=0))


def birthday(transcript):
    """Dates without a month's name have the month first, as the speakers were American."""
    text = transcript.replace("f e b", "feb")
    parts = numbers(text)
    if len(parts[-1]) == 1:  # digit by digit, as in "oh six oh seven six six"
        parts = re.findall("..", "".join(parts))
    *parts, year = map(int, parts)
    named = [number for number, month in enumerate(MONTHS, 1) if re.search(rf"\b{month}", text)]
    return date(1900 + year, *[*named, *parts][:2]).isoformat()
