"""Caches the visible entries as pixmaps. Most actions only shift them, and copying is faster than painting."""

import math

from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QPainter, QPixmap

from vigilance_desktop.drawing.block import Block
from vigilance_desktop.drawing.theme import get_theme_colors
from vigilance_desktop.ui.widgets.painted import create_smooth_painter

BLEED = 2  # A margin for glyphs and strokes that extend beyond their block.
MAX_CACHED_HEIGHT = 600


class PixmapCache:
    def __init__(self) -> None:
        self._pixmaps: dict[object, QPixmap] = {}

    def evict_pixmaps(self, height: float) -> None:
        """Keep only the most recently painted pixmaps whose total height fits `height`."""
        for key, pixmap in list(reversed(self._pixmaps.items())):
            height -= pixmap.height() / pixmap.devicePixelRatio()
            if height < 0:
                del self._pixmaps[key]

    def paint(self, painter: QPainter, block: Block, width: int) -> None:
        if not 0 < block.height <= MAX_CACHED_HEIGHT:
            block.paint(painter)
            return
        ratio, pixmap = painter.device().devicePixelRatio(), self._pixmaps.pop(block.paint, None)
        if pixmap is None or pixmap.devicePixelRatio() != ratio:
            pixmap = QPixmap(QSize(width + 2 * BLEED, math.ceil(block.height) + 2 * BLEED) * ratio)
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(get_theme_colors().paper)
            with create_smooth_painter(pixmap) as pixmap_painter:
                pixmap_painter.translate(BLEED, BLEED)
                block.paint(pixmap_painter)
        self._pixmaps[block.paint] = pixmap
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)  # Smoothing blurs at a scale of 150%.
        painter.drawPixmap(QPoint(-BLEED, -BLEED), pixmap)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
