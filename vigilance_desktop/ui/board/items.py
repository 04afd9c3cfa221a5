"""The graphics items of a case board."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QStyleOptionGraphicsItem, QWidget

from vigilance_desktop.drawing.board import BoardCard, StringShape
from vigilance_desktop.drawing.shapes import draw_box
from vigilance_desktop.drawing.theme import LIGHT

Flag = QGraphicsItem.GraphicsItemFlag
CARD_FLAGS = Flag.ItemIsMovable | Flag.ItemIsSelectable
SELECTION_MARGIN = 7
LEGIBLE_ZOOM = 0.4
_EMPTY_STRING = StringShape(QPointF(), QPointF())


def _is_legible(painter: QPainter) -> bool:
    return painter.worldTransform().m11() > LEGIBLE_ZOOM


def _add_margin(rect: QRectF, width: float = SELECTION_MARGIN) -> QRectF:
    return rect.adjusted(-width, -width, width, width)


class CardItem(QGraphicsRectItem):
    """A card. Items subclass QGraphicsRectItem, so that Qt computes their bounds without calling Python."""

    def __init__(self, key: str, card: BoardCard) -> None:
        super().__init__(_add_margin(card.get_max_rect()))
        self.key, self.card = key, card
        self.setFlags(CARD_FLAGS)
        self.setRotation(card.tilt)
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def get_scene_rect(self) -> QRectF:
        return self.mapRectToScene(_add_margin(self.card.rect))

    def shape(self) -> QPainterPath:
        outline = QPainterPath()
        outline.addRect(_add_margin(self.card.rect))
        return outline

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        card, legible = self.card, _is_legible(painter)
        if self.isSelected():
            selection_rect = _add_margin(card.rect if legible else card.estimated_rect, SELECTION_MARGIN - 2)
            draw_box(painter, selection_rect, LIGHT.blue, LIGHT.card, 1.5)
        (card.paint if legible else card.paint_simplified)(painter)


class StringItem(QGraphicsRectItem):
    def __init__(self, key: str, ends: tuple[str, str], label: str) -> None:
        super().__init__()
        self.key, self.ends, self.label = key, ends, label
        self._string = _EMPTY_STRING
        self._endpoints: object = None
        self.setFlags(Flag.ItemIsSelectable)
        self.setZValue(1)

    def set_endpoints(self, start: CardItem, end: CardItem | QPointF) -> None:
        cards = [item.card for item in (start, end) if isinstance(item, CardItem)]
        pins = start.pos(), end if isinstance(end, QPointF) else end.pos()
        if (cards, pins) != self._endpoints:
            self._endpoints, self._string = (cards, pins), StringShape(*pins, self.label, cards)
            self.setRect(_add_margin(self._string.bounds, 4))
            self.update()

    def shape(self) -> QPainterPath:
        line, stroker = QPainterPath(), QPainterPathStroker()
        line.addPolygon(self._string.line)
        stroker.setWidth(7)
        outline = stroker.createStroke(line)
        outline.addRect(self._string.label_rect)
        return outline

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        if self.isSelected() or _is_legible(painter):
            self._string.paint(painter, 5 if self.isSelected() else 2)
        else:
            self._string.paint_simplified(painter)
