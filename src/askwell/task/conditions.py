"""Parses a `when` into a tree, and checks its names and types. Nothing in it is ever run as code."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, get_args, get_type_hints

from askwell.errors import AskwellError, suggest
from askwell.task.model import ANY, Comparison, Condition, Constant, Logic, Slot, SlotValue, Value, Variable
from askwell.task.spelling import tidy
from askwell.task.values import InvalidValue, means_any, spell

DEEPEST = 14  # each level of brackets may add an `or` and an `and` to the tree
MOST_COMPARISONS = 200

VARIABLES = get_args(get_type_hints(Variable)["name"])
ORDERED = ("number", "date", "time")

_MIRROR = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_TOKEN = re.compile(
    r"""\s*(?: '(?P<quoted>[^']*)' | "(?P<double>[^"]*)" | `(?P<name>[^`]+)`
    | (?P<sign>[=!<>]=|[<>()\[\],]) | (?P<word>-?[\w.][\w.:-]*) | (?P<stray>\S) )""",
    re.VERBOSE,
)
_EXAMPLE = "Use comparisons, in, and, or and not, as in: people > 2 and seating in ['inside', 'terrace']."


class _Token(NamedTuple):
    kind: str
    text: str


class _Term(NamedTuple):
    """Something that has a value, with the slots, real or made up, that say which values."""

    node: Variable | SlotValue
    slots: Sequence[Slot]


class Scope:
    """The names that a task's conditions may use."""

    def __init__(self, goals: Mapping[str, Sequence[Slot]]) -> None:
        self.owners: dict[str, dict[str, Slot]] = {}
        for goal, slots in goals.items():
            for slot in slots:
                self.owners.setdefault(slot.name, {})[goal] = slot
        self.variables = {
            "goal": Slot("goal", "goal", values=tuple(goals)),
            "slot": Slot("slot", "slot", values=tuple(self.owners)),
            "attempts": Slot("attempts", "attempts", "number", min=0, whole=True),
            "belief": Slot("belief", "belief", "number", min=0, max=1),
            "matches": Slot("matches", "matches", "number", min=0, whole=True),
            "today": Slot("today", "today", "date"),
        }

    def find(self, name: str, goal: str | None) -> _Term | None:
        """`goal` is that of the slot whose condition this is, or None in a rule."""
        owners = self.owners.get(name, {})
        if goal in owners:
            return _Term(SlotValue(None, name), [owners[goal]])
        if name in VARIABLES:
            if goal is not None and name != "today":
                fix = "It may use today and other slots' values. Put the rest in a rule."
                raise AskwellError(f"a slot's when cannot use {name}.", fix)
            return _Term(Variable(name), [self.variables[name]])  # type: ignore[arg-type]
        if len(owners) > 1:
            if goal is not None or len({slot.type for slot in owners.values()}) > 1:
                raise _ambiguous(name)
            return _Term(SlotValue(None, name), list(owners.values()))
        owner, _, name = (next(iter(owners)), "", name) if owners else name.partition(".")
        slot = self.owners.get(name, {}).get(owner)
        return _Term(SlotValue(owner, name), [slot]) if slot else None

    def unknown(self, name: str) -> AskwellError:
        full = [f"{goal}.{slot}" for slot, owners in self.owners.items() for goal in owners]
        names = full if "." in name else [*self.owners, *VARIABLES]
        return AskwellError(f"the condition uses {name}, but no slot has that name.", suggest(name, names))


def _ambiguous(name: str) -> AskwellError:
    return AskwellError(f"several goals have a slot {name}, and they differ.", f"Write it as goal.{name}.")


def parse_condition(text: str, scope: Scope, goal: str | None = None) -> Condition:
    parser = _Parser(text, scope, goal)
    condition = parser.joined("or", 0)
    if parser.tokens:
        raise parser.unexpected()
    return condition


