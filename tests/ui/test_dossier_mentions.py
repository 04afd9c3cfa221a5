import pytest

from vigilance_desktop.commands.case_file import AddEntity
from vigilance_desktop.model.case_file import Dossier
from vigilance_desktop.model.journal import JournalEntry
from vigilance_desktop.model.reports import Report
from vigilance_desktop.ui.binding.navigation import EntityTarget


def add_dossier(player, name):
    return player.session.execute_command(AddEntity(item=Dossier(kind="person", name=name))).created_ids[0]


def list_mentions(player, dossier_id):
    player.window.model.navigate_to(EntityTarget(dossier_id))
    player.process_events()
    return [row.text for row in player.find_widget("Mentioned in").rows]


@pytest.mark.parametrize(
    ("name", "matching_texts", "other_texts"),
    [
        ("René Roy", ["RENE ROY waits.", "It is René Roy’s hat."], ["René Royce", "Roy saw René."]),
        ("Don", ["Ask Don."], ["Don't go.", *["It is done."] * 40]),
        ("王小明", ["我看见王小明了。"], ["王小姐和小明"]),
        ("タナカ", ["昨日タナカさんに会った。"], ["タナガさん"]),
        ("林", ["林先生来了。"], ["王先生来了。"]),
    ],
)
def test_entries_with_the_plain_name_are_listed_newest_first(open_window, name, matching_texts, other_texts):
    player = open_window()
    dossier_id = add_dossier(player, name)
    for text in (*matching_texts, *other_texts):
        player.session.add_journal_entry(text)
    assert list_mentions(player, dossier_id) == matching_texts[::-1]


def test_links_and_plain_names_are_merged(open_window):
    player = open_window()
    dossier_id = add_dossier(player, "Viktor")
    player.session.add_journal_entry("Viktor lies.")
    player.session.add_journal_entry("@Viktor runs.", (("Viktor", dossier_id),))
    assert list_mentions(player, dossier_id)[:2] == ["Viktor runs.", "Viktor lies."]
    player.session.add_journal_entry("Viktor falls.")
    player.process_events()
    assert [row.text for row in player.find_widget("Mentioned in").rows] == [
        *("Viktor falls.", "Viktor runs.", "Viktor lies."),
        "Show every @ mention in the journal",
    ]


def test_redacted_and_secret_entries_are_not_mentions_for_a_player(open_window):
    player = open_window()
    dossier_id = add_dossier(player, "Viktor")
    secret_dossier = Dossier(kind="clue", name="Ledger", secret=True)
    secret_ids = player.session.execute_command(AddEntity(item=secret_dossier)).created_ids
    with player.session._open_transaction() as transaction:
        transaction.add_entry(JournalEntry(0, "", Report(kind="memo", title="Mole", text="It is [[Viktor]].")))
        transaction.add_entry(JournalEntry(0, "", Report(kind="table", title="Viktor did it", named_ids=secret_ids)))
    player.session.add_journal_entry("Viktor waits.")
    assert list_mentions(player, dossier_id) == ["Viktor waits."]
    player.trigger_menu_action("Show Secrets")
    assert "Viktor did it" in list_mentions(player, dossier_id)[1]
