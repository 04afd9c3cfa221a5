"""Draws the app's SVG icon in the form that each system wants."""

import struct
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SOURCE = Path(__file__).parents[1] / "resources" / "icons" / "vigilance.svg"


def render_png(side: int) -> bytes:
    image, buffer = QImage(side, side, QImage.Format.Format_ARGB32), QBuffer()
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(SOURCE)).render(painter)
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())


def write_icons(directory: Path) -> None:
    """Write the icon files. Both formats are lists of PNGs, and Qt's writers would store only one size."""
    directory.mkdir(parents=True, exist_ok=True)
    images = {side: render_png(side) for side in (16, 32, 48, 256)}
    (directory / "vigilance.png").write_bytes(images[256])
    index, offset = struct.pack("<HHH", 0, 1, len(images)), 6 + 16 * len(images)
    for side, data in images.items():
        index += struct.pack("<BBBBHHII", side % 256, side % 256, 0, 0, 1, 32, len(data), offset)
        offset += len(data)
    (directory / "vigilance.ico").write_bytes(index + b"".join(images.values()))
    parts = ((b"ic07", render_png(128)), (b"ic08", images[256]), (b"ic09", render_png(512)))
    body = b"".join(kind + struct.pack(">I", len(data) + 8) + data for kind, data in parts)
    (directory / "vigilance.icns").write_bytes(b"icns" + struct.pack(">I", len(body) + 8) + body)
