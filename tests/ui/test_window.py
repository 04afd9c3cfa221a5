import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from tests.support.factories import FOE, MYSTERY
from tests.support.random_player import RandomPlayer
from tests.support.screen import create_offscreen_platform
from tests.support.window_driver import get_widget_name
from vigilance_desktop.drawing.theme import DARK, LIGHT, get_theme_colors
from vigilance_desktop.storage import catalog
from vigilance_desktop.ui.app.controller import RESTART_EXIT_CODE
from vigilance_desktop.ui.app.exception_handler import handle_uncaught_exception
from vigilance_desktop.ui.window.header_bar import HeaderBar

LONG_NAMES_STATE = {
    "agents": [{"name": "<b>" + "N" * 57, "abilities": ["owl/1", "animagus/1", "bookworm/1"]}, {"name": "B & C"}],
    "tracks": [{**MYSTERY, "name": "<img src=x>" + "M" * 49}, {**FOE, "name": "F" * 60}],
}


def is_fully_visible(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def test_the_layout_is_remembered_and_can_be_reset(open_window):
    player = open_window()
    player.click_widget("Close", player.window.augury)
    player.click_widget("Float or dock", player.window.moves)
    player.window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, player.window.agents)
    player.restart_app()
    window = player.window
    assert (window.augury.isVisible(), window.moves.isFloating()) == (False, True)
    assert window.dockWidgetArea(window.agents) == Qt.DockWidgetArea.RightDockWidgetArea
    player.trigger_menu_action("Reset Layout")
    assert (window.augury.isVisible(), window.moves.isFloating()) == (True, False)
    assert window.dockWidgetArea(window.agents) == Qt.DockWidgetArea.LeftDockWidgetArea


def test_a_narrow_window_piles_its_docks_up_and_the_wide_layout_is_kept(open_window):
    player = open_window()
    player.click_widget("Close", player.window.augury)
    for width, tabified_count, augury_shown in ((1000, 3, True), (1440, 0, False)):
        player.window.resize(width, 700)
        player.quit_app()
        player.launch_app(size=None)
        window = player.window
        assert (len(window.tabifiedDockWidgets(window.agents)), window.augury.isVisible()) == (
            tabified_count,
            augury_shown,
        )


def test_one_key_hides_the_docks_but_not_stealth_or_the_party(open_window):
    player = open_window(agents=[{"name": "A"}, {"name": "B"}])
    player.press_keys("F9")
    assert not any(dock.isVisible() for dock in player.window.docks)
    assert player.find_widget("Team stealth") and player.find_widget("B: health 5, spirit 5, momentum 2")
    player.press_keys("F9")
    assert all(dock.isVisible() for dock in player.window.docks)


def test_a_busy_window_with_long_names_fits_1366_by_768(open_window):
    player = open_window(**LONG_NAMES_STATE)
    player.start_move("Face Danger")
    assert player.window.minimumSizeHint().boundedTo(player.window.size()) == player.window.minimumSizeHint()
    player.window.resize(1366, 700)
    player.trigger_menu_action("Reset Layout")
    assert player.window.size().toTuple() == (1366, 700)
    for name in ("Edge +3", "Cancel the whole move", "Team stealth", "Momentum", "End"):
        assert is_fully_visible(player.find_widget(name)), name
    assert is_fully_visible(player.find_widget("Journal").viewport())


def test_every_control_has_a_name_and_no_label_reads_markup(open_window):
    player = open_window(**LONG_NAMES_STATE)
    player.start_move("Hex")
    widgets = [widget for widget in player.window.findChildren(QWidget) if widget.isVisible()]
    controls = [w for w in widgets if w.focusPolicy() & Qt.FocusPolicy.TabFocus and not w.focusProxy()]
    assert len(controls) > 60
    assert [type(control).__name__ for control in controls if not get_widget_name(control)] == []
    assert {label.textFormat() for label in widgets if isinstance(label, QLabel)} == {Qt.TextFormat.PlainText}


def test_the_dark_theme_is_remembered(open_window):
    player = open_window()
    player.trigger_menu_action("Dark")
    player.restart_app()
    assert get_theme_colors() == DARK
    player.trigger_menu_action("Light")
    assert get_theme_colors() == LIGHT


def test_about_gives_credit(open_window):
    player = open_window()
    player.trigger_menu_action("About Vigilance")
    assert all(
        map(player.has_visible_label, ("unofficial, non-commercial fan work", "maxb.fm/vigilance", "Shawn Tomkin"))
    )


