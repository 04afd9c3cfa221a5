"""Edit > Spelling: chooses the dictionary, or switches spelling off."""

from functools import partial

from PySide6.QtCore import QLocale, QObject, QTimer
from PySide6.QtWidgets import QMenu

from vigilance_desktop.i18n import _
from vigilance_desktop.ui.journal.spelling import PageSpelling
from vigilance_desktop.ui.widgets.factories import escape_mnemonics
from vigilance_desktop.ui.window.controller_protocol import Controller

OFF = "off"
LOAD_DELAY_MS = 600  # The dictionary waits until the window has been painted.


class SpellingMenu(QObject):
    def __init__(self, menu: QMenu, controller: Controller, spelling: PageSpelling) -> None:
        super().__init__(menu)
        self._menu, self._controller, self._spelling = menu, controller, spelling
        menu.aboutToShow.connect(self._fill_menu)
        QTimer.singleShot(LOAD_DELAY_MS, self, self._apply_choice)

    def _get_choice(self) -> str:
        from vigilance_desktop.text import spelling  # Not needed at launch.

        chosen = self._controller.get_preferences().spelling
        is_available = chosen == OFF or chosen in spelling.list_dictionaries()
        return chosen if is_available else spelling.choose_default_dictionary(QLocale.system().name())

    def _apply_choice(self) -> None:
        self._spelling.set_language(None if (tag := self._get_choice()) == OFF else tag)

    def _choose_dictionary(self, tag: str) -> None:
        self._controller.update_preferences(spelling=tag)
        self._apply_choice()

    def _fill_menu(self) -> None:
        from vigilance_desktop.text.spelling import list_dictionaries

        self._menu.clear()
        chosen = self._get_choice()
        for tag, text in {OFF: _("Off"), **{tag: tag for tag in sorted(list_dictionaries())}}.items():
            action = self._menu.addAction(escape_mnemonics(text), partial(self._choose_dictionary, tag))
            action.setCheckable(True)
            action.setChecked(tag == chosen)
