"""What the player is told, and what is kept, when the campaign's file or its backups go wrong."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from tests.support.factories import MYSTERY
from vigilance_desktop.packs import installed
from vigilance_desktop.storage import backups, catalog
from vigilance_desktop.storage.campaign import Campaign
from vigilance_desktop.storage.embedded_packs import set_pack_enabled
from vigilance_desktop.ui.binding.navigation import EntityTarget

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows locks open files, and has no SIGTERM")
EXAMPLE_PACK = Path(__file__).parents[2] / "docs" / "example-pack.toml"


def read_texts(path):
    with closing(Campaign.open_read_only(path)) as campaign:
        return [entry.text for entry in campaign.journal]


def get_path(player):
    return player.session.campaign.path


def quit_and_read_message(player):
    player.trigger_menu_action("Quit")
    (dialog,) = [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    return " ".join(label.text() for label in dialog.findChildren(QLabel))


def tamper_with_file(path, stale_copy, method):
    path.unlink() if method == "delete" else {"move": shutil.move, "overwrite": shutil.copyfile}[method](
        stale_copy, path
    )


@posix_only
@pytest.mark.parametrize("method", ["move", "overwrite", "delete"])
def test_quitting_after_the_file_is_replaced_or_deleted_saves_a_copy_and_names_it(open_window, tmp_path, method):
    player = open_window()
    player.post_entry("Earlier.")
    player.restart_app()
    shutil.copyfile(path := get_path(player), stale_copy := tmp_path / "theirs")
    player.post_entry("The evening.")
    player.type_text("Half a sentence")
    tamper_with_file(path, stale_copy, method)
    assert "Test (recovered).vigil" in quit_and_read_message(player)
    assert not path.exists() if method == "delete" else read_texts(path) == ["Earlier."]
    player.restart_app()
    assert player.has_visible_label("What you played is saved in")  # The message was not dismissed.
    player.click_widget("Close")
    assert read_texts(get_path(player)) == ["Earlier.", "The evening.", "Half a sentence"]
    assert player.find_widget("Journal").toPlainText() == "Earlier.\nThe evening.\nHalf a sentence\n"
    player.restart_app()
    assert player.get_front_window() is player.window


@posix_only
@pytest.mark.parametrize("method", ["move", "delete"])
def test_a_replaced_file_is_noticed_without_an_action_and_backed_up_at_once(open_window, tmp_path, qtbot, method):
    player = open_window()
    shutil.copyfile(path := get_path(player), stale_copy := tmp_path / "theirs")
    player.post_entry("The evening.")
    player.window.file_monitor.timer.setInterval(0)
    tamper_with_file(path, stale_copy, method)
    qtbot.waitUntil(lambda: player.window.save_status.text() == "Not saved")
    assert read_texts(backups.find_newest_valid(path).path) == ["The evening."]


def test_after_a_copy_is_saved_off_a_full_disk_the_copy_opens(open_window, data_home, tmp_path, monkeypatch):
    def write_unless_full(path, *arguments):
        if data_home in path.parents and (data_home / "settings.reserve").exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_text(path, *arguments)

    player, write_text = open_window(), Path.write_text
    monkeypatch.setattr(Path, "write_text", write_unless_full)
    player.session.campaign._connection.execute("PRAGMA query_only = ON")
    player.post_entry("After the disk filled.")
    player.trigger_menu_action("Save a Copy…")
    player.choose_file(tmp_path / "elsewhere.vigil")
    player.restart_app()
    assert (get_path(player).name, read_texts(get_path(player))) == ("elsewhere.vigil", ["After the disk filled."])


def test_a_backup_that_fails_on_quitting_is_reported(open_window, tmp_path):
    player = open_window()
    player.controller.update_preferences(second_backup_directory=str(tmp_path / "unplugged"))
    player.post_entry("Kept once.")
    path = get_path(player)
    assert "unplugged" in quit_and_read_message(player)
    assert read_texts(backups.find_newest_valid(path).path) == ["Kept once."]


def test_damage_that_opening_misses_is_reported_with_an_offer_to_restore(open_window, qtbot):
    player = open_window()
    image_id = player.session.add_image(image := os.urandom(40_000))
    path = get_path(player)
    player.quit_app()
    status, data = path.stat(), path.read_bytes()
    with path.open("r+b") as file:
        file.seek(data.index(image[20_000:20_020]) // 4096 * 4096)
        file.write(bytes(4096))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    player.launch_app()
    player.post_entry("Written since.")
    player.window.backup_scheduler.timer.start(0)
    qtbot.waitUntil(lambda: player.has_visible_label("Test.vigil is damaged"))
    assert player.window.save_status.text() == "Damaged" and player.find_widget("Restore a Backup…")
    assert "Test (recovered).vigil" in quit_and_read_message(player)
    with closing(Campaign.open_read_only(catalog.find_campaign("Test (recovered)"))) as recovered:
        assert (recovered.get_image(image_id), recovered.journal.get_last_entry().text) == (image, "Written since.")


@pytest.mark.parametrize("command", ["New Mystery…", "New Foe…", "New Clock…", "New Chapter…", "Homebrew…"])
def test_terminating_keeps_the_draft_of_an_open_dialog(open_window, monkeypatch, command):
    def open_dialog():
        player.trigger_menu_action(command)
        if command == "Homebrew…":
            player.click_widget("New asset")
        return QApplication.focusWidget()

    player = open_window()
    monkeypatch.setattr(player.controller._app, "exit", lambda _status: None)
    open_dialog()
    player.type_text("Unfinished")
    player.controller.close_application()
    player.restart_app()
    assert open_dialog().text() == "Unfinished"


TYPE_AND_WAIT_SCRIPT = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from vigilance_desktop.ui.app import application

def type_text():
    QApplication.focusWidget().insertPlainText("The last words")
    print("typed", flush=True)

application.CursorBlinkTimer = lambda app: QTimer.singleShot(100, type_text)
sys.exit(application.run_application(sys.argv[1]))
"""


