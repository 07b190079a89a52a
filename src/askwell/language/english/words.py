"""Lists of English words, and the endings that they take."""

import re
from functools import lru_cache
from typing import NamedTuple

from askwell.task.model import Slot


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that frame an answer and are never its substance.
FRAME = word_set("""
    a about after all also am an and any are around as at back be because been before being better both but
    by can could did do does each else even ever few find for from get give go going got guess had has have
    having he her here him his how i if in interested into is it ish its just kind know let lets like look
    looking love make may maybe me might mind more most much must my need needs no nor not now of off on
    only onto or other our out over part perhaps place please possible possibly prefer probably put quite
    really said say search searching see serve serves serving shall she should show so some somebody someone
    something somewhere sort still such suppose take tell than that the their them then there these they
    thing things think this those to too try type under until up us use very want wanted wants was we
    were what when where which who why will wish with would yet you your
""")
# Ordinary words, which may also be a value ("Nice", "Reading") or lie a letter away from one.
EVERYDAY = word_set("""
    able again along already always another anyway ask asked available away bad best book booked booking buy
    call called calling care change check choose close come coming cost date day days different done down
    early eat end enough every far fine first food free friend friends good great happy hear heard help home
    hope house keep last late later least leave leaving left less life line list little live lives long lot
    many mate matter mean meant meet might mobile money month morning move name near never new next nice
    night nothing number often once open order own pay people person pick plan play point price quick read
    reading ready real rest right same send set short should since soon sorry speak start stay stop sure
    talk thank there though thought three through time times told town trip visit wait watch water way week
    well where while whole without word work world worth write year
""")
ORDINARY = FRAME | EVERYDAY
# Frequent in other languages with Latin letters, and neither English words nor parts of names.
FOREIGN = word_set("""
    hola gracias quiero quisiera necesito entiendo hablo habla usted por favor para una que donde tengo
    estoy buenos buenas dias llamo nombre comida comprendo puede es esta muy pero tiene reservar bonjour
    merci je suis voudrais veux vous nous pas une est avec pour oui parle parlez comprends plait cest sil
    mappelle jai bonsoir ne mon ich nicht bitte danke mochte ein eine einen und ist nein guten habe sprechen
    verstehe heisse mein fur wir sie ciao grazie vorrei voglio sono buongiorno capisco parlo chiamo
    prenotare tavolo obrigado obrigada quero gostaria nao voce uma eu falo meu ola ik niet graag een het wil
    alstublieft jag inte nie jest prosze chce dzien dobry dziekuje bardzo hvor ikke jeg merhaba istiyorum
    saya tidak
""")

NEGATORS = word_set("""
    not nothing never without except excluding nor neither avoid hate hates dislike dislikes besides allergic
    cancel remove scrap ditch forget nowhere
""")
# What may stand between a negator and the value that it denies.
NEGATION_REACH = word_set("""
    a an the in on at to for from of with any want need like fancy go going eat have be too so very that
    really anything something somewhere anywhere stand say said mean ask interested keen looking fly flying
    leave leaving travel it use care require get do make manage come doing having eating been fully
    completely properly currently drive ride drink wear afford close near sit
""")
STREETS = word_set("street st road rd lane avenue ave drive crescent gardens boulevard")
# These are a street only after a house number and a name.
STREET_ENDS = STREETS | word_set("close way court terrace grove square mews parade rise hill park walk")
TITLES = {"dr": "doctor", "mr": "mister", "mrs": "missus", "ms": "miss", "prof": "professor", "st": "saint"}
OWNING = word_set("the my our that this")
QUESTION_WORDS = word_set("what which where when how who whose tell give know")
CHANGING = word_set("change changed switch move update")
UNITS = word_set("""
    second minute hour day night week month year mile km kilometre metre percent star dollar pound euro buck
    quid min sec cent pence degree kilo ounce people person time
""")

