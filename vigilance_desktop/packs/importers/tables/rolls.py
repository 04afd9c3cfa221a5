"""Parses rolls as people write them, and finds the dice that a table's rolls add up to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.i18n import _
from vigilance_desktop.model.content import D66, D66_VALUES, MAX_ROWS, MAX_SIDES, TableRow
from vigilance_desktop.packs.importers.tables.blocks import RawRow, RawTable, create_line_error

MAX_DICE_COUNT = 100
_COMMON_SIDES = {2, 3, 4, 6, 8, 10, 12, 20, 30, 50, 100, 200, 1000}
_NUMBER = r"[-−+]?\d{1,9}"
_DASH = r"\s*(?:[-‐‑‒–—−~〜～]{1,2}?|to|\.\.)\s*"
_OPEN_BELOW, _OPEN_ABOVE = r"(?i: or (?:less|lower))", r"\+|(?i: or (?:more|higher))"
_MONTH = r"(?i:jan|feb|m[aä]r|a[pv]r|ma[iy]|ju[nli]|aug|ao[uû]|sep|o[ck]t|nov|d[eé][cz])[^\W\d]*\.?"
_DATE = re.compile(
    rf"\d{{1,2}}\.?[-/ ]{_MONTH}(?:[-/ ,]+\d{{2,4}})?|{_MONTH}[-/ ]\d{{1,4}}(?:, \d{{4}})?"
    r"|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:[ T][\d:]+)?|\d{1,2}/\d{1,2}"
)
RANGE_PATTERN = rf"[≤≥]?{_NUMBER}(?:{_DASH}{_NUMBER}|{_OPEN_ABOVE}|{_OPEN_BELOW})?"
ROLL_PATTERN = rf"{_DATE.pattern}|{RANGE_PATTERN}"
_ROLL_CELL = re.compile(
    rf"""['=]?"?(?P<sign>[≤≥])?(?P<first>{_NUMBER})(?:[.,]0+)?"""
    rf"""(?:{_DASH}(?P<last>{_NUMBER})|(?P<above>{_OPEN_ABOVE})|(?P<below>-|{_OPEN_BELOW}))?[.:)]?"?"""
)
# In a line of text, a date counts only if it has no spaces: "1 Market" and "2 May" are rolls with results.
_NUMBERED_LINE = re.compile(
    rf"(\d{{1,2}}-{_MONTH}|\d+[-/.]\d+[-/.]\d+|{RANGE_PATTERN})(\s*[.:)|,;–—．、：-]\s*|\s+)(\S.*)"
)
_DICE = re.compile(r"(?i)(?<![^\W_])(\d{0,3})[dw](\d{1,6}|%|f)(?![^\W_])(?:([+-]\d{1,4})\b)?")


class RollRange(NamedTuple):
    """`first` or `last` is None where the range is open, as in `6+`."""

    first: int | None
    last: int | None

    @property
    def start(self) -> int:
        return self.first if self.first is not None else self.last or 0

    @property
    def end(self) -> int:
        return self.last if self.last is not None else self.first or 0


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell)) and not _ROLL_CELL.fullmatch(cell)


def has_dice_notation(text: str) -> bool:
    return bool(_DICE.search(text))


def parse_roll(cell: str) -> RollRange | None:
    """As on the dice, a range may end in 0 for 10, or 00 for 100. A lone 0 is resolved by `build_rows`."""
    if not (match := _ROLL_CELL.fullmatch(cell)):
        return None
    first = int(match["first"].replace("−", "-"))
    if match["above"] or match["sign"] == "≥":
        return RollRange(first, None)
    if match["below"] or match["sign"] == "≤":
        return RollRange(None, first)
    last = int((match["last"] or match["first"]).replace("−", "-"))
    return RollRange(first, 10 ** len(match["last"]) if first > 0 and last == 0 else last)


def is_roll(cell: str) -> bool:
    return parse_roll(cell) is not None or is_date(cell)


def split_numbered_line(text: str) -> tuple[str, str, str] | None:
    """Return the roll, the separator and the result of a line such as `2-5: Rain`."""
    match = _NUMBERED_LINE.fullmatch(text.strip())
    return (match[1], match[2].strip(), match[3]) if match and not _ROLL_CELL.fullmatch(match[0]) else None


def _parse_row(row: RawRow) -> RollRange:
    if is_date(row.roll):
        message = _(
            "“{cell}” is a date, which a spreadsheet makes of a range. Format the column as text, and retype it."
        )
        raise create_line_error(row.line_numbers, message, cell=row.roll)
    if not (roll := parse_roll(row.roll)):
        text = " ".join(filter(None, (row.roll, row.text)))[:60]
        raise create_line_error(row.line_numbers, _("“{cell}” has no roll, though the other rows have."), cell=text)
    if not row.text:
        raise create_line_error(row.line_numbers, _("the roll {roll} has no result."), roll=row.roll)
    if roll.end < roll.start:
        message = _("the range {minimum}-{maximum} runs backwards.")
        raise create_line_error(row.line_numbers, message, minimum=roll.start, maximum=roll.end)
    return roll


class _Dice(NamedTuple):
    """`offset` is what the table adds to the sum of the dice."""

    dice_count: int
    sides: int
    offset: int = 0


