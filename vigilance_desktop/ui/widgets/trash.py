"""Moves files to the system's trash."""

from pathlib import Path

from PySide6.QtCore import QFile

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.i18n import _


def move_to_trash(path: Path) -> None:
    file = QFile(str(path))
    if not file.moveToTrash():
        message = _("{file} could not be moved to the trash ({cause}), so it has been kept.")
        raise UserFacingError(message.format(file=path.name, cause=file.errorString()))
