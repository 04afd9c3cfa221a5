"""Dropping a campaign's file on a window opens it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent

from vigilance_desktop.paths import CAMPAIGN_SUFFIX
from vigilance_desktop.ui.widgets.mixins import QtBase


def get_dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _accept_campaign(event: QDropEvent) -> Path | None:
    files = get_dropped_files(event.mimeData())
    if campaign := next((file for file in files if file.suffix.lower() == CAMPAIGN_SUFFIX), None):
        event.setDropAction(Qt.DropAction.CopyAction)  # After a move action, the file manager would delete the source.
        event.accept()
    return campaign


class CampaignDropMixin(QtBase):
    open_campaign: Callable[[Path], object]

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        _accept_campaign(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_campaign(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if campaign := _accept_campaign(event):
            QTimer.singleShot(0, self, lambda: self.open_campaign(campaign))  # Opening closes this window.
