"""A count of people that is given as a list of them: "me, my wife and two kids"."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from askwell.language.english.utterance import Utterance

YOUNG = (
    r"(?:grand)?(?:child|kid|son|daughter)|baby|toddler|infant|teenager|boy|girl|twin|niece|nephew|little\ 1"
    r"|1?\d\ (?:year|month)\ old"
)
GROWN = (
    "adult|friend|colleague|guest|wife|husband|partner|mum|mom|mother|dad|father|brother|sister|boyfriend"
    "|girlfriend|boss|person|other|senior|student|pensioner|mate|parent|cousin|aunt|uncle|nan|gran|grandma"
    "|grandad|carer|driver|neighbour|fiancee?|missus|couple"
)
DESCRIBED = r"(?:\ (?:(?!with|plus)[a-z]{4,}|\d\d?\ year\ old))??"
MEMBER = re.compile(
    rf"""(?:
            (?:(?:(?:my|our|his|her|the)\ )?(?P<count>\d\d?)(?:\ of\ (?:my|our))?|my|our|his|her|the|some|an?)
            {DESCRIBED}\ | (?<=and\ )
        )
        (?:(?P<young>(?:grand)?children|babies|little\ ones|(?:{YOUNG})s?)|people|(?:{GROWN})s?)
        (?!\S)(?<!a\ couple(?=\ of))
      | (?:(?P<bare>\d\d?)|me|myself|him|her|(?<=and\ )i)(?!\S)""",
    re.VERBOSE,
)
SEVERAL = re.compile(r"(?:(?<![su])s|children|people)$")
PAIR = re.compile(r"(?:couples?|parents|twins)$")
ADDING = r"plus|not (?:including|counting)"
JOIN = re.compile(rf" (?:(?:and|with|{ADDING}) )?")
START = re.compile(rf"(?<!\S)(?=(?:{MEMBER.pattern}))", re.VERBOSE)
HINTS = frozenset({"and", "plus", "with", "couples", "adult", "adults", "including", "counting"})


class Member(NamedTuple):
    start: int
    end: int
    size: int
    young: bool
    exact: bool  # False for "the kids", who are two at a guess


def may_list(utterance: Utterance) -> bool:
    """A quick test that spares most turns the search."""
    return not HINTS.isdisjoint(utterance.words)


def find_parties(utterance: Utterance, stops: Container[int] = ()) -> Iterator[list[Member]]:
    """The members of each list. It ends before one who has a word at `stops`."""
    line, position = utterance.line, 0
    while start := START.search(line, position):
        members = _members(utterance, start.start(), stops)
        position = members[-1].end() if members else start.start() + 1
        if len(members) > 1 or (members and members[0][0].endswith("couples")):
            yield [_member(utterance, each) for each in members]


def _members(utterance: Utterance, position: int, stops: Container[int]) -> list[re.Match[str]]:
    line = utterance.line
    members: list[re.Match[str]] = []
    while member := MEMBER.match(line, position):
        start, end = utterance.place(member)
        if any(index in stops for index in range(start, end + bool(member["bare"]))):
            break
        if member["bare"] and not _is_added(utterance, member):
            break
        # "Two adults and I need a cot" has gone on to something else.
        if member[0] == "i" and utterance.joined(end) and not (members and members[-1][0].startswith("my")):
            break
        # "Book me a guest" and "two adults, my wife and me" list nobody new.
        if members and position == members[-1].end() + 1 and not _runs_on(members[-1], member):
            break
        members.append(member)
        if not (join := JOIN.match(line, member.end())):
            break
        position = join.end()
    return members


def _is_added(utterance: Utterance, number: re.Match[str]) -> bool:
    """A bare number may count anything, unless it is added to the rest or opens "four and a baby"."""
    before, after = utterance.line[: number.start()], utterance.line[number.end() + 1 :]
    opens = not before and after.startswith(("and a", "and my", "and our"))
    return opens or before.endswith("plus ") or bool(re.match(ADDING, after))


def _runs_on(first: re.Match[str], second: re.Match[str]) -> bool:
    """Whether two members with no "and" between them are of one list."""
    return bool(second["count"]) if first["count"] else second[0].startswith(("my", "our"))


def _member(utterance: Utterance, match: re.Match[str]) -> Member:
    count, words = match["count"] or match["bare"], match[0]
    pair, several = PAIR.search(words), SEVERAL.search(words)
    size = int(count) * (2 if "couple" in words else 1) if count else 2 if pair or several else 1
    return Member(*utterance.place(match), size, bool(match["young"]), bool(count or pair or not several))
