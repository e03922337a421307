"""Times as Moodle, Blackboard and Brightspace spell them, and as spreadsheets respell them."""

import re
from datetime import datetime

MONTH_NAMES = (
    "january jan januar jänner janvier janv enero janeiro",
    "february feb februar février févr febrero fevereiro",
    "march mar märz mars marzo março",
    "april apr avril avr abril",
    "may mai mayo maio",
    "june jun juni juin junio junho",
    "july jul juli juillet juil julio julho",
    "august aug août agosto",
    "september sep sept septembre septiembre setembro",
    "october oct oktober octobre octubre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre déc diciembre dezembro",
)
MONTHS = {name: n for n, names in enumerate(MONTH_NAMES, 1) for name in names.split()}
CLOCK = re.compile(r"(?<!\d)(\d{1,2}):(\d\d)(?::(\d\d))?\s*(?:([ap])\.? ?m\b)?")
ISO_DAY = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)")
NUMERIC_DAY = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b")


def parse_time(text: str) -> datetime:
    """Return a time without a zone, or raise a ValueError that says what is wrong with it."""
    text = text.casefold()
    clock = CLOCK.search(text)
    if not clock:
        raise ValueError("it has no time of day")
    hour, minute, second = (int(number or 0) for number in clock.groups()[:3])
    if clock[4]:
        hour = hour % 12 + (12 if clock[4] == "p" else 0)
    return datetime(*_day(text[: clock.start()]), hour, minute, second)


def _day(text: str) -> tuple[int, int, int]:
    if found := ISO_DAY.search(text):
        return int(found[1]), int(found[2]), int(found[3])
    if found := NUMERIC_DAY.search(text):
        day, month, year = int(found[1]), int(found[3]), 2000 + int(found[4]) % 100
        if found[2] != "." and day != month and max(day, month) <= 12:
            raise ValueError("its day and month could be either way round")
        return (year, month, day) if month <= 12 else (year, day, month)
    months = [MONTHS[word] for word in re.findall(r"[^\W\d]+", text) if word in MONTHS]
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    if not months or len(numbers) != 2 or numbers[1] < 1970:
        raise ValueError("its date is in an unknown form or language")
    return numbers[1], months[-1], numbers[0]
