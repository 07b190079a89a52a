"""The keys of the task file. They check a file on load, and describe it to editors."""

from collections import Counter
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from askwell.errors import AskwellError, suggest
from askwell.task.documents import Document
from askwell.task.model import Costs, RuleAction, SlotType

MOST_GOALS = 64
MOST_SLOTS = 63  # a set of slots is one signed word
MOST_RULES = 200
MOST_VALUES = 100_000


def _problem(cause: str, fix: str, *inside: str) -> PydanticCustomError:
    return PydanticCustomError("askwell", "{cause}", {"cause": cause, "fix": fix, "inside": inside})


def _one_or_many(given: Any) -> Any:
    return [] if given is None else [given] if isinstance(given, str) else given


def _by_name(given: Any) -> Any:
    """A list of names, or of mappings of one name, is a mapping."""
    if not isinstance(items := _one_or_many(given), list):
        return given
    if not all(isinstance(item, str) or (isinstance(item, dict) and len(item) == 1) for item in items):
        raise _problem("each item of this list must be one name.", "Write `name:` and indent its keys below.")
    pairs = [(item, None) if isinstance(item, str) else next(iter(item.items())) for item in items]
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise _problem(f"{name} is repeated.", "Remove or rename one of them.", name)
    return dict(pairs)


def _lower(given: Any) -> Any:
    return given.lower() if isinstance(given, str) else given


# Editors read `4` and `true` as a number and a boolean, where askwell keeps the text.
Text = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=5000),
    WithJsonSchema({"type": ["string", "number", "boolean"]}),
]
Texts = Annotated[list[Text], BeforeValidator(_one_or_many, json_schema_input_type=list[Text] | Text)]
Cost = Annotated[float, Field(ge=0, le=1e6, allow_inf_nan=False)]
AnyCase = BeforeValidator(_lower)


