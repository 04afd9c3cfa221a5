"""The Preview tab: the case as it would play under one truth."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from vigilance_desktop.drawing.block import Block
from vigilance_desktop.drawing.memo import create_memo_block
from vigilance_desktop.drawing.prose import create_image_block
from vigilance_desktop.drawing.theme import PADDING, Colors
from vigilance_desktop.i18n import _
from vigilance_desktop.missions.dates import format_date
from vigilance_desktop.model.mission import Mission
from vigilance_desktop.model.redaction import mask_redactions
from vigilance_desktop.packs.mission_draft import EMPTY_MISSION
from vigilance_desktop.rules.cases.briefing import create_memo
from vigilance_desktop.ui.homebrew.mission_editor.blocks import Card, create_card_block
from vigilance_desktop.ui.homebrew.mission_editor.picture_field import decode_picture
from vigilance_desktop.ui.homebrew.mission_editor.preview_cards import create_pitch_card, format_name, iterate_sections
from vigilance_desktop.ui.widgets.factories import create_heading
from vigilance_desktop.ui.widgets.inputs import KeyedComboBox
from vigilance_desktop.ui.widgets.layouts import clear_layout, create_column, create_row, create_scroll_area
from vigilance_desktop.ui.widgets.painted import BlockView

MAX_MAP_HEIGHT = 420


def _create_block_view(create_block: Callable[[float, Colors], Block], description: str) -> QWidget:
    view = BlockView()
    view.show_block(create_block, description)
    return view


def _create_card_view(card: Card) -> QWidget:
    return _create_block_view(partial(create_card_block, card), card.format_text())


def _iterate_widgets(mission: Mission, truth_id: str) -> Iterator[QWidget]:
    report = create_memo(mission)
    with suppress(ValueError):  # The date is missing or unfinished.
        report = report.copy_with(subject=format_date(date.fromisoformat(report.subject)))
    yield _create_card_view(create_pitch_card(mission))
    yield _create_block_view(partial(create_memo_block, report), mask_redactions(report).text or _("Memo"))
    if mission.opening:
        yield _create_card_view(Card("", _("Opening scene"), mission.opening))
    if image := decode_picture(mission.pictures.get(mission.map, ""), 2 * MAX_MAP_HEIGHT):
        yield _create_block_view(
            lambda width, colors: create_image_block(image, width, MAX_MAP_HEIGHT, colors), _("Map")
        )
    for title, cards in iterate_sections(mission, truth_id):
        if cards:
            heading = create_heading(title)
            heading.setContentsMargins(0, PADDING, 0, 0)
            yield heading
            yield from map(_create_card_view, cards)


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._mission = EMPTY_MISSION
        self.truth_picker = KeyedComboBox(_("Sealed truth"))
        self.truth_picker.activated.connect(self._show_case)
        self._column = create_column(margin=PADDING)
        self.scroll_area = create_scroll_area(self._column)
        self.scroll_area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scroll_area.setAccessibleName(_("The case under this truth"))
        picker_row = create_row(create_heading(_("Sealed truth")), self.truth_picker, margin=PADDING)
        picker_row.setStretch(1, 1)
        self.setLayout(create_column(picker_row, self.scroll_area, gap=0))

    def show_mission(self, mission: Mission) -> None:
        self._mission = mission
        choices = [(key, format_name(truth.name)) for key, truth in mission.truths.items()]
        self.truth_picker.set_choices(choices or [("", _("No truths yet"))], self.truth_picker.get_current_key())
        self._show_case()

    def _show_case(self) -> None:
        clear_layout(self._column)
        for widget in _iterate_widgets(self._mission, str(self.truth_picker.get_current_key())):
            self._column.addWidget(widget)
            widget.show()  # Otherwise the column is briefly empty, and loses its scroll position.
        self._column.addStretch(1)
