"""A thumbnail, with buttons that choose and remove the picture."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from vigilance_desktop.drawing.images import decode_image
from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.i18n import _
from vigilance_desktop.packs.mission_draft import ItemPath, MissionDraft
from vigilance_desktop.ui.widgets.dialogs import choose_file, show_error
from vigilance_desktop.ui.widgets.factories import create_button
from vigilance_desktop.ui.widgets.image_files import (
    JOURNAL_SIDE,
    MAP_SIDE,
    PORTRAIT_SIDE,
    get_image_file_filter,
    read_image_file,
)
from vigilance_desktop.ui.widgets.layouts import STRETCH, create_column, create_row
from vigilance_desktop.ui.widgets.portrait import Portrait

THUMBNAIL_HEIGHT = 96


def decode_picture(base64_data: str, side: int) -> QImage | None:
    try:
        return decode_image(b64decode(base64_data), side)
    except ValueError:
        return None


class PictureField(QWidget):
    def __init__(self, draft: MissionDraft, path: ItemPath, on_edited: Callable[[], object]) -> None:
        super().__init__()
        self._draft, self._path, self._on_edited = draft, path, on_edited
        is_map, is_portrait = path[0] == "map", path[0] == "people"
        self._longest_side = MAP_SIDE if is_map else PORTRAIT_SIDE if is_portrait else JOURNAL_SIDE
        self._thumbnail = Portrait(_("Map") if is_map else _("Picture"), self._choose_picture)
        self._thumbnail.setFixedSize(80 if is_portrait else 144, THUMBNAIL_HEIGHT)
        self._thumbnail.placeholder_text = "" if is_portrait else _("No map") if is_map else _("No picture")
        choose_button = create_button(_("Choose a file…"), self._choose_picture)
        self._remove_button = create_button(
            _("Remove"), self._remove_picture, name=_("Remove the map") if is_map else _("Remove the picture")
        )
        buttons = create_column(choose_button, self._remove_button, STRETCH)
        self.setLayout(create_row(self._thumbnail, buttons, STRETCH))
        self._show_picture()

    def _show_picture(self) -> None:
        key = self._draft.get_value(self._path)
        self._thumbnail.image = decode_picture(self._draft.pictures.get(key, ""), 3 * THUMBNAIL_HEIGHT)
        self._thumbnail.update()
        self._remove_button.setEnabled(bool(key))

    def _choose_picture(self) -> None:
        choose_file(self.window(), _("Choose a Picture"), get_image_file_filter(), self._load_picture)

    def _load_picture(self, file: Path) -> None:
        try:
            self._draft.set_picture(self._path, b64encode(read_image_file(file, self._longest_side)).decode())
        except UserFacingError as error:
            show_error(self.window(), error)
        else:
            self._show_picture()
            self._on_edited()

    def _remove_picture(self) -> None:
        self._draft.set_value(self._path, "")
        self._thumbnail.setFocus()
        self._show_picture()
        self._on_edited()