@posix_only
def test_sigterm_closes_as_quit_does():
    path = catalog.create_campaign("Test")
    with subprocess.Popen(
        [sys.executable, "-c", TYPE_AND_WAIT_SCRIPT, path], stdout=subprocess.PIPE, text=True
    ) as process:
        assert process.stdout.readline() == "typed\n"
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 0
    for file in (path, backups.find_newest_valid(path).path):
        assert read_texts(file) == ["The last words"]


@posix_only
def test_a_pack_that_is_a_broken_link_gets_a_message(player, content):
    with closing(Campaign.open_file(path := catalog.create_campaign("Test"))) as campaign:
        set_pack_enabled(campaign, content, "Checkpoint", EXAMPLE_PACK)
    installed.get_pack_directory().mkdir()
    (installed.get_pack_directory() / "Checkpoint.toml").symlink_to("missing.toml")
    player.launch_app(path)
    assert player.has_visible_label("Checkpoint.toml cannot be read") and "forger" in player.window.model.content.assets


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux allows file names that are not Unicode")
def test_a_campaign_in_a_directory_whose_name_is_not_utf_8_opens_and_reopens(player, tmp_path):
    Campaign.create_file(path := tmp_path / os.fsdecode(b"caf\xe9") / "case.vigil", "Case").close()
    player.launch_app(path)
    player.post_entry("Saved.")
    player.restart_app()
    assert (player.get_front_window(), get_path(player), read_texts(path)) == (player.window, path, ["Saved."])


@posix_only
def test_the_text_of_an_open_dialog_reaches_the_recovered_copy(open_window):
    player = open_window(tracks=[MYSTERY])
    player.window.model.navigate_to(EntityTarget("k2"))
    player.process_events()
    player.type_text(" and more", field_name="Name")
    get_path(player).unlink()
    player.restart_app()
    assert [item.value for item in player.session.campaign.trash.list_items()] == ["M and more"]
