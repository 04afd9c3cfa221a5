import shutil
import threading
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from tests.support.factories import create_session
from vigilance_desktop.commands.agents import SetMeter
from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.storage import backups, catalog
from vigilance_desktop.storage.campaign import Campaign
from vigilance_desktop.storage.undo_stack import UndoRecord, UndoStep


@pytest.fixture
def session(content, tmp_path):
    new_session = create_session(content, tmp_path / "case.vigil")
    yield new_session
    new_session.campaign.close()


def back_up_with_health(session, container=None):
    return backups.list_directory_backups(backups.get_backup_directory(session.campaign.path, container))


def test_backups_are_made_only_of_changes_and_go_to_both_folders(session, tmp_path):
    (second := tmp_path / "elsewhere").mkdir()
    for health in (4, 4, 3):
        session.execute_command(SetMeter(agent="a1", meter="health", value=health)) if health != session.game.get_agent(
            "a1"
        ).health else None
        backups.back_up_campaign(session.campaign.path, second)
    assert len(back_up_with_health(session)) == len(back_up_with_health(session, second)) == 2
    shutil.rmtree(second)
    session.add_journal_entry("More.")
    with pytest.raises(UserFacingError, match=r"No backup was made in .*elsewhere"):
        backups.back_up_campaign(session.campaign.path, second)
    assert len(back_up_with_health(session)) == 3


def test_recent_daily_weekly_and_monthly_backups_are_kept():
    now, retained = datetime(2027, 1, 1), set()
    for hour in range(0, 24 * 400, 3):
        retained = backups.select_retained({*retained, backups.Backup(hour, now + timedelta(hours=hour), Path())})
    ages = sorted((max(retained).created - backup.created).days for backup in retained)
    assert len(retained) < 40
    assert set(range(6)) <= set(ages)
    assert all(
        any(minimum <= age < maximum for age in ages) for minimum, maximum in ((8, 15), (15, 22), (60, 92), (330, 362))
    )


def test_a_bad_backup_never_pushes_a_good_one_out(session):
    for number in range(12):
        session.add_journal_entry(f"Entry {number}. " * 200)
        backups.back_up_campaign(session.campaign.path)
    valid_backups, path = back_up_with_health(session), session.campaign.path
    assert len(valid_backups) == backups.RECENT_BACKUP_COUNT
    session.add_journal_entry("Last.")
    session.campaign.close()
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)
    with pytest.raises(UserFacingError, match=r"case\.vigil is damaged"):
        backups.back_up_campaign(path)
    assert sorted(valid_backups[0].path.parent.iterdir(), reverse=True) == [item.path for item in valid_backups]
    valid_backups[0].path.write_bytes(b"")
    assert backups.find_newest_valid(path) == valid_backups[1]


def test_backups_and_exports_during_play_never_make_a_save_fail(session):
    with session.campaign.open_transaction():
        session.campaign.add_image(bytes(6_000_000))
    done, copies = threading.Event(), []

    def read_repeatedly():
        while not done.is_set() or not copies:
            backups.back_up_campaign(session.campaign.path)
            with (
                closing(Campaign.open_read_only(session.campaign.path)) as source,
                closing(source.create_snapshot()) as snapshot,
            ):
                copies.append(len(snapshot.journal))

    reader = threading.Thread(target=read_repeatedly)
    reader.start()
    try:
        for number in range(200):
            session.add_journal_entry(f"Entry {number}")
    finally:
        done.set()
        reader.join()
    assert len(session.campaign.journal) == 200
    assert copies == sorted(copies)


def test_an_undo_step_that_would_blank_a_whole_collection_is_refused(session):
    with session.campaign.open_transaction():
        session.campaign.undo_stack.push_step(
            UndoStep(parts=(UndoRecord(name="Edited by hand", patch=((("agents",), None),)),))
        )
    with pytest.raises(UserFacingError, match="undo history does not fit"):
        session.undo()
    assert session.game.agents


def test_backups_in_both_folders_follow_a_rename(tmp_path):
    (second := tmp_path / "second").mkdir()
    backups.back_up_campaign(old := catalog.create_campaign("Old"), second)
    new = catalog.rename_campaign(old, "New", second)
    for container in (backups.get_backup_root(), second):
        assert [
            len(backups.list_directory_backups(backups.get_backup_directory(item, container))) for item in (old, new)
        ] == [0, 1]