def _parse_dice(heading: str) -> _Dice | None:
    if not (match := _DICE.search(heading)):
        return None
    count, offset = int(match[1] or 1), int(match[3] or 0)
    if match[2] in "fF":  # A Fudge die shows -1, 0 or +1.
        return _Dice(count, 3, offset - 2 * count)
    return _Dice(count, 100 if match[2] == "%" else int(match[2]), offset)


def _infer_dice(lowest: int, highest: int, row_count: int, warnings: list[str]) -> _Dice:
    if 2 <= lowest <= 4 and highest % lowest == 0 and highest // lowest in (4, 6, 8, 10, 12, 20):
        if (lowest, highest) not in ((2, 12), (3, 18)):
            message = _("The rolls run from {first} to {last}, so the table rolls {dice}.")
            warnings.append(message.format(first=lowest, last=highest, dice=f"{lowest}d{highest // lowest}"))
        return _Dice(lowest, highest // lowest)
    sides = highest + (lowest == 0)
    if sides not in _COMMON_SIDES and sides != row_count:
        message = _("The rows stop at {last}, so the table rolls {dice}. Is one missing at the end?")
        warnings.append(message.format(last=highest, dice=f"1d{sides}"))
    return _Dice(1, sides)


def _check_coverage(entries: list[tuple[RollRange, RawRow]], values: Sequence[int], dice: str) -> list[tuple[int, int]]:
    """Return each row's first and last roll, having checked that the rows cover `values` exactly once."""
    ranges, index = [], 0
    for position, (roll, row) in enumerate(entries, 1):
        start = min(values[0], roll.start) if roll.first is None else roll.first
        end = max(values[-1], roll.end) if roll.last is None and position == len(entries) else roll.end
        if end > values[-1]:
            break
        if index == len(values) or start < values[index]:
            message = _("{start}-{end} overlaps an earlier row, or lies below the lowest roll.")
            raise create_line_error(row.line_numbers, message, start=start, end=end)
        if start > values[index]:
            message = _("there is a gap before this row: nothing covers {start}-{end}.")
            raise create_line_error(
                row.line_numbers, message, start=values[index], end=values[bisect_left(values, start) - 1]
            )
        index = bisect_right(values, end)
        ranges.append((start, values[index - 1]))
    if index < len(values) or len(ranges) < len(entries):
        message = _("there is a gap or an overrun at the end: the rows stop at {last}, and {dice} at {maximum}.")
        roll, row = entries[-1]
        raise create_line_error(row.line_numbers, message, last=roll.end, dice=dice, maximum=values[-1])
    return ranges


def _resolve_lone_zero(entries: list[tuple[RollRange, RawRow]]) -> list[tuple[RollRange, RawRow]]:
    """Read a lone 0 or 00 as the die's highest face, where the other rows stop just below it."""
    highest = max(roll.end for roll, _row in entries)
    if highest in (9, 99, 999) and min(roll.start for roll, _row in entries) == 0:
        return [(RollRange(highest + 1, highest + 1) if roll == (0, 0) else roll, row) for roll, row in entries]
    return entries


def build_rows(table: RawTable, warnings: list[str]) -> tuple[str, list[TableRow]]:
    """Return the dice and the rows of `table`. Assumptions are added to `warnings`."""
    if len(table.rows) > MAX_ROWS:
        raise UserFacingError(_("A table can have at most {maximum} rows.").format(maximum=f"{MAX_ROWS:,}"))
    dice = _parse_dice(table.heading)
    if not any(row.roll for row in table.rows):
        is_d66 = dice == (1, 66, 0) and len(table.rows) == len(D66_VALUES)
        numbers = D66_VALUES if is_d66 else range(1, len(table.rows) + 1)
        rows = [
            TableRow(min=number, max=number, text=row.text) for number, row in zip(numbers, table.rows, strict=True)
        ]
        return D66 if is_d66 else f"1d{len(rows)}", rows
    entries = sorted(
        _resolve_lone_zero([(_parse_row(row), row) for row in table.rows]), key=lambda entry: entry[0].start
    )
    lowest, highest = entries[0][0].start, max(roll.end for roll, _row in entries)
    if lowest == 11 and (dice == (1, 66, 0) or (highest == 66 and dice in (None, (2, 6, 0), (1, 6, 0)))):
        name, offset, ranges = D66, 0, _check_coverage(entries, D66_VALUES, D66)
    else:
        if lowest < 0 and not (dice and dice.offset < 0):
            message = _("the roll {roll} is negative. Name dice that can roll it in the header, such as 2dF or 1d6-3.")
            raise create_line_error(entries[0][1].line_numbers, message, roll=entries[0][1].roll)
        dice = dice or _infer_dice(1 if entries[0][0].first is None else lowest, highest, len(entries), warnings)
        count, sides, offset = (
            dice._replace(offset=-1) if lowest == 0 and (dice.dice_count, dice.offset) == (1, 0) else dice
        )
        if not (1 <= count <= MAX_DICE_COUNT and 1 <= sides <= MAX_SIDES):
            raise UserFacingError(
                _("A roll can have at most 100 dice, of {maximum} sides.").format(maximum=f"{MAX_SIDES:,}")
            )
        name = f"{count}d{sides}"
        ranges = _check_coverage(entries, range(count + offset, count * sides + offset + 1), name)
        if offset:
            message = _("The rolls are renumbered from {first} for {dice}, with the same odds.")
            warnings.append(message.format(first=count, dice=name))
    pairs = zip(ranges, entries, strict=True)
    return name, [TableRow(min=start - offset, max=end - offset, text=row.text) for (start, end), (_roll, row) in pairs]
