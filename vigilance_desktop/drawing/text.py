"""Wrapped text in several styles. It is never parsed as markup, so whatever the player typed stays as typed."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple, cast

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QStaticText,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
    QTransform,
)

from vigilance_desktop.drawing.theme import get_font
from vigilance_desktop.writing_systems import UNSPACED, is_right_to_left

LEFT, CENTER, RIGHT = 0.0, 0.5, 1.0  # The fraction of the unused width that precedes the text.
LINE_SEPARATOR = "\u2028"
MAX_UNCLIPPED_LINES = 100
LONG_WORD_LENGTH = 500  # More characters than fit on a line.
_WORD_CHARACTER = rf"[^ \t{LINE_SEPARATOR}{UNSPACED}]"
_ALIGNMENT_FLAGS = {
    LEFT: Qt.AlignmentFlag.AlignLeft,
    CENTER: Qt.AlignmentFlag.AlignHCenter,
    RIGHT: Qt.AlignmentFlag.AlignRight,
}


class Run(NamedTuple):
    text: str
    role: str
    color: str


def split_bold_runs(text: str, role: str, bold_role: str, color: str) -> list[Run]:
    """Split `text` into runs, with `bold_role` for the parts between `**` markers."""
    return [Run(part, bold_role if index % 2 else role, color) for index, part in enumerate(text.split("**")) if part]


def count_characters(text: str, utf16_length: int) -> int:
    """Return the number of characters of `text` in its first `utf16_length` UTF-16 units."""
    return len(text.encode("utf-16-le", "surrogatepass")[: 2 * utf16_length].decode("utf-16-le", "ignore"))


def get_utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def get_visible_rect(painter: QPainter) -> QRectF:
    """Return the part of the paint device that `painter` can change, in its current coordinates."""
    rect = painter.worldTransform().inverted()[0].mapRect(QRectF(painter.window()))
    return rect.intersected(painter.clipBoundingRect()) if painter.hasClipping() else rect


@cache
def _get_text_option(align: float, *, wraps_anywhere: bool) -> QTextOption:
    option = QTextOption(_ALIGNMENT_FLAGS[align] | Qt.AlignmentFlag.AlignAbsolute)
    modes = QTextOption.WrapMode
    option.setWrapMode(modes.WrapAnywhere if wraps_anywhere else modes.WrapAtWordBoundaryOrAnywhere)
    return option


def _find_long_words(text: str) -> list[range]:
    """Return the UTF-16 offsets in `text` from which one word fills a whole line, last first."""
    if len(text) <= LONG_WORD_LENGTH:
        return []
    ranges, offset = [], 0
    for index, piece in enumerate(re.split(f"(?<!{_WORD_CHARACTER})({_WORD_CHARACTER}{{{LONG_WORD_LENGTH},}})", text)):
        start, offset = offset, offset + get_utf16_length(piece)
        if index % 2:
            ranges.append(range(start, offset - LONG_WORD_LENGTH))
    return ranges[::-1]


class Paragraph:
    def __init__(self, runs: Iterable[Run], width: float, leading: float = 1.0, align: float | None = None) -> None:
        """`align` is `LEFT`, `CENTER` or `RIGHT`. By default it follows the direction of the text."""
        runs = [run for run in runs if run.text] or [Run("", "body", "#000000")]
        self._color = QColor(runs[0].color)
        text = "".join(run.text for run in runs).replace("\n", LINE_SEPARATOR)
        self.layout = QTextLayout(text, get_font(runs[0].role))
        if align is None:
            align = RIGHT if is_right_to_left(text) else LEFT
        self.layout.setTextOption(_get_text_option(align, wraps_anywhere=False))
        long_words = _find_long_words(text)
        self.layout.setCacheEnabled(True)
        if len(runs) > 1:
            self.layout.setFormats(_create_format_ranges(runs))
        self.height = 0.0
        self.line_bottoms: list[float] = []
        self.layout.beginLayout()
        while (line := self.layout.createLine()).isValid():
            if long_words:  # For each line, Qt would otherwise measure the rest of the word, in quadratic time.
                while long_words and line.textStart() >= long_words[-1].stop:
                    long_words.pop()
                is_in_long_word = bool(long_words) and line.textStart() in long_words[-1]
                self.layout.setTextOption(_get_text_option(align, wraps_anywhere=is_in_long_word))
            line.setLineWidth(max(1.0, width))
            line.setPosition(QPointF(0, self.height))
            self.height += line.height() * leading
            self.line_bottoms.append(self.height)
        self.layout.endLayout()

    def draw_at(self, painter: QPainter, x: float, y: float) -> None:
        if len(self.line_bottoms) > MAX_UNCLIPPED_LINES:
            rect, bottoms = get_visible_rect(painter), self.line_bottoms
            first, last = (bisect_left(bottoms, edge - y) for edge in (rect.top(), rect.bottom()))
            self.draw_lines(painter, x, y, range(first, min(last + 1, len(bottoms))))
        else:
            painter.setPen(self._color)
            self.layout.draw(painter, QPointF(x, y))

    def get_range_rects(self, start: int, end: int) -> list[QRectF]:
        """Return one rectangle for each line of the text from `start` to `end`."""
        rects = []
        for number in range(self.layout.lineForTextPosition(start).lineNumber(), self.layout.lineCount()):
            line = self.layout.lineAt(number)
            if line.textStart() >= end:
                break
            left, right = (cast("tuple[float, int]", line.cursorToX(position))[0] for position in (start, end))
            rects.append(QRectF(left, line.y(), right - left, line.height()).normalized())
        return rects

    def draw_lines(self, painter: QPainter, x: float, y: float, lines: range) -> None:
        painter.setPen(self._color)
        for number in lines:
            self.layout.lineAt(number).draw(painter, QPointF(x, y))


@cache
def get_char_format(role: str, color: str) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setFont(get_font(role))
    style.setForeground(QColor(color))
    return style


def _create_format_ranges(runs: list[Run]) -> list[QTextLayout.FormatRange]:
    ranges, start = [], 0
    for run in runs:
        span = QTextLayout.FormatRange()
        span.start, span.length, span.format = start, get_utf16_length(run.text), get_char_format(run.role, run.color)
        ranges.append(span)
        start += span.length
    return ranges


@lru_cache(maxsize=256)
def get_cached_paragraph(*runs: Run, width: float, leading: float = 1.0) -> Paragraph:
    """Return a cached paragraph, for widgets that measure and paint the same text repeatedly."""
    return Paragraph(runs, width, leading)


@lru_cache(maxsize=1024)
def get_text_width(text: str, role: str) -> float:
    return QFontMetricsF(get_font(role)).horizontalAdvance(text)


@lru_cache(maxsize=1024)
def _shape_line(text: str, role: str, available_width: float) -> tuple[QStaticText, float, float]:
    """Return the shaped `text` with its width and height. Cached, since shaping costs more than painting."""
    if len(text) > 3 and get_text_width(text[:300], role) > available_width:
        text = QFontMetricsF(get_font(role)).elidedText(text, Qt.TextElideMode.ElideRight, available_width)
    line = QStaticText(text.replace("\n", " ").replace(LINE_SEPARATOR, " "))
    line.setTextFormat(Qt.TextFormat.PlainText)
    line.prepare(QTransform(), get_font(role))
    return line, line.size().width(), line.size().height()


def draw_text(painter: QPainter, rect: QRectF, text: str, role: str, color: str, align: float = LEFT) -> None:
    """Draw `text` on one line, elided to the width of `rect`."""
    line, width, height = _shape_line(text, role, rect.width() + 1)
    painter.setFont(get_font(role))
    painter.setPen(QColor(color))
    painter.drawStaticText(QPointF(rect.x() + (rect.width() - width) * align, rect.center().y() - height / 2), line)