def test_a_failed_save_is_shown_keeps_the_text_and_can_be_retried(open_window):
    player = open_window()
    connection = player.session.campaign._connection
    connection.execute("PRAGMA query_only = ON")
    player.set_meter("Health", 1)
    assert (player.find_widget("Health").value(), player.window.save_status.text()) == (5, "Not saved")
    player.type_text("Precious", field_name="Journal")
    player.press_keys("Return")
    assert player.has_visible_label("cannot be written")
    player.window.close()
    player.process_events()
    player.click_widget("Cancel")
    connection.execute("PRAGMA query_only = OFF")
    player.post_entry("Next")
    assert [entry.text for entry in player.journal] == ["Precious", "Next"]
    assert player.window.save_status.text() == "Saved"


def test_the_start_screen_renames_duplicates_and_opens(open_window):
    player = open_window()
    player.press_keys("Ctrl+O")
    player.click_widget("Rename")
    player.type_text("a:b? [*] <i>")
    player.press_keys("Return")
    player.click_widget("Duplicate")
    player.click_row("Campaigns", "a:b? [*] <i> (copy)")
    player.click_widget("Open")
    player.restart_app()
    assert player.window.windowHandle().title() == "a:b? [*] <i> (copy) — Vigilance"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the trash cannot be pointed at a test's folder")
def test_deleting_asks_and_uses_the_trash(player, tmp_path):
    path = catalog.create_campaign("Doomed")
    player.launch_app()
    player.click_widget("Delete")
    player.click_widget("Cancel")
    assert path.exists()
    player.click_widget("Delete")
    player.click_widget("Move to Trash")
    assert catalog.list_campaigns() == []
    assert [path.name for path in (tmp_path / "data" / "Trash" / "files").iterdir()] == ["Doomed.vigil"]


def test_a_damaged_last_campaign_leads_to_a_message_on_the_start_screen(open_window):
    player = open_window()
    path = player.session.campaign.path
    player.quit_app()
    path.write_bytes(truncated_bytes := path.read_bytes()[:5000])
    player.launch_app()
    assert player.has_visible_label("Test.vigil is damaged")
    assert (player.window, path.read_bytes()) == (None, truncated_bytes)


def test_a_dropped_campaign_opens(open_window):
    player, other, data = open_window(), catalog.create_campaign("Dropped"), QMimeData()
    data.setUrls([QUrl.fromLocalFile(other)])
    view = player.window.central_tabs.journal.view
    drop_point = view.mapTo(player.window, view.rect().center()).toPointF()
    drag_arguments = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    for event in (QDragEnterEvent(drop_point, *drag_arguments), QDropEvent(drop_point, *drag_arguments)):
        QApplication.sendEvent(player.window.windowHandle(), event)
    player.process_events()
    assert player.window.windowTitle() == "Dropped — Vigilance"


def test_opening_an_open_campaign_again_brings_its_window_forward(open_window, qtbot):
    player = open_window()
    player.window.showMinimized()
    command = [sys.executable, "-m", "vigilance_desktop", player.session.campaign.path]
    with subprocess.Popen(command) as second:
        try:
            qtbot.waitUntil(lambda: second.poll() is not None, timeout=30_000)
        finally:
            second.kill()
    assert (second.returncode, player.window.isMinimized()) == (0, False)


def test_an_unforeseen_error_is_logged_and_play_goes_on(open_window, data_home):
    player = open_window()
    handle_uncaught_exception(KeyError, KeyError("gremlin"), None)
    player.process_events()
    assert player.has_visible_label("you can play on")
    player.click_widget("Close")
    player.set_meter("Health", 1)
    assert "gremlin" in (data_home / "errors.log").read_text()
    assert player.agent.health == 1


def close_foes(player):
    while player.window.central_tabs.fight.isVisible():
        player.click_widget("More", player.window.central_tabs.fight)
        player.trigger_menu_action("Close by Hand")


def test_on_a_low_screen_the_cards_give_way_to_a_move_and_come_back(open_window):
    foes = [{**FOE, "name": name} for name in "FGH"]
    player = open_window(agents=[{"name": "A", "real_dice": True, "abilities": ["owl/1"]}], tracks=foes)
    player.window.resize(1366, 730)
    player.trigger_menu_action("Reset Layout")
    height = player.window.assets.height()
    player.start_move("Recover")
    player.press_keys("Return")
    assert is_fully_visible(player.find_widget("Die 1, a d6"))
    player.type_text("612")
    assert is_fully_visible(player.find_widget("Take a case")) and is_fully_visible(
        player.find_widget("Cancel the whole move")
    )
    player.click_widget("Cancel the whole move")
    close_foes(player)
    assert player.window.assets.height() == height


