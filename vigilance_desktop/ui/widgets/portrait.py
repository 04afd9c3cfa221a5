"""A button that shows an image."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from vigilance_desktop.drawing.images import decode_image, draw_cropped
from vigilance_desktop.drawing.shapes import draw_box, draw_silhouette
from vigilance_desktop.drawing.text import CENTER, draw_text
from vigilance_desktop.drawing.theme import Colors
from vigilance_desktop.ui.widgets.painted import PaintedButton


class Portrait(PaintedButton):
    image: QImage | None = None
    placeholder_text = ""  # Shown in place of the silhouette if there is no image.
    stamp = ""

    def show_image(self, data: bytes | None) -> None:
        self.image = decode_image(data)
        self.update()

    def draw_content(self, painter: QPainter, rect: QRectF, colors: Colors) -> None:
        if self.image:
            draw_cropped(painter, rect, self.image)
        elif self.placeholder_text:
            draw_box(painter, rect, colors.backdrop, None, radius=0)
            draw_text(painter, rect, self.placeholder_text.upper(), "heading", colors.soft, CENTER)
        else:
            draw_silhouette(painter, rect, colors)
        if self.stamp:
            strip = QRectF(0, rect.height() - 22, rect.width(), 22)
            draw_box(painter, strip, colors.paper, colors.miss, 1.8, 2)
            draw_text(painter, strip, self.stamp.upper(), "heading", colors.miss, CENTER)
