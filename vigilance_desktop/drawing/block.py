"""Laid-out content that is ready to paint."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from vigilance_desktop.drawing.shapes import Die
from vigilance_desktop.drawing.text import Paragraph, Run, get_visible_rect


class Block(NamedTuple):
    """`paint` draws it with its top left corner at the origin. `hit_areas` are its redactions and links.

    The key of a hit area is a redaction's index, an entity's id, or a URL, which alone contains a colon.
    """

    height: float
    paint: Callable[[QPainter], None]
    hit_areas: tuple[tuple[QRectF, int | str], ...] = ()
    dice: tuple[Die, ...] = ()


def create_text_block(runs: list[Run], width: float) -> Block:
    paragraph = Paragraph(runs, width)
    return Block(paragraph.height, lambda painter: paragraph.draw_at(painter, 0, 0))


def scale_block(block: Block, height: float) -> Block:
    def paint(painter: QPainter) -> None:
        painter.save()
        painter.scale(height / block.height, height / block.height)
        block.paint(painter)
        painter.restore()

    return Block(height, paint)


def stack_blocks(blocks: Sequence[Block], gap: float) -> Block:
    """Only the visible blocks are painted, since painting an image decodes it."""
    *tops, bottom = accumulate((block.height + gap for block in blocks), initial=0.0)

    def paint(painter: QPainter) -> None:
        visible_rect = get_visible_rect(painter)
        for block, top in zip(blocks, tops, strict=True):
            if top <= visible_rect.bottom() and top + block.height >= visible_rect.top():
                painter.save()
                painter.translate(0, top)
                block.paint(painter)
                painter.restore()

    hit_areas = (
        (area.translated(0, top), key) for block, top in zip(blocks, tops, strict=True) for area, key in block.hit_areas
    )
    return Block(bottom - gap, paint, tuple(hit_areas))
