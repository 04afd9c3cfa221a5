"""Lays out a Markdown table as a ruled grid."""

from collections.abc import Iterator
from itertools import accumulate

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from vigilance_desktop.drawing.block import Block
from vigilance_desktop.drawing.shapes import draw_line
from vigilance_desktop.drawing.spans import create_span_runs, list_link_areas
from vigilance_desktop.drawing.text import CENTER, LEFT, RIGHT, Paragraph, get_text_width
from vigilance_desktop.drawing.theme import Colors
from vigilance_desktop.text.markdown import Span, Table

PADDING_X, PADDING_Y = 7, 3
MAX_MEASURED_LENGTH = 200
_ALIGNMENTS = {"left": LEFT, "center": CENTER, "right": RIGHT}


def _measure_cell(cell: list[Span], role: str, colors: Colors) -> tuple[float, float]:
    """Return the widths that `cell` needs for its longest word, and for all its text on one line."""
    runs = [(run.text[:MAX_MEASURED_LENGTH], run.role) for run in create_span_runs(cell, role, colors.ink, colors)]
    word_widths = (get_text_width(max(text.split(), key=len, default=""), role) for text, role in runs)
    margin = 2 * PADDING_X + 2
    return max(word_widths, default=0) + margin, sum(get_text_width(*run) for run in runs) + margin


def _get_column_widths(table: Table, width: float, role: str, colors: Colors) -> list[float]:
    """Give each column its longest word, and share the rest of `width` in proportion to the text that must wrap."""
    minimums, maximums = [], []
    for column in zip(*table.rows, strict=True):
        sizes = [_measure_cell(cell, role if index else f"{role} strong", colors) for index, cell in enumerate(column)]
        minimums.append(min(width / 2, max(size[0] for size in sizes)))
        maximums.append(max(minimums[-1], *(size[1] for size in sizes)))
    if sum(maximums) <= width:
        return maximums
    if sum(minimums) >= width:
        return [minimum * width / sum(minimums) for minimum in minimums]
    ratio = (width - sum(minimums)) / (sum(maximums) - sum(minimums))
    return [minimum + (maximum - minimum) * ratio for minimum, maximum in zip(minimums, maximums, strict=True)]


def _create_row_block(table: Table, row_index: int, edges: list[float], role: str, colors: Colors) -> Block:
    is_header = row_index == 0
    cells: list[tuple[float, Paragraph]] = []
    hit_areas: list[tuple[QRectF, str]] = []
    for index, spans in enumerate(table.rows[row_index]):
        runs = create_span_runs(spans, f"{role} strong" if is_header else role, colors.ink, colors)
        left = edges[index] + PADDING_X
        paragraph = Paragraph(runs, edges[index + 1] - PADDING_X - left, align=_ALIGNMENTS.get(table.alignments[index]))
        cells.append((left, paragraph))
        hit_areas += list_link_areas(spans, paragraph, left, PADDING_Y)
    height = max(paragraph.height for _left, paragraph in cells) + 2 * PADDING_Y

    def paint(painter: QPainter) -> None:
        for x in edges:
            draw_line(painter, QLineF(x, 0, x, height), colors.edge)
        draw_line(painter, QLineF(edges[0], 0, edges[-1], 0), colors.ink if row_index == 1 else colors.edge)
        draw_line(painter, QLineF(edges[0], height, edges[-1], height), colors.ink if is_header else colors.edge)
        for left, paragraph in cells:
            paragraph.draw_at(painter, left, PADDING_Y)

    return Block(height, paint, tuple(hit_areas))


def generate_row_blocks(table: Table, left: float, width: float, role: str, colors: Colors) -> Iterator[Block]:
    """Yield a block for each row of `table`, header first, between `left` and `width`."""
    edges = list(accumulate(_get_column_widths(table, max(1, width - left - 1), role, colors), initial=left + 0.5))
    return (_create_row_block(table, index, edges, role, colors) for index in range(len(table.rows)))
