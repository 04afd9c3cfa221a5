"""Lays out the headers of the forms and the cards of the preview."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QImage, QPainter

from vigilance_desktop.drawing.block import Block, create_text_block, stack_blocks
from vigilance_desktop.drawing.images import draw_cropped
from vigilance_desktop.drawing.shapes import draw_box, draw_line, draw_stamp, get_stamp_width
from vigilance_desktop.drawing.text import Paragraph, Run
from vigilance_desktop.drawing.theme import GAP, PADDING, Colors
from vigilance_desktop.i18n import _
from vigilance_desktop.ui.homebrew.mission_editor.fields import FormSpec

PICTURE_SIDE = 96


class Card(NamedTuple):
    """`notes` holds a label and a text for each line below `text`. One with no text is left out."""

    title: str
    caption: str = ""
    text: str = ""
    notes: tuple[tuple[str, str], ...] = ()
    image: QImage | None = None

    def format_text(self) -> str:
        notes = [f"{label}: {text}" for label, text in self.notes if text]
        return "\n".join(filter(None, [self.title, self.caption, self.text, *notes]))


def create_form_header(spec: FormSpec, width: float, colors: Colors) -> Block:
    stamp = _("Eyes only") if spec.is_secret else ""
    title = Paragraph([Run(spec.title, "title", colors.ink)], width - (get_stamp_width(stamp) + GAP if stamp else 0))
    guidance = Paragraph([Run(spec.guidance, "small", colors.soft)], width)
    height = title.height + guidance.height + 20

    def paint(painter: QPainter) -> None:
        title.draw_at(painter, 0, 4)
        guidance.draw_at(painter, 0, title.height + 11)
        draw_line(painter, QLineF(0, height - 1, width, height - 1), colors.ink, 0.8)
        if stamp:
            draw_stamp(painter, width - 4, 15, stamp, colors.miss)

    return Block(height, paint)


def create_card_block(card: Card, width: float, colors: Colors) -> Block:
    left = PADDING + (PICTURE_SIDE + PADDING if card.image else 0)
    paragraphs = [
        [Run(card.caption, "small", colors.soft)],
        [Run(card.title, "typed-bold", colors.ink)],
        [Run(card.text, "print-prose", colors.ink)],
        *(
            [Run(f"{label.upper()}  ", "heading", colors.blue), Run(text, "body", colors.ink)]
            for label, text in card.notes
        ),
    ]
    body = stack_blocks([create_text_block(runs, width - left - PADDING) for runs in paragraphs if runs[-1].text], 4)
    height = max(body.height, PICTURE_SIDE if card.image else 0) + 2 * PADDING

    def paint(painter: QPainter) -> None:
        draw_box(painter, QRectF(0, 0, width, height), colors.card, colors.rule)
        if card.image:
            draw_cropped(painter, QRectF(PADDING, PADDING, PICTURE_SIDE, PICTURE_SIDE), card.image)
        painter.translate(left, PADDING)
        body.paint(painter)
        painter.translate(-left, -PADDING)

    return Block(height, paint)
