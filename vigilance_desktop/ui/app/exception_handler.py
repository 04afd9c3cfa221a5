"""Logs uncaught exceptions and reports them in a dialog, since the app has no console."""

import sys
from contextlib import closing, suppress
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from vigilance_desktop import __version__
from vigilance_desktop.i18n import _
from vigilance_desktop.paths import get_data_directory
from vigilance_desktop.ui.widgets.dialogs import show_message

MAX_LOG_BYTES = 1_000_000


def handle_uncaught_exception(
    exception_type: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    import logging  # Not needed at launch.
    from logging.handlers import RotatingFileHandler

    sys.__excepthook__(exception_type, error, trace)
    log = get_data_directory() / "errors.log"
    with (
        suppress(OSError),
        closing(RotatingFileHandler(log, "a", MAX_LOG_BYTES, 1, "utf-8", errors="replace")) as handler,
    ):
        handler.setFormatter(logging.Formatter(f"%(asctime)s, Vigilance {__version__}"))
        handler.handle(logging.makeLogRecord({"exc_info": (exception_type, error, trace)}))
    title = _("Something went wrong")
    text = _("Everything up to your last finished action is saved, and you can play on. The details are in {log}.")

    def show_dialog() -> None:
        if not any(widget.isVisible() and widget.windowTitle() == title for widget in QApplication.topLevelWidgets()):
            show_message(QApplication.activeWindow(), title, text.format(log=log))

    QTimer.singleShot(0, show_dialog)
