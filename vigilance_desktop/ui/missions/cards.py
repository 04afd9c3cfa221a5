"""The cards and grids of the Mission tab."""

from collections.abc import Iterable

from PySide6.QtWidgets import QLabel, QWidget

from vigilance_desktop.drawing.theme import GAP
from vigilance_desktop.ui.widgets.factories import SECONDARY_TEXT, create_heading, create_label
from vigilance_desktop.ui.widgets.flow_layout import FlowLayout
from vigilance_desktop.ui.widgets.layouts import STRETCH, LayoutItem, create_column, create_row
from vigilance_desktop.ui.widgets.painted import CardFrame

CARD_WIDTH = 290


def create_text(text: str, role: str = "body") -> QLabel:
    return create_label(text, role, wrap=True)


def create_note(text: str) -> QLabel:
    return create_label(text, "small", SECONDARY_TEXT, wrap=True)


def create_card(name: str, *items: LayoutItem, actions: Iterable[QWidget] = ()) -> CardFrame:
    """Return a card with `actions` beside its `name`, and `items` below."""
    card = CardFrame()
    title = create_row(create_label(name, "bold", wrap=True), *actions, gap=4)
    title.setStretch(0, 1)
    card.setLayout(create_column(title, *items, STRETCH, gap=3, margin=GAP + 1))
    return card


def create_section(title: str, cards: list[CardFrame], *actions: QWidget) -> list[LayoutItem]:
    """Return a heading with `actions` and a grid of `cards`, or nothing if there are no cards."""
    heading = create_row(create_heading(title), STRETCH, *actions, gap=4)
    return [heading, FlowLayout(*cards, gap=GAP - 2, column_width=CARD_WIDTH)] if cards else []
