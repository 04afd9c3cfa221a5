"""The outline of a mission: its sections and items, with a count of each one's problems."""

from collections import Counter
from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from vigilance_desktop.drawing.shapes import draw_box
from vigilance_desktop.drawing.text import CENTER, RIGHT, draw_text
from vigilance_desktop.drawing.theme import Colors
from vigilance_desktop.i18n import _
from vigilance_desktop.packs.mission_outline import OutlineNode, Problem
from vigilance_desktop.ui.homebrew.mission_editor.fields import ADD_LABELS
from vigilance_desktop.ui.widgets.lists import ActionList, ListRow
from vigilance_desktop.ui.widgets.painted import ENTER_KEYS

INDENT, ADD_AREA_WIDTH, BADGE_WIDTH = 12, 28, 22


def get_add_label(section: OutlineNode) -> str:
    return ADD_LABELS[section.kind].format(stage=section.stage)


def get_target_section(node: OutlineNode) -> OutlineNode | None:
    """Return `node` if it is a section, or the section of findings that belongs to a lead or one of its findings."""
    if not node.is_section and node.kind in ("leads", "findings"):
        return OutlineNode("", "findings", (*node.path[:2], "findings"), "", is_section=True)
    return node if node.is_section else None


class Outline(ActionList):
    row_height = 24

    def __init__(self, add_item: Callable[[OutlineNode], object], open_item: Callable[[], object]) -> None:
        super().__init__(_("Outline"))
        self.nodes: dict[str, OutlineNode] = {}
        self._add_item, self._open_item = add_item, open_item
        self._problem_counts: Counter[str] = Counter()
        self._error_keys: set[str] = set()

    def get_current_node(self) -> OutlineNode:
        return self.nodes[self.get_current_key() or "mission"]

    def show_nodes(self, nodes: list[OutlineNode], problems: list[Problem]) -> None:
        """Update the rows without emitting a change of selection."""
        self.nodes = {node.key: node for node in nodes}
        self._problem_counts = Counter(problem.node.key for problem in problems)
        self._error_keys = {problem.node.key for problem in problems if problem.is_error}
        rows = [ListRow(node.key, node.name, node.name if node.depth else "") for node in nodes]
        if [row.key for row in rows] == [row.key for row in self.rows]:
            for index, row in enumerate(rows):
                if row != self.rows[index]:
                    self.item(index).setText(row.text)
            self.rows = rows
        else:
            scroll_position = self.verticalScrollBar().value()
            self.blockSignals(True)
            self.show_rows(rows)
            self.blockSignals(False)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scroll_position)
            self.scrollToItem(self.currentItem())
        self.viewport().update()

    def draw_row(self, painter: QPainter, rect: QRectF, row: ListRow, colors: Colors) -> None:
        node = self.nodes[row.key]
        if node.is_section:
            draw_text(painter, rect, "+", "title", colors.blue, RIGHT)
            rect = rect.adjusted(0, 0, -18, 0)
        if problem_count := self._problem_counts[row.key]:
            badge = QRectF(rect.right() - BADGE_WIDTH, rect.center().y() - 8, BADGE_WIDTH, 16)
            fill, color = (colors.miss, colors.paper) if row.key in self._error_keys else (None, colors.weak)
            draw_box(painter, badge, fill, fill or color, 1, 8)
            draw_text(painter, badge, str(problem_count), "fine-bold", color, CENTER)
            rect = rect.adjusted(0, 0, -BADGE_WIDTH - 4, 0)
        rect = rect.adjusted(node.depth * INDENT, 0, 0, 0)
        if not node.depth:
            draw_text(painter, rect, row.text.upper(), "heading", colors.soft)
        elif node.kind == "findings":
            draw_text(painter, rect, f"– {row.text}", "small", colors.soft)
        else:
            draw_text(painter, rect, row.text, "body", colors.ink)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        is_on_row = self.indexAt(event.position().toPoint()).row() == self.currentRow()
        is_on_plus = is_on_row and event.position().x() > self.viewport().width() - ADD_AREA_WIDTH
        if event.button() == Qt.MouseButton.LeftButton and is_on_plus and self.get_current_node().is_section:
            self._add_item(self.get_current_node())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._open_item()
        else:
            super().keyPressEvent(event)
