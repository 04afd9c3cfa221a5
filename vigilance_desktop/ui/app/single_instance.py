"""Activates the window of another process that already has a campaign open.

The second process creates a request file beside the lock file, and the owner acknowledges by deleting it. This needs no
socket or network library.
"""

import sys
import time
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, Qt
from PySide6.QtWidgets import QWidget

from vigilance_desktop.storage.lock import get_lock_path

ACTIVATION_TIMEOUT_SECONDS = 2


def _get_request_path(campaign: Path) -> Path:
    return get_lock_path(campaign).with_suffix(".knock")


def activate_window(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.raise_()
    window.activateWindow()


def watch_activation_requests(window: QWidget, campaign: Path) -> None:
    request_path = _get_request_path(campaign)

    def handle_request() -> None:
        try:
            request_path.unlink()
        except OSError:  # The request was for another campaign.
            return
        activate_window(window)

    QFileSystemWatcher([str(request_path.parent)], window).directoryChanged.connect(handle_request)


def request_activation(campaign: Path) -> bool:
    """Ask the process that has `campaign` open to activate its window. Returns whether it acknowledged."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.AllowSetForegroundWindow(-1)  # Without this, Windows only flashes the taskbar button.
    request_path, deadline = _get_request_path(campaign), time.monotonic() + ACTIVATION_TIMEOUT_SECONDS
    try:
        while time.monotonic() < deadline:
            request_path.touch()
            time.sleep(0.1)
            if not request_path.exists():
                return True
        request_path.unlink(missing_ok=True)
    except OSError:
        pass
    return False
