"""Rolls on tables as if they were decks of cards."""

from collections.abc import Sequence
from typing import override

from pydantic import TypeAdapter, ValidationError

from vigilance_desktop.model.content import TABLE_REFERENCE, Content, Table, TableRow
from vigilance_desktop.rules.dice import Dice, choose_one
from vigilance_desktop.rules.mechanics.oracles import TableRoller

UsedRows = dict[str, list[int]]  # The lowest roll of each used row, by the name of its table.


def parse_used_rows(data: str) -> UsedRows:
    try:
        return TypeAdapter(UsedRows).validate_json(data)
    except ValidationError:  # Nothing has been generated yet.
        return {}


class DeckRoller(TableRoller):
    """Repeats no row until its table is used up. It records each row in `used_rows`."""

    def __init__(self, content: Content, dice: Dice, used_rows: UsedRows) -> None:
        super().__init__(content, lambda sides, purpose: dice.roll_dice(sides, None, purpose))
        self._dice, self._used_rows = dice, used_rows

    @override
    def _roll_new_row(self, table: Table, excluded: Sequence[TableRow]) -> tuple[int, TableRow]:
        value, row = super()._roll_new_row(table, excluded)
        if row.again or TABLE_REFERENCE.fullmatch(row.text):  # It only leads to other rolls, which keep their odds.
            return value, row
        used_rolls = set(self._used_rows.get(table.name, ()))
        if row.min in used_rolls:
            rows = [other for other in table.rows if other.min and not other.again and other not in excluded]
            unused_rows = [other for other in rows if other.min not in used_rolls]
            row = choose_one(self._dice, unused_rows) if unused_rows else row
            used_rolls = used_rolls if unused_rows else set()
        self._used_rows[table.name] = sorted({*used_rolls, row.min or 0})
        return row.min or value, row
