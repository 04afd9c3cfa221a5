"""The base class of the central tabs' pages."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from vigilance_desktop.session.editor import Change
from vigilance_desktop.ui.binding.view_model import CampaignViewModel


class LazyPage(QWidget):
    """A page that updates only while it is visible, so that hidden pages do not slow actions."""

    def __init__(self, model: CampaignViewModel) -> None:
        super().__init__()
        self._model = model
        model.changed.connect(self._on_changed)

    def _update_widgets(self) -> None:
        raise NotImplementedError

    def _on_changed(self, change: Change) -> None:
        if self.isVisible():
            self._update_widgets()

    def showEvent(self, event: QShowEvent) -> None:
        self._update_widgets()
