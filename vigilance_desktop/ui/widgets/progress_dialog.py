"""Runs a long job in time slices between events, so that the window stays responsive."""

from collections.abc import Callable

from PySide6.QtCore import QElapsedTimer, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.file_io import Job
from vigilance_desktop.i18n import _
from vigilance_desktop.ui.widgets.dialogs import BaseDialog, show_error
from vigilance_desktop.ui.widgets.factories import create_button, create_label
from vigilance_desktop.ui.widgets.layouts import STRETCH, create_column, create_row

SLICE_MS = 12
SHOW_DELAY_MS = 200


class ProgressDialog(BaseDialog):
    """Runs `job`, and appears only if that takes longer than `SHOW_DELAY_MS`."""

    def __init__(self, parent: QWidget, title: str, job: Job, on_finished: Callable[[], object]) -> None:
        super().__init__(parent, title)
        self._job, self._on_finished, self._owner = job, on_finished, parent
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setAccessibleName(title)
        self.setLayout(
            create_column(
                create_label(title, "title", wrap=True),
                self._bar,
                create_row(STRETCH, create_button(_("Cancel"), self.reject)),
                margin=18,
            )
        )
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._run_slice)
        self.rejected.connect(self._timer.stop)
        self.rejected.connect(lambda: job.close())
        self.destroyed.connect(lambda: job.close())
        clock = QElapsedTimer()
        clock.start()
        while not clock.hasExpired(SHOW_DELAY_MS):
            if not self._run_slice():
                return
        self._timer.start()
        self.open()

    def _run_slice(self) -> bool:
        """Run the job for one time slice. Returns whether it has more work."""
        clock = QElapsedTimer()
        clock.start()
        try:
            for progress in self._job:
                if clock.hasExpired(SLICE_MS):
                    self._bar.setValue(int(progress * 1000))
                    return True
        except UserFacingError as error:
            self.reject()
            show_error(self._owner, error)
        else:
            self._timer.stop()
            self.accept()
            self._on_finished()
        return False
