"""What the line does to speech, and how callers behave: the simulator's settings, and the agent's priors."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from askwell.errors import AskwellError, suggest
from askwell.files import write_whole

Share = Annotated[float, Field(ge=0, le=1)]
Spread = Annotated[float, Field(ge=0, le=2)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Line(_Part):
    lost: Share = 0.0  # of the values said, those that are not heard
    swapped: Share = 0.0  # and those heard as another value
    rivals: Share = 0.0  # of the values heard rightly, those that come with a wrong one in the n-best list
    runners_up: Share = 0.0  # of the values swapped, those that are still second in that list
    inserted: Share = 0.0  # turns in which a value is heard for a slot that was not mentioned
    missed: Share = 0.0  # other acts, such as yes and no, that are not heard
    flipped: Share = 0.0  # a yes heard as no, or a no as yes
    repeats: Share = 0.5  # confusions that are the same as this caller's last for the slot
    spread: Spread = 0.5  # of the logarithm of a factor on all these rates, from caller to caller
    scored: bool = True  # whether the recogniser gives a confidence

    @model_validator(mode="after")
    def _something_gets_through(self) -> Self:
        if self.lost + self.swapped >= 1:
            raise ValueError("lost and swapped must add up to less than 1")
        return self


class Confidence(_Part):
    """How often right and wrong values get a confidence in each band. `edges` are the bands' upper ends."""

    edges: tuple[Share, ...] = (1.0,)
    right: tuple[Weight, ...] = (1.0,)
    wrong: tuple[Weight, ...] = (1.0,)

    @model_validator(mode="after")
    def _bands_agree(self) -> Self:
        if not len(self.edges) == len(self.right) == len(self.wrong) or not sum(self.right) * sum(self.wrong):
            raise ValueError("edges, right and wrong must be equally long, and neither list all zero")
        if list(self.edges) != sorted(set(self.edges)):
            raise ValueError("edges must rise")
        return self


class Habits(_Part):
    answers: Share = 0.85  # gives the slot that was asked for
    volunteers: Share = 0.1  # and then another, and another
    elaborates: Share = 0.55  # the same, after an open question
    runs_dry: Share = 0.3  # has nothing new for an open question, having given something already
    indifferent: Share = 0.2  # does not mind, where the slot allows that
    overlooks: Share = 0.3  # lets a wrong echo or offer pass
    careless: Share = 0.03  # lets a wrong value pass in a read-back
    mishears: Share = 0.0  # takes a right value that is said back for a wrong one
    bare_no: Share = 0.3  # says no without the right value
    changes: Share = 0.05  # changes their mind about a value, once in a goal
    curious: Share = 0.3  # asks for a detail before taking a row
    picky: Share = 0.25  # passes over a row that fits
    relaxes: Share = 0.7
    unsatisfiable: Share = 0.1  # has wishes that were not drawn from a row
    retries: Share = 0.5  # tries other wishes when nothing matches
    wants: Share = 0.7  # an optional goal
    second_goal: Share = 0.3  # from a menu
    patience: Weight = 3.0  # tires after this many turns for each slot of a goal, and for three more
    hangs_up: Share = 0.25  # at each turn, once tired
    spread: Spread = 0.3  # of the logarithm of talkativeness, inattention and patience


class Tracking(_Part):
    """What the beliefs assume of a turn."""

    asked: Share = 0.85  # mentions the slot that was asked for
    invited: Share = 0.5  # mentions a given slot after an open question
    volunteered: Share = 0.15  # after a request for another slot
    unasked: Share = 0.1  # or after any other reply
    restates: Share = 0.3  # the factor on `invited` and `unasked` for a slot that has been given
    protests: Share = 0.7  # corrects a wrong value that was said back
    unchallenged: Share = 0.45  # no protest is heard, though the value was wrong
    changes: Share = 0.02  # gives a slot a new value
    rethinks: Share = 0.5  # the same, when told that nothing matches
    trailing: Share = 0.5  # the factor on the evidence for a value that is not in the best reading
    scatter: Share = 0.9  # wrong values that fall on any value alike, however few callers want it
    expects: Weight = 30.0  # insertions favour a slot by this times the chance that it is mentioned
    recency: Weight = 4.0  # the least odds, against any earlier value, of one just heard with full confidence


class Noise(_Part):
    version: Literal[1] = 1
    line: Line = Line()
    confidence: Confidence = Confidence()
    habits: Habits = Habits()
    tracking: Tracking = Tracking()
    # Both by "goal.slot", then by value: how often callers want it, and how often it is heard as each other.
    popularity: dict[str, dict[str, Weight]] = {}
    confusions: dict[str, dict[str, dict[str, Weight]]] = {}

    def but(self, **parts: dict[str, Any]) -> Noise:
        """A copy with some settings changed: `noise.but(line={"lost": 0.1})`."""
        settings = self.model_dump()
        return Noise.model_validate(settings | {part: settings[part] | new for part, new in parts.items()})

    def with_perfect_confidence(self) -> Noise:
        bands = {"edges": (0.01, 0.99, 1.0), "right": (0, 0, 1), "wrong": (1, 0, 0)}
        return self.but(line={"scored": True}, confidence=bands)

    def save(self, path: Path) -> None:
        write_whole(path, self.model_dump_json(indent=1) + "\n")


def _telephone() -> Noise:
    return _read(Path(__file__).with_name("telephone.json"))


def _scaled(**factors: float) -> Noise:
    noise = _telephone()
    return noise.but(line={rate: getattr(noise.line, rate) * factor for rate, factor in factors.items()})


def _thesis() -> Noise:
    """Tables B.1 and B.2: one keyword in five goes wrong, and confidence says nothing about which."""
    # Each side mishears in three equally likely ways, the caller half as often. A yes or no is a keyword too.
    agent, caller, levels = 0.2 / 3, 0.1 / 3, (1.0, 1.0, 1.0)
    errors = dict.fromkeys(("lost", "swapped", "inserted", "missed", "flipped"), agent)
    slips = dict.fromkeys(("mishears", "overlooks", "careless"), caller)
    return Noise(confidence=Confidence(edges=(1 / 3, 2 / 3, 1.0), right=levels, wrong=levels)).but(
        line={**errors, "repeats": 0, "spread": 0},
        habits={**slips, "answers": 0.8, "volunteers": 0.4, "bare_no": 0.2, "changes": 0, "spread": 0},
    )


PROFILES = {
    "telephone": _telephone,
    "clean": lambda: _scaled(lost=0, swapped=0, rivals=0, inserted=0, missed=0, flipped=0),
    "harsh": lambda: _scaled(lost=1.25, swapped=3, inserted=3, missed=1.5, flipped=2),
    "unscored": lambda: _telephone().but(line={"scored": False}),
    "thesis": _thesis,
}


def load_noise(name: str | Path) -> Noise:
    """A profile by its name, or a file from `askwell calibrate`."""
    if name in PROFILES:
        return PROFILES[str(name)]()
    if not Path(name).is_file():
        raise AskwellError(f"there is no noise profile or file called {name}.", suggest(str(name), PROFILES))
    return _read(Path(name))


def _read(path: Path) -> Noise:
    try:
        return Noise.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except (ValidationError, UnicodeDecodeError) as error:
        raise AskwellError(
            f"this is not a noise file that askwell can read: {first_fault(error)}.",
            "Mend it, or write it again with askwell calibrate.",
            path,
        ) from None


def first_fault(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return "it is not text in UTF-8"
    fault = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
