from contextlib import closing

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from vigilance_desktop.storage import catalog
from vigilance_desktop.storage.campaign import Campaign
from vigilance_desktop.ui.journal import pixmap_cache


def get_texts(player):
    return [entry.text for entry in player.journal]


def get_entry_tops(view):
    """Return the y coordinate of each visible entry by id, for entries of one block."""
    return {view.page.get_entry(line.block).id: line.rect.top() for line in view.painter.iterate_visible_lines()}


def test_the_page_grows_and_keeps_text_as_typed(open_window):
    player = open_window()
    view = player.find_widget("Journal")
    top = view.cursorRect().top()
    player.type_text("meet <Agent X> at dawn 🦉")
    player.press_keys("Shift+Return")
    player.type_text("<b>Зоя</b>")
    assert view.cursorRect().top() > top
    player.press_keys("Return")
    assert get_texts(player) == ["meet <Agent X> at dawn 🦉\n<b>Зоя</b>"]
    assert view.toPlainText() == "meet <Agent X> at dawn 🦉\n<b>Зоя</b>\n"


def test_ctrl_z_undoes_typing_first_and_then_play(open_window):
    player = open_window()
    player.set_meter("Health", 2)
    view = player.find_widget("Journal")
    entries, page_text = player.journal, view.toPlainText()
    player.type_text("Oops", field_name="Journal")
    assert view.toPlainText() == page_text + "Oops"
    player.press_keys("Ctrl+Z")
    assert (view.toPlainText(), player.journal, player.agent.health) == (page_text, entries, 2)
    player.press_keys("Ctrl+Z")
    assert player.agent.health == 5


def test_an_entry_is_edited_in_place_and_deleted(open_window):
    player = open_window()
    for text in ("First", "Second"):
        player.type_text(text)
        player.press_keys("Return")
    view = player.window.central_tabs.journal.view
    top = get_entry_tops(view)[player.journal[0].id]
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(199, int(top) + 5))
    player.type_text(" of all")
    player.restart_app()
    assert get_texts(player) == ["First of all", "Second"]
    player.find_widget("Journal").setFocus()
    player.press_keys("Ctrl+End", "Up", "Shift+F10")
    player.trigger_menu_action("Delete")
    assert get_texts(player) == ["First of all"]
    player.trigger_menu_action("Undo Delete Entry")
    assert get_texts(player) == ["First of all", "Second"]


def test_a_journal_of_100_000_entries_is_reached_end_to_end_without_being_read(player):
    path = catalog.create_campaign("Long")
    with closing(Campaign.open_file(path)) as campaign, campaign.open_transaction():
        for number in range(1, 100_001):
            campaign.journal.add_entry(f"Entry {number}")
    player.launch_app(path)
    view, read = player.window.central_tabs.journal.view, []
    player.session.campaign._connection.row_factory = lambda cursor, row: read.append(1) or row

    def list_visible_ids():
        return [entry.id for entry in view.list_visible_entries()]

    assert list_visible_ids()[-1] == 100_000
    view.setFocus()
    player.press_keys("Ctrl+Home")
    assert list_visible_ids()[0] == 1
    player.press_keys("PgDown", "PgUp", "PgUp")
    assert list_visible_ids()[0] == 1
    bar = player.window.central_tabs.journal.scroll_bar
    bar.setSliderPosition(bar.maximum() // 2)
    assert 49_990 < list_visible_ids()[0] < 50_010
    player.press_keys("Ctrl+Home", "Down", "End")
    player.type_text("!")
    player.press_keys("Down")
    assert player.session.campaign.journal.get_entry(2).text == "Entry 2!"
    assert len(read) < 5000


def test_scrolling_moves_by_exact_pixels_over_entries_of_any_height(open_window):
    player = open_window()
    for number in range(40):
        player.session.add_journal_entry("word " * (1 + number % 7 * 60))
    view = player.window.central_tabs.journal.view
    for pixels in [-37] * 30 + [53] * 20:
        before = get_entry_tops(view)
        view.scroll_by(pixels)
        assert {before[key] - top for key, top in get_entry_tops(view).items() if key in before} == {pixels}


def test_undo_on_the_page_reverts_the_latest_action(open_window):
    player = open_window()
    view = player.find_widget("Journal")
    player.press_keys("Ctrl+J")
    player.type_text("Rain")
    player.load_dice(6, 1, 2)
    player.press_keys("Ctrl+R", "Return")
    entries, page_text = player.journal, view.toPlainText()
    assert view.hasFocus() and [bool(entry.report) for entry in entries] == [False, True]
    player.press_keys("Ctrl+Z")
    assert (get_texts(player), view.toPlainText()) == (["Rain"], "Rain\n")
    player.press_keys("Ctrl+Y", "Ctrl+Home", "End", "Backspace")
    assert view.toPlainText().startswith("Rai\n")
    player.press_keys("Ctrl+Z")
    assert (player.journal, view.toPlainText()) == (entries, page_text)


@pytest.mark.parametrize("count", [40, 700])
def test_the_scroll_bar_reaches_both_ends_of_a_journal_of_any_length(open_window, count):
    player = open_window()
    campaign = player.session.campaign
    with campaign.open_transaction():
        for number in range(count):
            campaign.journal.add_entry(f"Entry {number}")
    player.restart_app()
    view = player.window.central_tabs.journal.view
    bar = player.window.central_tabs.journal.scroll_bar
    bar.triggerAction(bar.SliderAction.SliderToMinimum)
    first = view.list_visible_entries()[0]
    assert (first.text, get_entry_tops(view)[first.id] >= 0, bar.value()) == ("Entry 0", True, bar.minimum())
    bar.triggerAction(bar.SliderAction.SliderToMaximum)
    assert (view.list_visible_entries()[-1].text, bar.value()) == (f"Entry {count - 1}", bar.maximum())


def test_entries_look_as_if_painted_afresh_after_an_edit_and_a_change_of_theme(open_window, monkeypatch):
    player = open_window()
    player.post_entry("Jove **quaffs**\n- a list\n> a quotation")
    player.start_move("Face Danger", 6, 1, 1)
    player.click_widget("Edge +3")
    view = player.window.central_tabs.journal.view
    for change in (
        lambda: player.session.set_text(("journal", str(player.journal[0].id), "text"), "Other words"),
        lambda: player.controller.set_theme("dark"),
    ):
        before = view.grab().toImage()
        change()
        player.process_events()
        view.painter.dice_animation.stop()
        copied = view.grab().toImage()
        with monkeypatch.context() as patch:
            patch.setattr(pixmap_cache, "MAX_CACHED_HEIGHT", 0)
            assert before != copied == view.grab().toImage()


def test_tab_from_the_page_saves_the_typing_and_moves_the_focus(open_window):
    player = open_window()
    player.post_entry("Rain")
    player.find_widget("Journal").setFocus()
    player.press_keys("Ctrl+Home", "End")
    player.type_text(" again")
    player.press_keys("Tab")
    assert (get_texts(player), player.find_widget("Take a mission…").hasFocus()) == (["Rain again"], True)


def test_an_entry_is_picked_up_and_put_elsewhere(open_window):
    player = open_window()
    for text in ("First", "Second", "Third"):
        player.post_entry(text)
    player.press_keys("Up", "Shift+F10")
    player.trigger_menu_action("Pick Up, to Move Elsewhere")
    player.find_widget("Journal").setFocus()
    player.press_keys("Ctrl+Home", "Shift+F10")
    player.trigger_menu_action("Put It Here")
    assert [entry.text for entry in player.journal] == ["Third", "First", "Second"]
