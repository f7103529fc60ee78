"""Parsing of dates in common formats."""

import datetime
import re
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_WEEKDAY = r"(?:[a-z]{3,9},? )?"
_TIME = r"(?:,?[t ](?P<time>\d\d?:\d\d.*)|z|[+-]\d\d:\d\d)?"
#: The only format in which the order of day and month is ambiguous.
_AMBIGUOUS_FORMAT = re.compile(
    rf"(?P<day>\d\d?)(?P<mark>[-/.]) ?(?P<month>\d\d?)\2 ?(?P<year>\d{{4}}|\d\d){_TIME}"
)
_FORMATS = (
    re.compile(rf"(?P<year>-?\d{{4}})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?){_TIME}"),
    _AMBIGUOUS_FORMAT,
    re.compile(rf"{_WEEKDAY}{_DAY}[- /]?(?:of )?{_MONTH},?[- /]?(?P<year>\d{{4}}|\d\d){_TIME}"),
    re.compile(rf"{_WEEKDAY}{_MONTH} {_DAY},? (?P<year>\d{{4}}){_TIME}"),
)
#: A two-digit year below this is in the 2000s, as in spreadsheets.
_PIVOT_YEAR = 30
_MAX_TEXT_LENGTH = 50
_SERIAL = re.compile(r"([1-9]\d{3,4})(?:\.0*)?")
#: Day 0 of a spreadsheet's serials, given that Excel counts 29 February 1900.
_SERIAL_EPOCH = datetime.date(1899, 12, 30)


class Date(NamedTuple):
    year: int
    month: int
    day: int
    #: As written. Empty for midnight.
    time: str


def parse_date(text: str, *, month_first: bool = False) -> Date | None:
    """Parse lower-case `text` as a date, or return None.

    `month_first` disambiguates dates such as 03/04/2001.
    """
    for pattern in _FORMATS if len(text) <= _MAX_TEXT_LENGTH else ():
        if match := pattern.fullmatch(text):
            year, day, time = int(match["year"]), int(match["day"]), match["time"] or ""
            month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"]) + 1
            if len(match["year"]) == 2:
                year += 2000 if year < _PIVOT_YEAR else 1900
            if pattern is _AMBIGUOUS_FORMAT and (month > 12 or (month_first and day <= 12)):
                month, day = day, month
            if month <= 12 and day <= 31:
                return Date(year, month, day, "" if time.startswith(("00:00", "0:00")) else time)
    return None


def detect_month_first(text: str) -> int | None:
    """Return 1 if the month must come first in `text`, -1 if the day must, 0 if ambiguous, and None for other
    formats.
    """
    match = _AMBIGUOUS_FORMAT.fullmatch(text)
    return (int(match["month"]) > 12) - (int(match["day"]) > 12) if match else None


def convert_serial(text: str) -> str | None:
    """Return the ISO date for which `text` is a spreadsheet's serial, or None unless it is 1000 to 99999."""
    match = _SERIAL.fullmatch(text)
    return match and str(_SERIAL_EPOCH + datetime.timedelta(int(match[1])))
