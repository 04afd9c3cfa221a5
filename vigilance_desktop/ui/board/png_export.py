"""A board as a PNG."""

from pathlib import Path

from PySide6.QtGui import QBrush, QImage, QPainter

from vigilance_desktop.drawing.board import BoardPainter
from vigilance_desktop.drawing.images import ImageLoader
from vigilance_desktop.file_io import write_atomically
from vigilance_desktop.model.case_file import Board
from vigilance_desktop.model.game import Game
from vigilance_desktop.ui.board.scene import get_cork_texture
from vigilance_desktop.ui.widgets.image_files import write_image_bytes

MAX_SIDE_PIXELS = 6000


def save_png(path: Path, game: Game, board: Board, load_image: ImageLoader) -> None:
    board_painter = BoardPainter(game, board, load_image, on_paper=False)
    scale = min(2.0, MAX_SIDE_PIXELS / max(board_painter.bounds.width(), board_painter.bounds.height()))
    size = (board_painter.bounds.size() * scale).toSize()
    image = QImage(max(1, size.width()), max(1, size.height()), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.fillRect(image.rect(), QBrush(get_cork_texture()))
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(scale, scale)
        painter.translate(-board_painter.bounds.topLeft())
        board_painter.paint(painter)
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(write_image_bytes(image, b"png"))