class _Parser:
    def __init__(self, text: str, scope: Scope, goal: str | None) -> None:
        self.tokens = [_Token(m.lastgroup or "", m[m.lastgroup or 0]) for m in _TOKEN.finditer(text)][::-1]
        self.scope, self.goal = scope, goal
        self.comparisons = 0

    def take(self, *texts: str) -> str | None:
        if self.tokens and self.tokens[-1].kind in ("sign", "word") and self.tokens[-1].text.lower() in texts:
            return self.tokens.pop().text.lower()
        return None

    def expect(self, *texts: str) -> None:
        if not self.take(*texts):
            raise self.unexpected()

    def unexpected(self) -> AskwellError:
        if not self.tokens:
            return AskwellError("the condition ends too soon.", _EXAMPLE)
        text = self.tokens[-1].text
        fix = "To compare, write ==." if text == "=" else _EXAMPLE
        return AskwellError(f"the condition cannot have {text} at that point.", fix)

    def joined(self, operator: Any, depth: int) -> Condition:
        parts: list[Condition] = []
        while not parts or self.take(operator):
            parts.append(self.joined("and", depth) if operator == "or" else self.single(depth))
        return _join(operator, parts)

    def single(self, depth: int) -> Condition:
        if depth > DEEPEST:
            raise AskwellError(f"the condition is nested more than {DEEPEST} deep.", "Simplify it.")
        if self.take("not"):
            return Logic("not", (self.single(depth + 1),))
        if self.take("("):
            inner = self.joined("or", depth + 1)
            self.expect(")")
            return inner
        left = self.operand()
        if word := self.take("in", "not"):
            if word == "not":
                self.expect("in")
                return _join("and", [self.compare(left, "!=", item) for item in self.items()])
            return _join("or", [self.compare(left, "==", item) for item in self.items()])
        chain = []
        while operator := self.take(*_MIRROR):
            right = self.operand()
            chain.append(self.compare(left, operator, right))
            left = right
        return _join("and", chain) if chain else self.alone(left)

    def operand(self) -> _Token:
        if not self.tokens or self.tokens[-1].kind in ("sign", "stray"):
            raise self.unexpected()
        return self.tokens.pop()

    def items(self) -> list[_Token]:
        self.expect("[", "(")
        items = [self.operand()]
        while self.take(","):
            if self.take("]", ")"):
                return items
            items.append(self.operand())
        self.expect("]", ")")
        return items

    def term(self, token: _Token) -> _Term | None:
        return self.scope.find(token.text, self.goal) if token.kind in ("word", "name") else None

    def alone(self, token: _Token) -> Condition:
        if self.tokens and self.tokens[-1].text.lower() not in ("and", "or", ")"):
            raise self.unexpected()
        if not (term := self.term(token)):
            raise self.scope.unknown(token.text)
        if term.slots[0].type != "yesno":
            raise AskwellError(f"{token.text} is not a yesno slot, so it needs a comparison.", _EXAMPLE)
        return Comparison("==", term.node, Constant(True))

    def compare(self, first: _Token, operator: Any, second: _Token) -> Comparison:
        self.comparisons += 1
        if self.comparisons > MOST_COMPARISONS:
            raise AskwellError(f"the condition has more than {MOST_COMPARISONS} comparisons.", "Simplify it.")
        left, right = self.term(first), self.term(second)
        if left is None:
            if right is None:
                raise self.scope.unknown((first if first.text[:1].isalpha() else second).text)
            left, right, first, second, operator = right, None, second, first, _MIRROR[operator]
        kind = left.slots[0].type
        if operator not in ("==", "!=") and kind not in ORDERED:
            cause = f"{first.text} is a {kind}, which has no order, so it cannot be compared with {operator}."
            raise AskwellError(cause, "Use ==, != or in, or make it a number, date or time.")
        if left.node in (Variable("slot"), Variable("goal")):
            right = None  # in `slot == phone`, the name is meant and not the phone's value
        if right is None:
            if kind == "date" and second.text == "today":
                return Comparison(operator, left.node, Variable("today"))
            return Comparison(operator, left.node, Constant(self.constant(left, operator, second)))
        if right.slots[0].type != kind:
            cause = f"{first.text} is a {kind} and {second.text} is a {right.slots[0].type}."
            raise AskwellError(cause, "Compare values of one type. If a word is meant as a value, quote it.")
        return Comparison(operator, left.node, right.node)

    def constant(self, term: _Term, operator: str, token: _Token) -> Value:
        slot = term.slots[0]
        if isinstance(term.node, SlotValue) and operator in ("==", "!=") and means_any(slot, token.text):
            return ANY
        spellings, fault = set(), None
        for each in term.slots:
            try:
                spellings.add(spell(each, token.text))
            except InvalidValue as error:
                fault = error
        if fault and not spellings:
            if tidy(token.text) and not all(each.listed for each in term.slots):
                return tidy(token.text)  # a table may lose its last row with a value
            if slot.type == "choice":
                cause = f"the condition compares {slot.name} with {token.text}, which it can never be."
                raise AskwellError(cause, suggest(token.text, slot.values))
            if token.kind == "word" and token.text[0].isalpha():
                raise self.scope.unknown(token.text)
            raise AskwellError(fault.cause, "Correct the value in the condition.")
        if len(spellings) > 1:
            raise _ambiguous(slot.name)
        return spellings.pop()


def _join(operator: Any, parts: Sequence[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else Logic(operator, tuple(parts))
