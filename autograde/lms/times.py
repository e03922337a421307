"""Times as platforms spell them in any language, as people type them, and as spreadsheets do."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, tzinfo
from functools import lru_cache

# Asking all of dateparser's would take seconds. Croatian is here to contradict Polish and Czech.
LANGUAGES = "de fr es pt it nl ca ro sv da nb fi pl cs hr hu ru uk el tr id vi zh ja ko"
TIME = re.compile(
    r"(?P<day>.*?\d.*?)(?<![\d:.+/-])(?P<hour>\d\d?)"
    r"(?:(?:[:.]| ?h ?)(?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.? ?m))"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?:o'clock|uhr|h)?"
    r" ?(?:(?P<utc>z|utc|gmt)|(?:utc|gmt)?(?P<offset>[-+]\d\d:?\d\d))?"
)
YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
YEAR_LAST = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)")


def parse_time(text: str) -> datetime:
    """Raises a ValueError that says what is wrong. The time has a zone only if the text has."""
    found = TIME.fullmatch(_plain(text))
    if not found:
        if re.fullmatch(r"\d\d?[:.]\d\d(:\d\d)? ?([ap]m)?", _plain(text)):
            raise ValueError("it has no date")
        if re.search(r"\d:\d\d.* [a-z/_]{2,}$", _plain(text)):
            raise ValueError(f"{text.split()[-1]!r} is not understood as a zone")
        raise ValueError("it has no time of day, such as 21:30")
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if hour > (12 if found["half"] else 24 if minute == second == 0 else 23) or minute > 59:
        raise ValueError("there is no such time of day")
    day = parse_day(found["day"])  # some languages say "afternoon" in front of the hour
    if found["half"] or day.hour:
        hour = hour % 12 + (12 if found["half"] == "p" or day.hour else 0)
    clock = timedelta(hours=hour, minutes=minute, seconds=second)
    return day.replace(hour=0, tzinfo=_zone(found)) + clock


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _zone(found: re.Match[str]) -> tzinfo | None:
    if found["offset"]:
        return datetime.strptime(found["offset"], "%z").tzinfo
    return UTC if found["utc"] else None


@lru_cache(maxsize=1000)
def parse_day(text: str) -> datetime:
    """Its midnight, or its noon where the text also says that the afternoon is meant."""
    text = _plain(text)
    digits = re.sub(r"^\D+|\D+$", "", text)
    if found := YEAR_FIRST.fullmatch(digits):
        return _existing(*map(int, found.groups()))
    if found := YEAR_LAST.fullmatch(digits):
        day, month, year = int(found[1]), int(found[3]), 2000 + int(found[4]) % 100
        if found[2] != "." and day != month and max(day, month) <= 12:
            raise ValueError("its day and month could be either way round")
        return _existing(year, month, day) if month <= 12 else _existing(year, day, month)
    if not re.search(r"\d{4}", text) or not re.search(r"[^\W\d]", text):
        raise ValueError("its date is not a day, a month and a year")
    readings = _named(text, "en") or _named(text, LANGUAGES)
    if len(readings) != 1:
        raise ValueError("its date is in an unknown form or language")
    return readings.pop()


def _existing(year: int, month: int, day: int) -> datetime:
    try:
        return datetime(year, month, day)
    except ValueError:
        raise ValueError("there is no such day") from None


def _named(text: str, languages: str) -> set[datetime]:
    """What each language makes of it. Left to guess one, dateparser takes the first that fits."""
    import dateparser  # slow to import

    found = (
        dateparser.parse(
            f"{text} 1:00",
            languages=[language],
            settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
        )
        for language in languages.split()
    )
    return {day.replace(hour=day.hour - 1) for day in found if day and not day.tzinfo}
