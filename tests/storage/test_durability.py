import os
import sqlite3
import stat
import sys
import unicodedata
from contextlib import closing, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import override

import pytest

from tests.support.factories import MYSTERY, create_session, play_move
from vigilance_desktop import file_io
from vigilance_desktop.cli.main import main
from vigilance_desktop.commands.agents import AddAgent
from vigilance_desktop.commands.augury import AddReport
from vigilance_desktop.commands.case_file import AddEntity, UpdateClock
from vigilance_desktop.commands.tracks import UpdateTrack
from vigilance_desktop.errors import CommandRejectedError, UserFacingError
from vigilance_desktop.model.case_file import Clock
from vigilance_desktop.model.game import Agent
from vigilance_desktop.model.reports import Report
from vigilance_desktop.session.session import Session
from vigilance_desktop.storage import backups
from vigilance_desktop.storage.campaign import Campaign
from vigilance_desktop.storage.lock import CampaignLockedError, WriterLock

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither modes nor directory syncs")
PAGE_SIZE = 4096


@pytest.fixture
def session(content, tmp_path):
    session = create_session(content, tmp_path / "case.vigil", tracks=[MYSTERY])
    with closing(session.campaign):
        yield session


def read_texts(path):
    with closing(Campaign.open_read_only(path)) as campaign:
        campaign.check_integrity()
        return [entry.text for entry in campaign.journal]


@pytest.mark.parametrize(
    "command",
    [
        UpdateTrack(track="k2", changes={"owner": "a9"}),
        # These four skip the validation that would already reject them.
        UpdateTrack.model_construct(track="k2", changes={"teams": ("t9",)}),
        UpdateTrack.model_construct(track="k2", changes={"id": "k77"}),
        UpdateClock.model_construct(key="c3", changes={"id": "c9"}),
        AddEntity.model_construct(item=Clock(name="Late").copy_with(filled=99)),
        AddAgent(agent=Agent(name="B").copy_with(health=-3)),
        AddAgent(agent=Agent(name="B").copy_with(notes="\ud800")),
        AddReport(report=Report(kind="memo", title="T").copy_with(kind="telegram")),
    ],
)
def test_no_command_commits_a_campaign_that_will_not_reopen(session, content, command):
    session.execute_command(AddEntity(item=Clock(name="Dawn")))
    game, before = session.game, session.campaign.path.read_bytes()
    with pytest.raises(CommandRejectedError):
        session.execute_command(command)
    assert session.campaign.path.read_bytes() == before
    assert Session(session.campaign, content).game == session.game == game


def test_backup_order_does_not_depend_on_the_clock(session, monkeypatch):
    class FakeClock(datetime):
        @override
        @classmethod
        def now(cls):
            return fake_now

    monkeypatch.setattr(backups, "datetime", FakeClock)
    for index in range(22):
        fake_now = datetime(2037 if index < 10 else 2027, 1, 8) + timedelta(minutes=index)
        session.add_journal_entry(str(index))
        backups.back_up_campaign(session.campaign.path)
    last_texts = [read_texts(backup.path)[-1] for backup in backups.list_backups(session.campaign.path)]
    assert last_texts[:10] == [str(index) for index in range(21, 11, -1)]
    assert read_texts(backups.find_newest_valid(session.campaign.path).path)[-1] == "21"


def test_the_second_directory_is_backed_up_when_the_first_fails(session, tmp_path):
    (second := tmp_path / "second").mkdir()
    backups.get_backup_root().write_text("A file is in the way.")
    session.add_journal_entry("Kept.")
    with pytest.raises(UserFacingError, match=r"No backup was made in .*backups"):
        backups.back_up_campaign(session.campaign.path, second)
    assert [read_texts(path) for path in second.glob("*/*.vigil")] == [["Kept."]]


def test_a_copy_over_a_file_with_a_leftover_journal_is_intact(session, tmp_path):
    with closing(Campaign.create_file(target := tmp_path / "other.vigil", "Other")) as other:
        with other.open_transaction():
            other.add_image(os.urandom(200_000))
        other._connection.execute("PRAGMA cache_size = 1")
        other._connection.execute("BEGIN")
        other._connection.execute("UPDATE images SET data = randomblob(200000)")
        hot_journal = Path(f"{target}-journal").read_bytes()
    Path(f"{target}-journal").write_bytes(hot_journal)
    session.add_journal_entry("Mine.")
    session.campaign.write_copy(target)
    assert read_texts(target) == ["Mine."]


