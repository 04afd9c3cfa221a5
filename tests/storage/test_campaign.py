import sqlite3
from contextlib import closing

import pytest

from tests.support.factories import create_session, play_move
from vigilance_desktop.commands.agents import SetMeter
from vigilance_desktop.errors import SaveFailedError, UserFacingError
from vigilance_desktop.model.visibility import GAME_MASTER
from vigilance_desktop.session.session import Session
from vigilance_desktop.storage import catalog
from vigilance_desktop.storage.campaign import Campaign
from vigilance_desktop.storage.lock import CampaignLockedError


@pytest.fixture
def path(content, tmp_path):
    session = create_session(content, tmp_path / "case.vigil")
    play_move(session, "gather-information", dice=[6, 1, 2])
    for _entry in range(12):
        session.add_journal_entry("Long enough to fill pages. " * 60)
    session.campaign.close()
    return tmp_path / "case.vigil"


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def overwrite_last_page(path):
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)


@pytest.mark.parametrize(
    ("corrupt", "message"),
    [
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_text("Dear diary, " * 50), "not a Vigilance campaign"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "not a Vigilance campaign"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer Vigilance"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (overwrite_last_page, "damaged"),
        (lambda path: run_sql(path, "DROP TABLE entities"), "damaged"),
        (lambda path: run_sql(path, "DROP TABLE journal"), "damaged"),
        (lambda path: run_sql(path, "DELETE FROM entities WHERE kind = 'teams'"), "game.teams is empty"),
        (lambda path: run_sql(path, "UPDATE entities SET data = '{' WHERE kind = 'agents'"), "damaged"),
        (
            lambda path: run_sql(path, "UPDATE entities SET data = json_set(data, '$.health', 9) WHERE id = 'a1'"),
            "health",
        ),
    ],
)
def test_a_bad_file_gets_a_clear_message_and_is_left_alone(content, path, corrupt, message):
    corrupt(path)
    before = path.read_bytes()
    with pytest.raises(UserFacingError, match=message), closing(Campaign.open_file(path)) as campaign:
        Session(campaign, content)
    assert path.read_bytes() == before


def test_opening_and_closing_writes_nothing(content, path):
    before = path.read_bytes()
    with closing(Campaign.open_file(path)) as campaign:
        Session(campaign, content)
    assert path.read_bytes() == before


def test_there_is_one_writer_at_a_time_and_any_number_of_readers(path):
    with closing(Campaign.open_file(path)):
        with pytest.raises(CampaignLockedError):
            Campaign.open_file(path)
        with closing(Campaign.open_read_only(path)) as reader:
            assert len(reader.journal) == 13
    Campaign.open_file(path).close()


def test_a_write_by_another_program_is_never_overwritten(content, path):
    with closing(Campaign.open_file(path)) as campaign:
        session = Session(campaign, content)
        run_sql(path, "UPDATE settings SET value = 'Theirs' WHERE key = 'title'")
        with pytest.raises(SaveFailedError, match="another program"):
            session.execute_command(SetMeter(agent="a1", meter="health", value=1))


def test_a_failed_commit_changes_nothing(content, path):
    with closing(Campaign.open_file(path)) as campaign:
        session, changes = Session(campaign, content), []
        session.add_subscriber(GAME_MASTER, changes.append)
        campaign._connection.execute("PRAGMA query_only = ON")
        with pytest.raises(SaveFailedError):
            session.execute_command(SetMeter(agent="a1", meter="health", value=1))
        assert (session.game.get_agent("a1").health, changes) == (5, [])
        campaign._connection.execute("PRAGMA query_only = OFF")
        session.execute_command(SetMeter(agent="a1", meter="health", value=1))
        assert campaign.load_game().get_agent("a1").health == 1


@pytest.mark.parametrize(
    "title", ["Find Dr. Roth", "../../up", "CON", "nul.txt", "a:b?", " . ", "Дело №7 100%#", "é" * 300]
)
def test_any_title_is_kept_and_its_file_stays_in_the_campaign_directory(title):
    first, second = catalog.create_campaign(title), catalog.create_campaign(title)
    assert first != second
    assert first.parent == second.parent == catalog.get_campaign_directory()
    assert first.name.split(".")[0].upper() not in ("", "CON", "NUL")
    assert [campaign_summary.title for campaign_summary in catalog.list_campaigns()] == [title, title]


def test_renaming_and_duplicating_keep_the_contents(path):
    copy = catalog.duplicate_campaign(path)
    renamed = catalog.rename_campaign(copy, "Cold Kettle")
    assert [
        (campaign_summary.path, campaign_summary.title, campaign_summary.agents)
        for campaign_summary in catalog.list_campaigns()
    ] == [(renamed, "Cold Kettle", ("A",))]
    assert catalog.find_campaign("Cold Kettle") == renamed
    with closing(Campaign.open_read_only(path)) as original:
        assert original.title == "case"


@pytest.mark.parametrize("name", ["100%25 #1 é.vigil", "a&mode=ro.vigil"])
def test_a_file_name_is_not_read_as_part_of_an_address(tmp_path, name):
    Campaign.create_file(tmp_path / name, "Odd").close()
    with closing(Campaign.open_file(tmp_path / name)) as campaign:
        assert campaign.title == "Odd"
    assert [path.name for path in tmp_path.glob("*.vigil")] == [name]
