"""The caller's clock, which "tomorrow" is counted on."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from askwell.errors import AskwellError


def fixed(now: datetime | date | str | None) -> str | None:
    """`now` as it is saved."""
    if now is None:
        return None
    if isinstance(now, date):
        return (now if isinstance(now, datetime) else datetime.combine(now, time())).isoformat()
    try:
        return datetime.fromisoformat(now).isoformat()
    except ValueError, TypeError:
        raise AskwellError(
            f"now is {now!r}, which is no date or time.", "Write it like 2027-03-12T18:30:00."
        ) from None


def read(now: str | None, timezone: str | None) -> datetime:
    """What a clock on the caller's wall shows. A fixed time with no offset is already the caller's."""
    zone = None if timezone is None else _zone(timezone)
    moment = datetime.now(zone) if now is None else datetime.fromisoformat(now)
    return (moment.astimezone(zone) if zone and moment.tzinfo else moment).replace(tzinfo=None)


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, TypeError, OSError:
        raise AskwellError(f"there is no time zone {name!r}.", "Use a name like Europe/Lisbon.") from None
