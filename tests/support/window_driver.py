"""Drives the real window with clicks and keys, finding widgets by their accessible names."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel, QLineEdit, QMenu, QWidget

from vigilance_desktop.session.dice import ScriptedDice
from vigilance_desktop.ui.app.controller import ApplicationController
from vigilance_desktop.ui.widgets.dialogs import BaseDialog


def get_widget_name(widget):
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")


class WindowDriver:
    def __init__(self):
        self.controller = None

    def launch_app(self, campaign=None, size=(1440, 900)):
        self.controller = ApplicationController(QApplication.instance())
        self.controller.open_initial_window(campaign and str(campaign))
        if self.window and size:
            self.window.showNormal()
            self.window.resize(*size)
        self.process_events()

    def quit_app(self):
        for window in (self.controller.window, self.controller.start_window):
            if window:
                window.close()
        for widget in QApplication.topLevelWidgets():
            if isinstance(widget, QDialog) and widget.isVisible():
                widget.close_without_confirming() if isinstance(widget, BaseDialog) else widget.reject()
        self.controller.deleteLater()
        self.controller = None
        self.process_events()

    def restart_app(self):
        self.quit_app()
        self.launch_app()

    @property
    def window(self):
        return self.controller.window

    @property
    def game(self):
        return self.session.game

    @property
    def session(self):
        return self.controller.session

    @property
    def agent(self):
        return self.window.model.agent

    @property
    def journal(self):
        return list(self.session.campaign.journal)

    def get_front_window(self):
        dialogs = [
            widget for widget in QApplication.topLevelWidgets() if isinstance(widget, QDialog) and widget.isVisible()
        ]
        innermost = [
            dialog
            for dialog in dialogs
            if not any(other.parent() and other.parent().window() is dialog for other in dialogs)
        ]
        return innermost[0] if innermost else self.controller.start_window or self.window

    def process_events(self):
        for _pass in range(3):
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if self.controller and (front_window := self.get_front_window()) and not front_window.isActiveWindow():
            front_window.activateWindow()
            QApplication.processEvents()

    def find_widgets(self, name, container=None):
        visible = [
            widget for widget in (container or self.get_front_window()).findChildren(QWidget) if widget.isVisible()
        ]
        exact = [widget for widget in visible if get_widget_name(widget) == name]
        return exact or [
            widget
            for widget in visible
            if get_widget_name(widget).startswith(name) and isinstance(widget, QAbstractButton)
        ]

    def find_widget(self, name, container=None):
        matches = self.find_widgets(name, container)
        assert matches, f"nothing in view is called {name!r}"
        return matches[0]

    def click_widget(self, name, container=None, x_fraction=None):
        widget = self.find_widget(name, container)
        assert widget.isEnabled(), f"{name!r} is disabled"
        x = min(10, widget.width() // 2) if x_fraction is None else int(widget.width() * x_fraction)
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=QPoint(x, widget.height() // 2))
        self.process_events()

    def set_meter(self, name, value, container=None):
        bar = self.find_widget(name, container)
        self.click_widget(name, container, (value - bar.minimum() + 0.5) / (bar.maximum() - bar.minimum() + 1))

    def click_row(self, list_name, text):
        list_widget = next(widget for widget in self.find_widgets(list_name) if hasattr(widget, "rows"))
        item = list_widget.item(
            next(index for index, row in enumerate(list_widget.rows) if row.key and row.text == text)
        )
        list_widget.scrollToItem(item)
        QTest.mouseClick(
            list_widget.viewport(), Qt.MouseButton.LeftButton, pos=list_widget.visualItemRect(item).center()
        )
        self.process_events()

    def click_tab(self, bar_name, text):
        bar = next(widget for widget in self.find_widgets(bar_name) if hasattr(widget, "tabRect"))
        position = next(number for number in range(bar.count()) if bar.tabText(number) == text)
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(position).center())
        self.process_events()

    def trigger_menu_action(self, text):
        owner = QApplication.activePopupWidget() or self.window
        menus = [owner] if isinstance(owner, QMenu) else owner.menuBar().findChildren(QMenu)
        action = next(action for menu in menus for action in menu.actions() if action.text().replace("&", "") == text)
        assert action.isEnabled(), f"{text!r} is disabled"
        if isinstance(owner, QMenu):
            owner.close()
        action.trigger()
        self.process_events()

    def press_keys(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.get_front_window(), QKeySequence(key))
            self.process_events()

    def type_text(self, text, field_name=None):
        if field_name:
            self.find_widget(field_name).setFocus()
        for character in text:
            event = QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, character)
            QApplication.sendEvent(QApplication.focusWidget(), event)
        self.process_events()

    def post_entry(self, text):
        self.press_keys("Ctrl+J")
        self.type_text(text)
        self.press_keys("Return")

    def choose_file(self, path):
        dialog = self.get_front_window()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.process_events()

    def load_dice(self, *faces):
        self.session.dice = ScriptedDice(faces)

    def start_move(self, name, *faces):
        self.load_dice(*faces)
        self.click_row("Moves", name)

    def has_visible_label(self, text):
        return any(text in label.text() for label in self.get_front_window().findChildren(QLabel) if label.isVisible())

    def get_visible_texts(self):
        visible = [widget for widget in self.get_front_window().findChildren(QWidget) if widget.isVisible()]
        readers = ("text", "get_text", "toolTip", "accessibleName", "currentText")
        text_parts = [
            getattr(widget, reader)()
            for widget in visible
            for reader in readers
            if hasattr(widget, reader) and not hasattr(widget, "rows")
        ]
        return text_parts + [row for widget in visible for row in getattr(widget, "rows", ())]
