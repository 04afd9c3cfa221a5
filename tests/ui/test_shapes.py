import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from vigilance_desktop.drawing.shapes import draw_ticks
from vigilance_desktop.drawing.theme import PRINT


def measure_ink_per_box(ticks):
    image = QImage(400, 40, QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    with QPainter(image) as painter:
        draw_ticks(painter, QRectF(image.rect()), ticks, PRINT)
    return [
        sum(image.pixelColor(40 * box + x, y).lightness() < 50 for x in range(40) for y in range(40))
        for box in range(10)
    ]


@pytest.mark.parametrize("ticks", [0, 4, 39, 40])
def test_four_ticks_fill_a_box_and_forty_fill_the_track(qapp, ticks):
    three, four = measure_ink_per_box(3)[0], measure_ink_per_box(4)[0]
    assert [ink > (three + four) / 2 for ink in measure_ink_per_box(ticks)] == [box < ticks // 4 for box in range(10)]
