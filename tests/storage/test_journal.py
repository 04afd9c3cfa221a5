import random
from itertools import batched

import pytest

from tests.support.factories import create_memory_campaign, create_session
from vigilance_desktop.model.journal import PINNED


def test_random_moves_pins_and_deletions_agree_with_a_list_and_all_undo(content):
    session, rng = create_session(content), random.Random(5)
    journal, expected = session.campaign.journal, [f"entry{number}" for number in range(30)]
    for number, text in enumerate(expected):
        session.add_journal_entry(text, (("A", "a1"),) * (number % 3 == 0))
    before = list(journal)
    for _change in range(200):
        entries = list(journal)
        source, target = rng.randrange(len(entries)), rng.randrange(len(entries))
        if (chance := rng.random()) < 0.75:
            session.move_entry(entries[source].id, entries[target].id)
            expected.insert(target, expected.pop(source))
        elif chance < 0.95:
            session.pin_entry(entries[source].id, pinned=not entries[source].pinned)
        else:
            session.delete_entry(entries[source].id)
            expected.pop(source)
        assert [entry.text for entry in journal] == expected
        assert list(journal.iterate_topic("a1")) == [entry for entry in journal if entry.links]
        assert list(journal.iterate_topic(PINNED)) == [entry for entry in journal if entry.pinned]
        assert {entry.text for entry in journal.search_entries("entry", 99)} == set(expected)
    while session.campaign.undo_stack.get_top_name() != "Post Entry":
        session.undo()
    assert list(journal) == before


def test_an_edit_is_undone_before_the_reordering_that_preceded_it(content):
    session = create_session(content)
    for text in ("one", "two"):
        session.add_journal_entry(text)
    first, second = session.campaign.journal
    session.move_entry(first.id, second.id)
    session.set_text(("journal", str(first.id), "text"), "one, mended")
    for expected in (["two", "one"], ["one", "two"]):
        session.undo()
        assert [entry.text for entry in session.campaign.journal] == expected


def test_search_forgives_case_and_accents_and_takes_any_text(content):
    session = create_session(content)
    session.add_journal_entry("The Señora met Зоя at the CAFÉ.")
    for query in ("senora", "зоя", "caf met", '"cafe" (the*'):
        assert len(session.campaign.journal.search_entries(query, 9)) == 1, query
    for query in ("senorita", "", '"', "NOT cafe", "a_b"):
        assert session.campaign.journal.search_entries(query, 9) == [], query


@pytest.mark.parametrize("imported", [0, 20_000])
def test_no_write_pays_for_tidying_the_whole_search_index(imported):
    campaign, rng = create_memory_campaign(), random.Random(1)
    connection, pages_written = campaign._connection, []

    def write_entries(count):
        with campaign.open_transaction():
            for _entry in range(count):
                campaign.journal.add_entry("porter " + " ".join(rng.randbytes(3).hex() for _word in range(12)))

    def get_index_pages():
        return set(connection.execute("SELECT id FROM search_data"))

    write_entries(imported)
    for _action in range(2000):
        before = get_index_pages()
        write_entries(1)
        pages_written.append(len(get_index_pages() - before))
    assert max(pages_written) < 16
    assert connection.execute("SELECT count(DISTINCT segid) FROM search_idx").fetchone()[0] < 30
    assert len(campaign.journal.search_entries("porter", 30_000)) == imported + 2000


def test_no_letter_makes_a_search_fail(content):
    journal = create_session(content).campaign.journal
    letters = [chr(code) for code in range(0x20000) if chr(code).isalnum()]
    for batch in batched(letters, 200, strict=False):
        assert journal.search_entries("a".join(["", *batch, ""]), 1) == []
