"""Commands that pin, move and link cards on a case board."""

from collections.abc import Mapping
from typing import Literal

from vigilance_desktop.commands.base import Edit, report_manual_edit
from vigilance_desktop.errors import CommandRejectedError
from vigilance_desktop.i18n import _
from vigilance_desktop.model.case_file import MAX_BOARD_COORDINATE, Dossier, Pin
from vigilance_desktop.rules.board_layout import compute_layout
from vigilance_desktop.rules.context import CommandContext
from vigilance_desktop.rules.entities import add_entity, get_entity, put_entity
from vigilance_desktop.rules.filing import add_link, add_pin, file_clue, find_link, get_board


class PinCard(Edit):
    """Pins a mystery, an agent or a dossier by its id, or else a loose note."""

    type: Literal["pin-card"] = "pin-card"
    board: str | None
    key: str | None
    near: tuple[float, float] = (0, 0)
    note: str | None = None

    def apply(self, context: CommandContext) -> str:
        board = get_board(context, self.board)
        put_entity(
            context, "boards", board.id, add_pin(board, self.key or context.allocate_id("n"), self.near, self.note)
        )
        return _("Pin Card")


class MoveCards(Edit):
    type: Literal["move-cards"] = "move-cards"
    board: str
    points: Mapping[str, tuple[float, float]]

    def apply(self, context: CommandContext) -> str:
        board = get_board(context, self.board)
        pins = dict(board.pins)
        if missing_keys := self.points.keys() - pins.keys():
            raise CommandRejectedError(_("The card “{key}” is not on this board.").format(key=min(missing_keys)))
        for key, point in self.points.items():
            x, y = (max(-MAX_BOARD_COORDINATE, min(MAX_BOARD_COORDINATE, round(value))) for value in point)
            pins[key] = Pin(x=x, y=y, note=pins[key].note)
        put_entity(context, "boards", board.id, board.copy_with(pins=pins))
        return _("Move Cards")


class TidyBoard(Edit):
    """Lays out the cards in `shown`. Hidden cards are ignored, so that no gap reveals a secret one."""

    type: Literal["tidy-board"] = "tidy-board"
    board: str
    shown: tuple[str, ...]

    def apply(self, context: CommandContext) -> str:
        MoveCards(board=self.board, points=compute_layout(get_board(context, self.board), self.shown)).apply(context)
        return _("Tidy Board")


class LinkCards(Edit):
    type: Literal["link-cards"] = "link-cards"
    board: str
    ends: tuple[str, str]
    label: str = ""

    def apply(self, context: CommandContext) -> str:
        board = get_board(context, self.board)
        if len(board.pins.keys() & set(self.ends)) != 2:
            raise CommandRejectedError(_("A string joins two cards on the board."))
        put_entity(context, "boards", board.id, add_link(context, board, self.ends, self.label))
        return _("String Cards")


class UnpinCards(Edit):
    """Removes the cards and strings in `keys`, and the strings attached to those cards."""

    type: Literal["unpin-cards"] = "unpin-cards"
    board: str
    keys: frozenset[str]

    def apply(self, context: CommandContext) -> str:
        board = get_board(context, self.board)
        pins = {key: pin for key, pin in board.pins.items() if key not in self.keys}
        links = {key: value for key, value in board.threads.items() if self.keys.isdisjoint((key, *value.ends))}
        put_entity(context, "boards", board.id, board.copy_with(pins=pins, threads=links))
        return _("Unpin")


def _remove_filing_link(context: CommandContext, clue: Dossier) -> None:
    """Remove the unlabelled strings that join `clue` to the mystery that it is filed under."""
    for board in context.game.boards.values():
        key = find_link(board, (clue.mystery or "", clue.id))
        if key and not board.threads[key].label:
            links = {link_id: link for link_id, link in board.threads.items() if link_id != key}
            put_entity(context, "boards", board.id, board.copy_with(threads=links))


class FileClue(Edit):
    """Adds a clue, filed under `clue.mystery`."""

    type: Literal["file-clue"] = "file-clue"
    clue: Dossier

    def apply(self, context: CommandContext) -> str:
        clue = self.clue.copy_with(id=add_entity(context, self.clue))
        file_clue(context, clue)
        if not clue.secret:
            context.add_report_line(_("Clue filed: {clue}").format(clue=clue.label))
            context.about += filter(None, (clue.id, clue.mystery))
            context.named_ids.append(clue.id)
        return report_manual_edit(context, _("File Clue"))


class RefileClue(Edit):
    type: Literal["refile-clue"] = "refile-clue"
    dossier: str
    mystery: str | None

    def apply(self, context: CommandContext) -> str:
        clue = get_entity(context.game.dossiers, self.dossier)
        if clue.mystery != self.mystery:
            _remove_filing_link(context, clue)
        file_clue(context, clue.copy_with(mystery=self.mystery))
        return _("File Clue")