def test_commits_use_the_settings_that_sqlite_documents_as_durable(session):
    connection = session.campaign._connection
    assert [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")] == [3, 1]


@posix_only
def test_a_backup_is_synced_before_its_rename_and_its_directory_after(session, monkeypatch):
    def record_sync(descriptor):
        events.append("directory" if stat.S_ISDIR(os.fstat(descriptor).st_mode) else "file")

    events, replace = [], Path.replace
    monkeypatch.setattr(os, "fsync", record_sync)
    monkeypatch.setattr(Path, "replace", lambda source, target: events.append("rename") or replace(source, target))
    backups.back_up_campaign(session.campaign.path)
    assert events[-3:] == ["file", "rename", "directory"]


def test_every_zeroed_page_is_reported_or_harmless(session, tmp_path):
    play_move(session, "gather-information", dice=[6, 1, 2])
    for index in range(5):
        session.add_journal_entry(f"Entry {index} runs over several pages. " * 300)
        session.set_text(("agents", "a1", "notes"), f"Version {index}. " * 600)
    expected = session.game, list(session.campaign.journal)
    data, path, reported_count = session.campaign.path.read_bytes(), tmp_path / "zeroed.vigil", 0
    for offset in range(0, len(data), PAGE_SIZE):
        path.write_bytes(data[:offset] + bytes(PAGE_SIZE) + data[offset + PAGE_SIZE :])
        try:
            backups.verify_backup(path)
        except UserFacingError:
            reported_count += 1
        else:
            with closing(Campaign.open_read_only(path)) as campaign:
                assert (campaign.load_game(), list(campaign.journal)) == expected
    assert reported_count > 30


@posix_only
@pytest.mark.parametrize(("mode", "expected_status"), [(0o400, 2), (0o600, 0), (0o664, 0)])
def test_an_export_keeps_the_mode_and_refuses_a_read_only_file(session, tmp_path, capsys, mode, expected_status):
    (output := tmp_path / "out.json").write_text("old")
    output.chmod(mode)
    assert main(["export", str(session.campaign.path), str(output)]) == expected_status
    assert stat.S_IMODE(output.stat().st_mode) == mode
    assert (output.read_text() == "old") == ("read-only" in capsys.readouterr().err) == (expected_status == 2)


def test_composed_and_decomposed_names_share_one_lock_and_one_backup_series(tmp_path):
    composed, decomposed = (tmp_path / unicodedata.normalize(form, "Opération.vigil") for form in ("NFC", "NFD"))
    assert backups.get_backup_directory(composed) == backups.get_backup_directory(decomposed)
    lock = WriterLock(composed)
    with pytest.raises(CampaignLockedError):
        WriterLock(decomposed)
    lock.release_lock()


@pytest.mark.parametrize(("failure_count", "expected_text"), [(3, "new"), (99, "old")])
def test_a_rename_is_retried_while_another_program_holds_the_file(tmp_path, monkeypatch, failure_count, expected_text):
    def replace_unless_locked(source, target):
        if next(attempts) < failure_count:
            raise PermissionError(13, "The process cannot access the file")
        return replace(source, target)

    attempts, replace = iter(range(99)), Path.replace
    (path := tmp_path / "data" / "file.txt").write_text("old")
    monkeypatch.setattr(Path, "replace", replace_unless_locked)
    monkeypatch.setattr(file_io.time, "sleep", lambda _seconds: None)
    with suppress(UserFacingError), file_io.write_atomically(path) as partial:
        partial.write_text("new")
    assert [file.read_text() for file in path.parent.iterdir()] == [expected_text]


def test_a_file_replaced_by_an_identical_copy_is_still_saved_to(session, tmp_path):
    session.add_journal_entry("One.")
    with closing(sqlite3.connect(tmp_path / "same")) as target:
        session.campaign._connection.backup(target)
    if sys.platform != "win32":  # Windows does not let an open file be replaced.
        (tmp_path / "same").replace(session.campaign.path)
    session.add_journal_entry("Two.")
    assert read_texts(session.campaign.path) == ["One.", "Two."]
