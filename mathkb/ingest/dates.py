"""Dates as papers print them."""

import re
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"\b(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"\b(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"\b(?P<year>\d{4})\b"
_FORMS = (
    rf"{_YEAR}-(?P<month>\d\d?)-(?P<day>\d\d?)(?!\d)",
    rf"{_MONTH}\s+{_DAY},?\s+(?:[\d:]{{8}}\s+)?{_YEAR}",
    rf"{_DAY}\.?\s+{_MONTH},?\s+{_YEAR}",
    rf"{_YEAR}\s+{_MONTH}\s+{_DAY}",
)
_PARTIAL_FORMS = (
    rf"{_YEAR}[-, /]+{_MONTH}",
    rf"{_YEAR}(?:[-/.年](?P<month>\d\d?)月?(?:-00)?|年)?(?: .*)?",  # Zotero writes 2007-04-00 for a month
    rf"(?P<month>\d\d?)[-/.]{_YEAR}",
    rf".*?{_MONTH}[-, /]+(?:of )?{_YEAR}.*",
    rf"\D*{_YEAR}\D*",
)


def find_date(text: str) -> str | None:
    """The first full date in the text, in ISO 8601."""
    matches = filter(None, (re.search(form, text, re.IGNORECASE) for form in _FORMS))
    match = min(matches, key=re.Match.start, default=None)
    if match is None:
        return None
    try:
        return date(int(match["year"]), _month(match["month"]), int(match["day"])).isoformat()
    except ValueError:
        return None


def stated_date(text: str) -> str | None:
    """What a field that holds only a date says, in ISO 8601: a day, else a month, else a year.

    None for 02/04/2007, which may be either of two days.
    """
    if readings := numeric_readings(text):
        return readings[0] if len(readings) == 1 else None
    if day := find_date(re.sub(r"[/.](?=\d)|(?<=\d)[年月]", "-", text)) or find_date(text.replace("-", " ")):
        return day
    for form in _PARTIAL_FORMS:
        if found := re.fullmatch(form, text.strip(" ."), re.IGNORECASE):
            month = _month(found.groupdict().get("month") or "0")
            return f"{found['year']}-{month:02}" if 1 <= month <= 12 else found["year"]
    return None


def numeric_readings(text: str) -> list[str]:
    """The days that a date such as 02/04/2007 may mean. With dots, the day comes first."""
    numeric = re.match(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b", text)
    if numeric is None:
        return []
    first, separator, second, year = numeric.groups()
    year = year if len(year) == 4 else ("19" if year >= "70" else "20") + year
    orders = [(second, first)] if separator == "." else [(second, first), (first, second)]
    return sorted({found for month, day in orders if (found := find_date(f"{year}-{month}-{day}"))})


def _month(text: str) -> int:
    return int(text) if text.isdigit() else _MONTHS.index(text.lower()) + 1
