"""Stops the text cursor's blinking after a period without input, so that an idle app uses no CPU."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

BLINK_TIMEOUT_MS = 10_000


class CursorBlinkTimer(QTimer):
    def __init__(self, app: QApplication) -> None:
        super().__init__(app, singleShot=True, interval=BLINK_TIMEOUT_MS)
        self._hints = app.styleHints()
        self._default_flash_time = self._hints.cursorFlashTime()
        self.timeout.connect(lambda: self._hints.setCursorFlashTime(0))
        app.focusChanged.connect(self._restart_blinking)
        app.inputMethod().cursorRectangleChanged.connect(self._restart_blinking)
        self.start()

    def _restart_blinking(self) -> None:
        self._hints.setCursorFlashTime(self._default_flash_time)
        self.start()
