"""Reads the parts of a Rasa assistant that askwell can use, in formats 2 and 3."""

import re
from collections import defaultdict
from glob import glob
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from askwell.errors import AskwellError
from askwell.task.definitions import validate
from askwell.task.documents import read_yaml

# Rasa's customary names for intents that answer or interrupt, and so name no goal.
_ANSWERS = ("affirm", "deny", "inform", "greet", "stop", "nlu_fallback", "out_of_scope")
_ANNOTATION = re.compile(r"\[([^\]]+)\]\{[^}]*\"value\"\s*:\s*\"([^\"]+)\"[^}]*\}")


class _Part(BaseModel):
    """Keys that askwell has no use for are ignored."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {key: value for key, value in given.items() if value is not None}
        return {} if given is None else given


class SlotMapping(_Part):
    type: str = ""
    entity: str = ""
    value: Any = None


class RasaSlot(_Part):
    type: str = "any"
    values: list[str] = []
    mappings: list[SlotMapping] = []
    initial_value: Any = None


class Button(_Part):
    title: str = ""
    payload: str = ""


class Response(_Part):
    text: str = ""
    buttons: list[Button] = []
    condition: Any = None


def _required_slots(form: Any) -> Any:
    """Format 3 lists names; format 2 maps them to mappings, at first without `required_slots`."""
    if not isinstance(form, dict):
        return form or {}
    slots = form.get("required_slots", {key: form[key] for key in form if key != "ignored_intents"}) or {}
    if isinstance(slots, list) and all(isinstance(name, str) for name in slots):
        return {name: [] for name in slots}
    return {name: mappings or [] for name, mappings in slots.items()} if isinstance(slots, dict) else slots


class Rejection(_Part):
    condition: str = Field("", alias="if")


class Branch(_Part):
    condition: str | None = Field(None, alias="if")
    then: str | list[Step] | None = None
    otherwise: str | list[Step] | None = Field(None, alias="else")


class Step(_Part):
    id: str = ""
    collect: str = ""
    utter: str = ""
    action: str = ""
    call: str = ""
    link: str = ""
    set_slots: Any = None
    rejections: list[Rejection] = []
    next: str | list[Branch] | None = None

    @model_validator(mode="before")
    @classmethod
    def _steps_as_a_branch(cls, given: Any) -> Any:
        """`next` may hold steps, with no condition."""
        following = given.get("next") if isinstance(given, dict) else None
        if isinstance(following, list) and any(
            isinstance(s, dict) and not {"if", "else"} & set(s) for s in following
        ):
            return given | {"next": [{"else": following}]}
        return given


class Flow(_Part):
    name: str = ""
    guard: str | None = Field(None, alias="if")
    steps: list[Step] = []


class _Examples(_Part):
    intent: str = ""
    synonym: str = ""
    lookup: str = ""
    regex: str = ""
    examples: str | list[Response] = ""


class _Story(_Part):
    steps: list[dict[str, Any]] = []


class _File(_Part):
    slots: dict[str, RasaSlot] = {}
    forms: dict[str, Annotated[dict[str, list[SlotMapping]], BeforeValidator(_required_slots)]] = {}
    responses: dict[str, list[Response]] = {}
    actions: list[str | dict[str, Any]] = []
    flows: dict[str, Flow] = {}
    nlu: list[_Examples] = []
    rules: list[_Story] = []
    stories: list[_Story] = []


class Project:
    """The domain and the data, joined over all their files."""

    def __init__(self, folder: Path) -> None:
        files = [validate(read_yaml(path), _File) for path in _paths(folder)]
        self.slots = {name: slot for file in files for name, slot in file.slots.items()}
        self.forms = {name: form for file in files for name, form in file.forms.items()}
        self.flows = {name: flow for file in files for name, flow in file.flows.items()}
        self.responses = {name: texts for file in files for name, texts in file.responses.items()}
        actions = (action for file in files for action in file.actions)
        self.actions = [name for each in actions for name in ([each] if isinstance(each, str) else each)]
        self.stories = [story.steps for file in files for story in file.rules + file.stories]
        self.intents: dict[str, list[str]] = defaultdict(list)
        self.lookups: dict[str, list[str]] = defaultdict(list)
        self.synonyms: dict[str, list[str]] = defaultdict(list)
        self.regexes = [entry.regex for file in files for entry in file.nlu if entry.regex]
        for entry in (entry for file in files for entry in file.nlu):
            self._add_examples(entry)

    def _add_examples(self, entry: _Examples) -> None:
        if isinstance(entry.examples, str):
            examples = re.findall(r"^\s*-\s*(\S.*?)\s*$", entry.examples, re.MULTILINE)
        else:
            examples = [example.text.strip() for example in entry.examples]
        for name, kept in (
            (entry.intent, self.intents),
            (entry.lookup, self.lookups),
            (entry.synonym, self.synonyms),
        ):
            if name:
                kept[name] += examples
        for words, value in _ANNOTATION.findall("\n".join(examples)):
            self.synonyms[value].append(words)

    def triggers(self, form: str) -> list[str]:
        """The intents that start a form: the last that says what is wanted, before a story's first form."""
        intents: list[str] = []
        for steps in self.stories:
            wanted = None
            for step in steps:
                if str(step.get("action")) in self.forms:
                    intents += [wanted] if wanted and step["action"] == form else []
                    break
                if isinstance(step.get("intent"), str) and step["intent"] not in _ANSWERS:
                    wanted = step["intent"]
        return list(dict.fromkeys(intents))


def _paths(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    domain = _found(folder, "domain*.y*ml", "domain/**/*.y*ml")
    if not any(read_yaml(path).content for path in domain):
        fix = "Give the folder of a Rasa assistant, which has domain.yml or domain/, and data/."
        raise AskwellError(
            "the Rasa domain is empty." if domain else "there is no Rasa domain here.", fix, folder
        )
    return domain + _found(folder, "data/**/*.y*ml", "flows*.y*ml")


def _found(folder: Path, *patterns: str) -> list[Path]:
    """Without hidden files: macOS leaves a ._nlu.yml beside nlu.yml, and Jupyter keeps old copies."""
    names = (name for each in patterns for name in glob(each, root_dir=folder, recursive=True))  # noqa: PTH207
    return sorted(folder / name for name in names)
