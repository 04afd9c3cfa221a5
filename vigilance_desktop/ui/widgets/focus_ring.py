"""For scroll areas that draw their own focus ring."""

from collections.abc import Callable

from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QWidget

from vigilance_desktop.ui.widgets.mixins import QtBase


class FocusRepaintMixin(QtBase):
    """Qt repaints the frame when the focus comes or goes, but the ring is on the viewport."""

    viewport: Callable[[], QWidget]

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.viewport().update()