# A slot or a column with one of the first words in its name also goes by the wordings after them.
WORDINGS = {
    "phone telephone tel mobile": "phone, telephone, phone number, number, contact, call them",
    "address addr street": "address, where is it, where are they, where it is, located, location, get there",
    "location": "where is it, where are they, where it is",
    "postcode zip zipcode postal": "postcode, post code, postal code, zip, zip code",
    "email": "email, mail",
    "website url site": "website, web page, link",
    "price pricerange cost fare fee rent rate": "price, price range, priced, cost, how much, fare, charge",
    "price pricerange": "budget",
    "budget": "price, cost",
    "price cost fare fee rent amount budget total": "dollars, pounds, euros, bucks, quid",
    "area region district neighbourhood neighborhood": "area, part of town, side of town, location, anywhere",
    "city town location": "city, town, location, anywhere",
    "food cuisine": "food, cuisine, kind of food, type of food",
    "type kind category genre": "type, kind, sort, category",
    "rating stars star score": "rating, rated, stars, reviews",
    "duration length": "duration, how long",
    "hours opening opens": "hours, open, close",
    "arrives arrival arrive": "arrive, arrival, get in, land",
    "departs departure leaves leave": "depart, departure, leave",
    "name title": "name, called, named, titled",
    "date day": "date, day, when",
    "birth dob birthdate": "born, birthday",
    "time": "time, when, anytime",
    "weight": "weight, weigh, weighing, heavy",
    "bedrooms": "bed",
    "nights days": "nights, days",
    "children kids": "children, child, kids",
    "bags luggage baggage": "bags, luggage, suitcases, cases",
    "wifi internet": "wifi, internet",
    "stops transfers changes": "stops, transfers, layovers, changes",
}
# These only ask for a column. As cues, they would claim the ten of "begin at ten finish at two" for the end.
DETAIL_WORDINGS = WORDINGS | {
    "end ends finish finishes": "end, finish",
    "start starts begins": "start, begin",
}
HEADCOUNT = """
    people, person, guest, adult, passenger, traveler, traveller, party, seat, ticket, rider, diner, cover,
    attendee, group, of us
"""
# A slot with such a name counts people too, though callers do not use the word.
HEADS = word_set("places spaces spots occupants residents visitors participants players servings headcount")
BIRTH = re.compile(r"birth(?!day)|born|(?<![a-z])dob(?![a-z])", re.IGNORECASE)
COMPANIONS = word_set("adult adults child children kid kids baby babies toddler toddlers friend friends")


class Side(NamedTuple):
    """One end of a journey or a stay."""

    first: bool
    names: frozenset[str]  # words in a slot's name that show it to be this end
    cues: str


# A stay begins with arriving and ends with leaving; a journey, the other way round.
CHECK_IN = Side(True, word_set("checkin"), "from, check in, checking in, arrive, arriving, start, starting")
CHECK_OUT = Side(
    False, word_set("checkout"), "to, until, through, check out, checking out, leave, leaving, end"
)
BEGINNING = Side(
    True,
    word_set("from origin source depart departure departing leave leaving start pickup outbound out sender"),
    """from, out of, leave, leaving, depart, departing, departure, start, starting, begin, beginning, origin,
    pick up, pickup, pick it up, pick me up, pick us up, picking up, outbound, onward""",
)
END = Side(
    False,
    word_set("to destination dest arrive arrival arriving return end dropoff inbound recipient until"),
    """to, into, leave for, leaving for, until, through, arrive, arriving, arrival, destination, return,
    returning, back, end, ending, drop off, dropoff, drop it off, drop me off, drop us off, inbound, visit,
    visiting, reach, get in,
    i need to be at, we need to be at, i have to be at, we have to be at,
    i need to be in, we need to be in, i have to be in, we have to be in""",
)
# Two dates with other names, such as a delivery and a collection, are taken to come in order.
EARLIER, LATER = Side(True, frozenset(), "from"), Side(False, frozenset(), "to, until")
SIDES = (CHECK_IN, CHECK_OUT, BEGINNING, END)

PREPOSITIONS = word_set("from of to into for until through at")
GOAL_VERBS = (
    word_set("find search look lookup get check show list finding searching looking browse"),
    word_set("book booking reserve reservation buy purchase order schedule"),
    word_set("transfer send post ship"),
    word_set("track tracking trace"),
    word_set("play watch listen"),
    word_set("add create"),
)
# These ask for a goal that books or reserves. A bare "rent" is as often a noun.
HIRING = "rent a, rent an, hire a, hire an"

RESPELLINGS = {"tre": "ter", "ter": "tre", "our": "or", "ise": "ize", "ize": "ise"}
SINGULARS = {"people": "person", "children": "child", "men": "man", "women": "woman"}
PLURAL = re.compile(r"(?<=..)(?:ies|y)$|(?<=[sxzho])es$|(?<=..[^s])s$")


@lru_cache(maxsize=20_000)
def singular(word: str) -> str:
    """The same for a noun and its plural, though not always a word."""
    return PLURAL.sub("", word).removesuffix("e") if len(word) > 3 and word[-1] in "sye" else word


def is_plural(noun: str) -> bool:
    word = noun.rpartition(" ")[2]
    return word in SINGULARS or (word.endswith("s") and not word.endswith(("ss", "us", "is")))


def respell(word: str) -> str:
    """As it is spelt on the other side of the Atlantic."""
    return word[:-3] + RESPELLINGS[word[-3:]] if len(word) > 4 and word[-3:] in RESPELLINGS else word


def is_birth_date(slot: Slot) -> bool:
    return slot.type == "date" and bool(BIRTH.search(f"{slot.name} {slot.label}"))


def is_foreign(words: list[str], known: frozenset[str]) -> bool:
    """Whether these words are mostly of another language. `known` are the task's own."""
    foreign = sum(word not in known and (word in FOREIGN or _other_script(word)) for word in words)
    # Most two-letter words are words of other languages too.
    return foreign > 0 and 2 * foreign > sum(
        word in ("i", "my", "is", "it") or (word in FRAME and len(word) > 2) for word in words
    )


def _other_script(word: str) -> bool:
    return not word.isascii() and max(word) > "\u024f"
