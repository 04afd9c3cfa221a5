"""Typing, linking, searching and printing in scripts other than English."""

import unicodedata

import pytest
from PySide6.QtCore import QByteArray
from PySide6.QtGui import QColor, QColorSpace, QImage, QInputMethodEvent, QPainter
from PySide6.QtWidgets import QApplication

from tests.support.factories import create_session
from vigilance_desktop.drawing.prose import create_prose_block
from vigilance_desktop.drawing.theme import LIGHT
from vigilance_desktop.import_export.journal_export import generate_html
from vigilance_desktop.model.journal import JournalEntry
from vigilance_desktop.session.view import CampaignView
from vigilance_desktop.text.markdown import find_links, parse_prose
from vigilance_desktop.ui.widgets.image_files import read_image_file

HEBREW = "המפתח נמצא מתחת לשטיח."


def commit_text(player, text):
    event = QInputMethodEvent()
    event.setCommitString(text)
    QApplication.sendEvent(QApplication.focusWidget(), event)
    player.process_events()


def test_a_composed_character_narrows_the_link_list(open_window):
    player = open_window(agents=[{"name": "Émile"}, {"name": "Hugo"}])
    player.type_text("@", field_name="Journal")
    commit_text(player, "É")
    assert [row.text for row in player.find_widget("Links").rows if not row.key.startswith("+")] == ["Émile"]
    player.press_keys("Return")
    assert player.find_widget("Journal").toPlainText() == "@Émile"


def test_chinese_is_linked_and_searched_without_spaces(open_window):
    player = open_window(agents=[{"name": "林"}])
    player.find_widget("Journal").setFocus()
    for text in ("我们在车站见到了", "@", "林", "和他的狗。"):
        commit_text(player, text)
    player.press_keys("Return", "Ctrl+K")
    assert [(entry.text, entry.links) for entry in player.journal] == [
        ("我们在车站见到了@林和他的狗。", (("林", "a1"),))
    ]
    commit_text(player, "车站")
    assert [row.text for row in player.find_widget("Results").rows] == ["我们在车站见到了林和他的狗。"]


@pytest.mark.parametrize(
    ("text", "name", "is_linked"),
    [
        ("駅で@Annaに会った", "Anna", True),
        ("@민수가 왔다", "민수", True),
        (unicodedata.normalize("NFD", "@Émile"), "Émile", True),
        (unicodedata.normalize("NFD", "@René"), "Rene", False),
        ("me@Anna", "Anna", False),
        ("@Annabel", "Anna", False),
    ],
)
def test_a_link_ends_where_its_word_does(text, name, is_linked):
    assert bool(find_links(text, {"a1": name})) == is_linked


@pytest.mark.parametrize(
    ("text", "matching_query", "other_query"),
    [
        ("We changed trains at Wrocław.", "wroclaw", "wroclav"),
        ("At Wroclaw.", "WROCŁAW", "ław"),
        ("Die Straße—leer.", "strasse leer", "strase"),
        ("“Ёлка” горит", "елка", "белка"),
        ("Η Αθήνα κοιμάται", "ΑΘΗΝΑ", "θηνα"),
        ("İSTANBUL’da kırmızı", "istanbul kirmizi", "stanbul"),
        ("東京駅のスパイ", "ｽﾊﾟｲ 駅", "京東"),
        ("वह किताब है", "किताब", "कातिब"),
        ("שָׁלוֹם", "שלום", "חלום"),
        ("สายลับมาถึงแล้ว", "มาถึง", "ถึงมา"),
    ],
)
def test_search_folds_case_and_accents_in_any_script(content, text, matching_query, other_query):
    session = create_session(content)
    session.add_journal_entry(text)
    journal = session.campaign.journal
    assert (
        [entry.text for entry in journal.search_entries(matching_query, 9)],
        journal.search_entries(other_query, 9),
    ) == ([text], [])


@pytest.mark.parametrize(("text", "expected_side"), [(HEBREW, "right"), (f"- {HEBREW}", "right"), ("The key.", "left")])
def test_a_paragraph_stands_against_the_margin_where_it_starts(qtbot, text, expected_side):
    image = QImage(800, 30, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        create_prose_block(parse_prose(JournalEntry(1, text, None), {}), 800, LIGHT, None).paint(painter)
    columns = [x for x in range(800) if any(image.pixelColor(x, y).lightness() < 200 for y in range(30))]
    assert (columns[0] > 400 and columns[-1] > 775) if expected_side == "right" else columns[-1] < 400


def test_the_html_export_gives_paragraphs_a_direction(content):
    session = create_session(content)
    session.add_journal_entry(HEBREW)
    assert f'<p dir="auto">{HEBREW}</p>' in "".join(
        text for text, _progress in generate_html(CampaignView(session.campaign), prose_only=True)
    )


def test_a_very_large_jpeg_is_scaled_down(qtbot, tmp_path):
    image = QImage(8400, 8400, QImage.Format.Format_RGB888)
    image.fill(QColor("red"))
    image.save(str(tmp_path / "large.jpg"))
    assert QImage.fromData(QByteArray(read_image_file(tmp_path / "large.jpg", 1400))).size().toTuple() == (1400, 1400)


def test_a_colour_profile_is_applied_before_it_is_dropped(qtbot, tmp_path):
    image = QImage(8, 8, QImage.Format.Format_RGB32)
    image.fill(QColor(200, 60, 60))
    image.setColorSpace(QColorSpace(QColorSpace.NamedColorSpace.SRgb))
    image.convertedToColorSpace(QColorSpace(QColorSpace.NamedColorSpace.ProPhotoRgb)).save(str(tmp_path / "wide.png"))
    color = QImage.fromData(QByteArray(read_image_file(tmp_path / "wide.png", 600))).pixelColor(4, 4)
    assert color.getRgb()[:3] == pytest.approx((200, 60, 60), abs=4)