class Definition(BaseModel):
    """A mapping with fixed keys. A key with nothing after it has its default."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    @classmethod
    def expand(cls, given: Any) -> Any:
        """The mapping that a short form stands for."""
        return given

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        given = {} if given is None else cls.expand(given)
        if not isinstance(given, dict):
            return given
        for key, value in given.items():
            if key not in cls.model_fields:
                fix = suggest(key.lower(), cls.model_fields)
                if value is None and " " in key:
                    fix = "Inside { }, put quotes around text that holds a comma."
                raise _problem(f"{key} is not a key that can be used here.", fix, key)
        return {key: value for key, value in given.items() if value is not None}


class SlotDefinition(Definition):
    """Something that the agent must find out."""

    type: Annotated[SlotType, AnyCase] = Field("choice", description="The kind of value.")
    values: Texts = Field([], max_length=MOST_VALUES, description="A choice's values. Default: the column's.")
    synonyms: dict[str, Texts] = Field({}, description="Other words for each value.")
    label: Text | None = Field(None, description="The slot's name as it is spoken.")
    cues: Texts = Field([], description="Words that mark a value as this slot's.")
    ask: Text | None = Field(None, description="The question.")
    any: bool = Field(False, description="The caller may not mind.")
    relax: bool = Field(False, description="May be given up when nothing matches.")
    min: Text | None = Field(None, description="The least number, time or date. A date may be `today`.")
    max: Text | None = Field(None, description="The greatest number, time or date. A date may be `today`.")
    whole: bool = Field(False, description="The number has no fraction.")
    length: int | None = Field(None, ge=1, le=64, description="How many digits.")
    private: bool = Field(False, description="Masked in everything that is kept.")
    confirm: Annotated[Literal["always"] | None, AnyCase] = Field(None, description="Always read it back.")
    when: Text | None = Field(None, description="Ask only if this holds, such as `people > 2`.")
    column: Text | None = Field(None, description="The table's column, if its name differs.")
    match: Annotated[Literal["equal", "at_least", "at_most"], AnyCase] = Field(
        "equal", description="How a row's cell must compare with the caller's value."
    )
    prompts: dict[str, Text] = Field({}, description="Rewordings for this slot.")

    @classmethod
    def expand(cls, given: Any) -> Any:
        if isinstance(given, str):
            raise _problem("a slot takes keys, not text.", "Write it as {type: date} or {values: [a, b]}.")
        values = given.get("values") if isinstance(given, dict) else None
        if isinstance(values, str) and "," in values:
            fix = 'Write a list as [a, b], and one value with a comma as ["a, b"].'
            raise _problem("values has commas but no brackets.", fix, "values")
        return {"values": given} if isinstance(given, list) else given


class TableDefinition(Definition):
    """A file or a database."""

    file: Text | None = Field(None, description="CSV, TSV, JSON, JSON Lines, xlsx or SQLite.")
    url: Text | None = Field(None, description="A database's SQLAlchemy URL.")
    name: Text | None = Field(None, description="The database's table, or the workbook's sheet.")

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"url" if "://" in given else "file": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _one_source(self) -> TableDefinition:
        if (self.file is None) == (self.url is None):
            raise _problem("a table needs either a file or a url.", "Write it as `table: rows.csv`.")
        return self


class CommitDefinition(Definition):
    """Where a finished goal is sent."""

    webhook: Text = Field(description="An http or https URL.")


def _commit(given: Any) -> Any:
    if isinstance(given, str):
        if given.lower() not in ("true", "yes", "on", "false", "no", "off"):
            raise _problem(f"commit cannot be {given}.", "Write true, false or {webhook: URL}.")
        return given.lower() in ("true", "yes", "on")
    return CommitDefinition.model_validate(given)


_Slots = dict[str, SlotDefinition | list[Text] | None]


class GoalDefinition(Definition):
    """Something that a caller wants done."""

    slots: Annotated[
        dict[str, SlotDefinition],
        BeforeValidator(_by_name, json_schema_input_type=_Slots | list[str | _Slots]),
    ] = Field({}, max_length=MOST_SLOTS, description="What the agent must find out.")
    table: Annotated[
        TableDefinition | None,
        BeforeValidator(lambda given: given, json_schema_input_type=TableDefinition | str),
    ] = Field(None, description="The rows to search and offer.")
    label: Text | None = Field(None, description="The goal's name as it is spoken.")
    cues: Texts = Field([], description="Phrases that name the goal.")
    ask: Text | None = Field(None, description="The open question.")
    offer: Text | None = Field(None, description="How a row is described, with {column} placeholders.")
    details: Annotated[
        dict[str, Texts], BeforeValidator(_by_name, json_schema_input_type=Texts | dict[str, Texts | None])
    ] = Field({}, description="Columns that the caller may ask about, each maybe with other words for it.")
    optional: bool = Field(False, description="First ask whether the caller wants this goal.")
    commit: Annotated[bool | CommitDefinition, BeforeValidator(_commit)] = Field(
        False, description="The goal has consequences, so every value is read back first."
    )
    prompts: dict[str, Text] = Field({}, description="Rewordings for this goal.")


class RuleDefinition(Definition):
    """A limit on what the learner may choose."""

    never: Annotated[RuleAction | None, AnyCase] = Field(None, description="The action that is forbidden.")
    always: Annotated[RuleAction | None, AnyCase] = Field(None, description="The action that is required.")
    when: Text | None = Field(None, description="Where the rule applies, such as `attempts >= 3`.")

    @model_validator(mode="after")
    def _one_force(self) -> RuleDefinition:
        if (self.never is None) == (self.always is None):
            raise _problem("a rule needs either never or always.", "Write it as {never: echo, when: ...}.")
        return self


class CostsDefinition(Definition):
    """What the learner minimises."""

    turn: Cost = Field(Costs.turn, description="Each reply that awaits an answer.")
    value: Cost = Field(Costs.value, description="Each value or row that is spoken.")
    wrong: Cost = Field(Costs.wrong, description="Each goal that ends wrongly.")
    handoff: Cost = Field(Costs.handoff, description="Each wanted goal that is left unfinished.")


class TaskDefinition(Definition):
    """An askwell task file."""

    version: Annotated[Literal["1"], WithJsonSchema({"enum": [1, "1"]})] = Field(
        "1", description="The version of this format."
    )
    name: Text | None = Field(None, description="Default: the file's name.")
    order: Annotated[Literal["sequence", "menu"], AnyCase] = Field(
        "sequence", description="Take the goals in turn, or ask which one the caller wants."
    )
    goals: dict[str, GoalDefinition] = Field(min_length=1, max_length=MOST_GOALS)
    rules: list[RuleDefinition] = Field([], max_length=MOST_RULES)
    costs: CostsDefinition = Field({}, validate_default=True)
    noise: Text = Field("telephone", description="The name of a profile, or a file from calibrate.")
    prompts: dict[str, Text] = Field({}, description="Rewordings for the whole task.")


def validate[D: BaseModel](document: Document, definition: type[D]) -> D:
    """The document as that definition, or an error for its first fault."""
    try:
        return definition.model_validate(document.content)
    except ValidationError as failure:
        errors = [_explain(document, error) for error in failure.errors()[:100]]
        raise min(errors, key=lambda error: error.line or 0) from None


_SHAPES = {
    "string_type": ("must be text", "Put it in quotes if it starts with { or [, or holds ': '."),
    "string_too_short": ("is empty", "Fill it in, or remove it."),
    "list_type": ("must be a list", "Write it as [a, b], or start each item's line with '- '."),
    "dict_type": ("must be a mapping", "Write each entry as `key: value`, indented below it."),
    "model_type": ("must be a mapping", "Write each entry as `key: value`, indented below it."),
    "bool_parsing": ("must be true or false", "Write true or false."),
    "bool_type": ("must be true or false", "Write true or false."),
    "missing": ("is missing", "Add it."),
    "too_short": ("is empty", "Add at least one."),
}


def _explain(document: Document, error: ErrorDetails) -> AskwellError:
    where, kind, facts = error["loc"], error["type"], error.get("ctx", {})
    name = next((step for step in reversed(where) if isinstance(step, str)), "the file")
    if where and isinstance(where[-1], int):
        name = f"an item of {name}"
    if kind == "askwell":
        return document.error((*where, *facts["inside"]), facts["cause"], facts["fix"])
    if kind == "literal_error":
        given = error["input"] if isinstance(error["input"], str) else "a list or mapping"
        allowed = facts["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return document.error(where, f"{name} cannot be {given}.", suggest(given, allowed))
    if kind == "too_long":
        cause = f"there are more {name} than the limit of {facts['max_length']:,}."
        return document.error(where, cause, "Use fewer, or split the task.")
    advice = error["msg"].replace("Input", "It").removeprefix("Value error, ")
    cause, fix = _SHAPES.get(kind, ("is not valid", advice[:1].upper() + advice[1:] + "."))
    return document.error(where, f"{name} {cause}.", fix)
