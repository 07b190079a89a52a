"""Writes a task of a given size from a seed, for benchmarks.

python benchmarks/generated.py FOLDER --slots 60 --goals 1 --rows 100000 --values 50
"""

import argparse
import csv
from pathlib import Path

import numpy as np

from askwell.task.drafting import write_task

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def words(count: int, random: np.random.Generator) -> list[str]:
    """Distinct words of four syllables, which a parser can tell apart and English does not have."""
    numbers = random.choice(len(SYLLABLES) ** 4, count, replace=False)
    places = np.unravel_index(numbers, (len(SYLLABLES),) * 4)
    return ["".join(SYLLABLES[place] for place in word) for word in zip(*places, strict=True)]


def generated_task(
    folder: str | Path, slots: int = 4, goals: int = 1, rows: int = 100, values: int = 10, seed: int = 0
) -> Path:
    """Each goal has `slots` choices of up to `values` values, and a table of `rows` rows.

    With no rows, the goals list their values and commit.
    """
    folder, random = Path(folder), np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"generated-{slots}-{goals}-{rows}-{values}-{seed}"
    fresh = iter(words(goals * (1 + slots * (1 + values)), random))
    definitions = {}
    for _ in range(goals):
        goal = next(fresh)
        choices = {next(fresh): [next(fresh) for _ in range(values)] for _ in range(slots)}
        if not rows:
            definitions[goal] = {"slots": {s: {"values": v} for s, v in choices.items()}, "commit": True}
            continue
        _write_table(folder / f"{stem}-{goal}.csv", choices, rows, random)
        definitions[goal] = {
            "table": f"{stem}-{goal}.csv",
            "slots": {slot: {"any": True, "relax": place > 0} for place, slot in enumerate(choices)},
            "offer": "There is {name}.",
            "details": ["phone"],
        }
    write_task({"name": stem, "goals": definitions}, folder / f"{stem}.yaml")
    return folder / f"{stem}.yaml"


def _write_table(path: Path, choices: dict[str, list[str]], rows: int, random: np.random.Generator) -> None:
    columns = [random.permutation(np.resize(np.array(values, object), rows)) for values in choices.values()]
    phones = [f"{number:010}" for number in random.integers(10**9, size=rows)]
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["name", "phone", *choices])
        writer.writerows(zip(words(rows, random), phones, *columns, strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    for option in ("slots", "goals", "rows", "values", "seed"):
        parser.add_argument(f"--{option}", type=int, default=argparse.SUPPRESS)
    print(generated_task(**vars(parser.parse_args())))
