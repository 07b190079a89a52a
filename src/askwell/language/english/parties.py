"""A count of people that is given as a list of them: "me, my wife and two kids"."""

import re
from collections.abc import Container, Iterator

from askwell.language.english.utterance import Utterance

ONE = (
    "adult|child|kid|baby|toddler|infant|teenager|friend|colleague|guest|wife|husband|partner|son|daughter"
    "|mum|mom|mother|dad|father|brother|sister|boyfriend|girlfriend|boy|girl|boss|person|other|senior"
)
SEVERAL = rf"(?:{ONE})s|children|babies|people"
MEMBER = re.compile(
    rf"""(?:
        (?:(?:my|our|the)\ )?(?P<count>\d\d?)(?:\ of\ (?:my|our))?
            (?:(?:\ (?:other|more|small|little|young))?\ (?:(?P<couples>couples?)|{SEVERAL}|{ONE}))?
      | (?P<couple>a\ couple(?!\ of)|(?:my|our)\ (?:parents|twins))
      | (?:my|our|his|her|an?)(?:\ (?:best|little|small|young))?\ (?:{ONE})
      | me|myself|him|her|(?<=and\ )i
    )(?!\S)""",
    re.VERBOSE,
)
JOIN = re.compile(r" (?:(?:and|plus|with) )?")
START = re.compile(rf"(?<!\S)(?={MEMBER.pattern})", re.VERBOSE)
HINTS = frozenset({"and", "plus", "with", "couples", "adult", "adults"})


def may_list(utterance: Utterance) -> bool:
    """A quick test that spares most turns the search."""
    return not HINTS.isdisjoint(utterance.words)


def find_parties(utterance: Utterance, stops: Container[int] = ()) -> Iterator[tuple[int, int, int]]:
    """Where each list is, and its size. It ends before a member who has a word at `stops`."""
    line, position = utterance.line, 0
    while start := START.search(line, position):
        members = _members(utterance, start.start(), stops)
        position = members[-1].end() if members else start.start() + 1
        if len(members) > 1 or (members and members[0]["couples"]):
            yield utterance.place(members[0])[0], utterance.place(members[-1])[1], sum(map(_size, members))


def _members(utterance: Utterance, position: int, stops: Container[int]) -> list[re.Match[str]]:
    line = utterance.line
    members: list[re.Match[str]] = []
    while member := MEMBER.match(line, position):
        start, end = utterance.place(member)
        # A bare number may count anything, unless "plus" adds it to the rest.
        added = utterance.word(start - 1) == "plus" or utterance.word(end) == "plus"
        if any(index in stops for index in range(start, end + member[0].isdigit())):
            break
        if member[0].isdigit() and not added:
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


def _runs_on(first: re.Match[str], second: re.Match[str]) -> bool:
    """Whether two members with no "and" between them are of one list."""
    return bool(second["count"]) if first["count"] else second[0].startswith(("my", "our"))


def _size(member: re.Match[str]) -> int:
    return int(member["count"] or 1) * (2 if member["couples"] or member["couple"] else 1)
