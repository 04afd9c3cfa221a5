"""The intermediate forms of a table: first lines of cells, then rows with their rolls as written."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.i18n import _

FirstLine = Literal["auto", "title", "row"]
# "text" is pasted or of unknown format, and may turn out to be any of the others.
SourceFormat = Literal["text", "markdown", "csv", "tsv"]


def join_cells(cells: Iterable[str]) -> str:
    return " · ".join(filter(None, cells))


class SourceLine(NamedTuple):
    """One record. It covers several `line_numbers` if a quoted cell or a list item does."""

    line_numbers: range
    cells: list[str]

    @property
    def text(self) -> str:
        return join_cells(self.cells)

    def get_cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class SourceBlock(NamedTuple):
    """Consecutive records. In a "table" the first is marked as the header, and in a "list" each is an item."""

    kind: Literal["lines", "list", "cells", "table"]
    lines: list[SourceLine]
    title: str = ""


class RawRow(NamedTuple):
    """`roll` is "" in a table whose rows are equally likely."""

    line_numbers: range
    roll: str
    text: str


class RawTable(NamedTuple):
    """`heading` is the text that may name the dice."""

    title: str
    heading: str
    rows: list[RawRow]


def create_line_error(line_numbers: range, message: str, **values: object) -> UserFacingError:
    return UserFacingError(
        _("Line {number}: {error}").format(number=line_numbers.start, error=message.format(**values))
    )
