"""Animates rolled dice. They show their final faces throughout, and the animation blocks nothing."""

from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QPainter, QRegion
from PySide6.QtWidgets import QWidget

from vigilance_desktop.drawing.block import Block
from vigilance_desktop.drawing.shapes import draw_die

DURATION_MS = 380


class DiceAnimation(QVariantAnimation):
    def __init__(self, surface: QWidget) -> None:
        super().__init__(surface)
        self._surface = surface
        self._painted_region = QRegion()
        self.setStartValue(1.0)
        self.setEndValue(0.0)
        self.setDuration(DURATION_MS)
        self.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.valueChanged.connect(self._on_value_changed)

    def _on_value_changed(self) -> None:
        self._surface.update(self._painted_region)
        self._painted_region = QRegion()

    def paint(self, painter: QPainter, block: Block) -> None:
        """Paint the rotating dice over the static ones of `block`."""
        if self.state() != self.State.Running:
            return
        for die in block.dice:
            patch = die.rect.adjusted(-3, -3, 3, 3)
            painter.fillRect(patch, die.paper)
            self._painted_region += painter.transform().mapRect(patch).toAlignedRect()
        for index, die in enumerate(block.dice):
            remaining = self.currentValue()
            painter.save()
            painter.translate(die.rect.center())
            painter.rotate(remaining * (-400, 310, -250)[index])
            painter.scale(1 - remaining * 0.3, 1 - remaining * 0.3)
            painter.translate(-die.rect.center())
            draw_die(painter, die)
            painter.restore()
