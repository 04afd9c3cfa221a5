"""The campaign's date, which is the latest date on any of its memoranda."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from vigilance_desktop.i18n import _
from vigilance_desktop.rules.dice import Dice

MONTHS = (
    *(_("January"), _("February"), _("March"), _("April"), _("May"), _("June")),
    *(_("July"), _("August"), _("September"), _("October"), _("November"), _("December")),
)
FIRST_DATE = date(1953, 1, 1)
MIN_DAYS_BETWEEN_CASES, MAX_EXTRA_DAYS, FIRST_DATE_RANGE_DAYS = 14, 28, 1000


def format_date(value: date) -> str:
    return _("{month} {day}, {year}").format(month=MONTHS[value.month - 1], day=value.day, year=value.year)


def parse_date(text: str) -> date | None:
    """Return a date that is not before the one typed as `text`. A part that cannot be read counts as late."""
    if not (year := re.search(r"\b[12][0-9]{3}\b", text)):
        return None
    month = next((number for number, name in enumerate(MONTHS, 1) if name.casefold() in text.casefold()), None)
    day = re.search(r"\b([12]?[0-9]|3[01])(?![0-9])", text) if month else None
    return date(int(year[0]), month or 12, 1) + timedelta(days=int(day[1]) - 1 if day else 30)


def choose_next_date(memo_dates: Iterable[str], dice: Dice, fixed_date: str = "") -> date:
    """Return a date after all of `memo_dates`. The ISO `fixed_date` keeps its day and month, and if it can its year."""
    latest = max(filter(None, map(parse_date, memo_dates)), default=None)
    if fixed_date:
        value = date.fromisoformat(fixed_date)
        while latest and value <= latest:
            value = date(value.year + 1, value.month, 1) + timedelta(days=value.day - 1)  # Valid for February 29 too.
        return value
    (days,) = dice.roll_dice((MAX_EXTRA_DAYS if latest else FIRST_DATE_RANGE_DAYS,), None, "")
    return latest + timedelta(days=MIN_DAYS_BETWEEN_CASES + days) if latest else FIRST_DATE + timedelta(days=days)
