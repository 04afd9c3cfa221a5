"""Opens a window on a given journal, and reads and clicks its page. `ROLL` stands for a report in expected text."""

from contextlib import closing

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from tests.support.factories import create_game
from vigilance_desktop.model.reports import Report, Roll
from vigilance_desktop.storage import catalog
from vigilance_desktop.storage.campaign import Campaign

ROLL = "▣"
ROLL_REPORT = Report(
    kind="move",
    title="Face Danger",
    roll=Roll(kind="action", die=4, terms=(("Wits", 1),), challenge=(3, 9), score=5, outcome="weak"),
)


def open_journal(player, content, entries, size=(1440, 900), **case):
    """Launch on a journal of `entries`, each of which is prose, `ROLL` or a `Report`. Returns the focused page."""
    path = catalog.find_unused_path("Test")
    campaign = Campaign.create_file(path, "Test", create_game(content, **case))
    with closing(campaign), campaign.open_transaction():
        for entry in entries:
            report = entry if isinstance(entry, Report) else ROLL_REPORT if entry == ROLL else None
            campaign.journal.add_entry("" if report else entry, report)
    player.launch_app(path, size)
    player.press_keys("Ctrl+J")
    return get_page(player)


def get_page(player):
    return player.window.central_tabs.journal.view


def list_blocks(page):
    return [page.document().findBlockByNumber(number) for number in range(page.document().blockCount())]


def get_page_text(page):
    return "\n".join(ROLL if page.is_report(block) else block.text() for block in list_blocks(page))


def list_stored_texts(player):
    """Return the text of each stored entry, without waiting for the autosave delay."""
    player.window.model.flush_requested.emit()
    return [ROLL if entry.report else entry.text for entry in player.journal]


def get_text_point(page, text):
    """Return the viewport point just before the first occurrence of `text`."""
    cursor = page.document().find(text, 0, page.document().FindFlag.FindCaseSensitively)
    assert not cursor.isNull(), f"{text!r} is not on the page"
    cursor.setPosition(cursor.selectionStart(), QTextCursor.MoveMode.MoveAnchor)
    return page.cursorRect(cursor).center()


def click_before_text(page, text, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, modifier, get_text_point(page, text))


def list_report_rects(page):
    return [line.overlay_rect for line in page.painter.iterate_visible_lines() if page.is_report(line.block)]


def click_report(page, index=0):
    QTest.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=list_report_rects(page)[index].center().toPoint())
