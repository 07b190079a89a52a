"""Checks that an author's prompts have names that exist, and placeholders that can be filled."""

from collections.abc import Iterator, Mapping, Sequence

from askwell.errors import suggest
from askwell.task.documents import Document, Where
from askwell.task.model import Goal, Task
from askwell.task.prompts import PROMPTS, fill, placeholders


def check_templates(document: Document, task: Task) -> None:
    qualified = {f"{goal.name}.{name}": None for goal in task.goals for name in _names([goal])}
    for where, prompt, template, goals in _templates(task):
        if prompt not in PROMPTS:
            raise document.error(where, f"there is no prompt called {prompt}.", suggest(prompt, PROMPTS))
        if {"{", "}"} & set(fill(template.replace("{{", "").replace("}}", ""), lambda name: "")):
            fix = "Close the placeholder, or write {{ and }} for the braces themselves."
            raise document.error(where, "the prompt has a brace with no partner.", fix)
        for name in placeholders(template):
            known = [*(own for own in PROMPTS[prompt].placeholders if own != "result"), *_names(goals)]
            if name in known or name in qualified:
                continue
            if name.partition(".")[0] != "result":
                cause = f"the prompt uses {{{name}}}, but there is no slot or column of that name here."
                elsewhere = [full for full in qualified if full.partition(".")[2] == name]
                nearby = elsewhere or (qualified if "." in name else known)
                raise document.error(where, cause, suggest(name, [f"{{{each}}}" for each in nearby]))
            if "result" not in PROMPTS[prompt].placeholders or not name.partition(".")[2]:
                fix = "Write {result.KEY}, in the prompt done."
                raise document.error(where, f"{{{name}}} cannot be filled in {prompt}.", fix)


def _names(goals: Sequence[Goal]) -> list[str]:
    slots = [slot.name for goal in goals for slot in goal.slots]
    return list(dict.fromkeys(slots + [name for goal in goals if goal.table for name in goal.table.columns]))


def _templates(task: Task) -> Iterator[tuple[Where, str, str, Sequence[Goal]]]:
    """Each template with its place, its prompt's name, and the goals in which it may be spoken."""

    def found(
        where: Where, goals: Sequence[Goal], prompts: Mapping[str, str], **short: tuple[str, str | None]
    ) -> Iterator[tuple[Where, str, str, Sequence[Goal]]]:
        yield from (((*where, key), prompt, text, goals) for key, (prompt, text) in short.items() if text)
        yield from (((*where, "prompts", prompt), prompt, text, goals) for prompt, text in prompts.items())

    yield from found((), task.goals, task.prompts)
    for goal in task.goals:
        where = ("goals", goal.name)
        yield from found(where, [goal], goal.prompts, ask=("open", goal.ask), offer=("offer", goal.offer))
        for slot in goal.slots:
            yield from found((*where, "slots", slot.name), [goal], slot.prompts, ask=("request", slot.ask))
