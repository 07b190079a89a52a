"""A telephone number that is said with its country code: "plus four four", "+44", "oh oh four four"."""

import re

# No code begins with another, so its first digits show how long it is.
COUNTRY = re.compile(r"1|7|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{1,3}")
NATIONAL = 10  # digits in most countries' numbers, without the leading zero


def as_dialled_at_home(digits: str, length: int) -> str:
    """The number as a slot of this length wants it. It has another length if it is cut short."""
    code = match[0] if (match := COUNTRY.match(digits)) else ""
    rest = digits.removeprefix(code)
    if len(digits) == length and len(rest) >= NATIONAL:
        return digits
    # North America has no leading zero.
    return rest if len(rest) == length or code == "1" or rest.startswith("0") else f"0{rest}"