def test_the_cards_keep_still_between_the_moves_of_a_fight(open_window):
    player = open_window(tracks=[{**FOE, "name": name} for name in "FGH"])
    player.window.resize(1440, 830)
    player.trigger_menu_action("Reset Layout")
    default = player.window.assets.height()
    player.start_move("Face Danger")
    reduced_height = player.window.assets.height()
    player.press_keys("Escape")
    assert player.window.assets.height() == reduced_height < default
    close_foes(player)
    assert player.window.assets.height() == default


RESET_LAYOUT_SCRIPT = """
from PySide6.QtWidgets import QApplication
from tests.support.window_driver import ApplicationController, WindowDriver, Qt
app, player = QApplication([]), WindowDriver()
player.launch_app()
player.controller.start_mission("first")
player.window.showNormal()
player.window.resize(2400, 1500)
player.process_events()
player.window.resizeDocks([player.window.agents], [1200], Qt.Orientation.Horizontal)
player.process_events()
layout = bytes(player.window.saveState().toBase64().data()).decode()
player.quit_app()
player.controller = ApplicationController(app)
player.controller.update_preferences(geometry="", layout=layout)
player.controller.open_initial_window()
assert player.window.isMaximized()
player.window.dock_layout.reset_layout()
player.quit_app()
"""


def test_a_layout_too_big_for_the_screen_can_be_reset_at_once(tmp_path):
    malloc_perturb_environment = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    env = os.environ | malloc_perturb_environment | {"QT_QPA_PLATFORM": create_offscreen_platform(1280, 720)}
    subprocess.run([sys.executable, "-c", RESET_LAYOUT_SCRIPT], env=env, cwd=Path(__file__).parents[2], check=True)


def test_a_new_text_size_offers_a_restart_that_keeps_what_was_typed(open_window, monkeypatch):
    player, statuses = open_window(), []
    monkeypatch.setattr(QApplication.instance(), "exit", statuses.append)
    player.type_text("Half a thought", field_name="Journal")
    player.trigger_menu_action("125%")
    player.click_widget("Later")
    assert player.window.isVisible()
    player.trigger_menu_action("150%")
    player.click_widget("Restart now")
    assert (statuses, player.window) == ([RESTART_EXIT_CODE], None)
    player.restart_app()
    assert player.controller.preferences.values.text_percent == 150
    assert [entry.text for entry in player.window.central_tabs.journal.view.list_visible_entries()] == [
        "Half a thought"
    ]


def test_the_docks_pile_up_as_the_window_narrows_and_come_back_as_they_were(open_window, qtbot):
    window = open_window().window
    window.resizeDocks([window.moves], [350], Qt.Orientation.Horizontal)
    qtbot.waitUntil(lambda: window.moves.width() == 350)
    before = [dock.geometry() for dock in window.docks]
    window.windowHandle().resize(800, 600)
    qtbot.waitUntil(lambda: len(window.tabifiedDockWidgets(window.agents)) == 3)
    window.windowHandle().resize(1440, 900)
    qtbot.waitUntil(lambda: [dock.geometry() for dock in window.docks] == before)


@pytest.mark.parametrize("seed", [1, 2])
def test_no_action_leaves_a_panel_out_of_date(player, seed):
    def get_shown_state():
        panels = (player.window.agents, player.window.findChild(HeaderBar), player.window.central_tabs.fight)
        readers = ("text", "value", "isChecked", "accessibleName")
        visible = [widget for panel in panels for widget in panel.findChildren(QWidget) if widget.isVisible()]
        return [getattr(widget, reader)() for widget in visible for reader in readers if hasattr(widget, reader)]

    player.launch_app()
    player.controller.start_mission("first")
    player.process_events()
    model = player.window.model
    random_player = RandomPlayer(player.session, seed)
    states = []

    def check_state_matches_refresh():
        before = get_shown_state()
        model.entities_changed.emit()
        states.append((before, get_shown_state()))

    model.changed.connect(check_state_matches_refresh)
    for _move in range(40):
        random_player.play_move()
        player.process_events()
    assert len({repr(before) for before, _after in states}) > 15
    assert all(before == after for before, after in states)


@pytest.mark.parametrize("closes_immediately", [True, False])
def test_the_agent_in_view_is_remembered(open_window, qtbot, closes_immediately):
    player = open_window(**LONG_NAMES_STATE)
    player.press_keys("Ctrl+Tab")
    if not closes_immediately:
        qtbot.waitUntil(lambda: player.window.model.get_setting("agent") == player.agent.id)
    player.restart_app()
    assert player.agent.name == "B & C"
