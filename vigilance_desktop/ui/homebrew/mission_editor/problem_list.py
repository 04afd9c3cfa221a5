"""The errors and fairness warnings of the mission being edited."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from vigilance_desktop.drawing.shapes import draw_box, draw_stamp, get_stamp_width
from vigilance_desktop.drawing.text import Paragraph, Run, draw_text, get_cached_paragraph
from vigilance_desktop.drawing.theme import GAP, get_theme_colors
from vigilance_desktop.i18n import _, ngettext
from vigilance_desktop.packs.mission_outline import Problem
from vigilance_desktop.ui.widgets.factories import SECONDARY_TEXT, create_label
from vigilance_desktop.ui.widgets.layouts import create_column
from vigilance_desktop.ui.widgets.lists import ActionList, Index, ListRow
from vigilance_desktop.ui.widgets.painted import create_smooth_painter

PANEL_WIDTH, TEXT_WIDTH, TITLE_HEIGHT = 280, 246, 18
MAX_PROBLEMS_SHOWN = 60


class _ProblemDelegate(QStyledItemDelegate):
    def __init__(self, view: _ProblemList) -> None:
        super().__init__(view)
        self._view = view

    def _get_paragraph(self, index: Index) -> Paragraph:
        text = self._view.problems[index.row()].text
        return get_cached_paragraph(Run(text, "small", get_theme_colors().ink), width=TEXT_WIDTH)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(TEXT_WIDTH, round(self._get_paragraph(index).height) + TITLE_HEIGHT + 2 * GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        problem, colors = self._view.problems[index.row()], get_theme_colors()
        rect = QRectF(option.rect).adjusted(0, 0, -2, -5)
        is_current = self._view.hasFocus() and index.row() == self._view.currentRow()
        mark, color = ("×", colors.miss) if problem.is_error else ("!", colors.weak)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_box(painter, rect, colors.tint if is_current else colors.card, colors.blue if is_current else colors.rule)
        draw_box(painter, QRectF(rect.x(), rect.y(), 3, rect.height()), color, None, radius=1)
        title_rect = QRectF(rect.x() + 12, rect.y() + 4, TEXT_WIDTH, TITLE_HEIGHT)
        draw_text(painter, title_rect, f"{mark} {problem.node.name}", "small-bold", color)
        self._get_paragraph(index).draw_at(painter, title_rect.x(), title_rect.bottom())


class _ProblemList(ActionList):
    def __init__(self, open_problem: Callable[[Problem], object]) -> None:
        super().__init__(_("Errors and warnings"), lambda key: open_problem(self.problems[int(key)]))
        self.problems: list[Problem] = []
        self.setUniformItemSizes(False)
        self.setItemDelegate(_ProblemDelegate(self))

    def show_problems(self, problems: list[Problem]) -> None:
        self.problems = problems
        error, warning = _("Error in {item}: {text}"), _("Warning in {item}: {text}")
        self.show_rows(
            [
                ListRow(str(index), (error if item.is_error else warning).format(item=item.node.name, text=item.text))
                for index, item in enumerate(problems)
            ]
        )


class _VerdictStamp(QWidget):
    """The accessible name is the stamp's text."""

    outcome = "miss"

    def paintEvent(self, event: QPaintEvent) -> None:
        text, color = self.accessibleName(), get_theme_colors().get_outcome_color(self.outcome)
        with create_smooth_painter(self) as painter:
            draw_stamp(painter, get_stamp_width(text) + 4, self.height() / 2, text, color)


class ProblemPanel(QWidget):
    def __init__(self, open_problem: Callable[[Problem], object]) -> None:
        super().__init__()
        self.problem_list, self._stamp = _ProblemList(open_problem), _VerdictStamp()
        self._summary = create_label("", "small", SECONDARY_TEXT, wrap=True)
        self._stamp.setFixedHeight(36)
        self.setFixedWidth(PANEL_WIDTH)
        self.setLayout(create_column(self._stamp, self._summary, self.problem_list))

    def show_problems(self, problems: list[Problem]) -> None:
        if count := sum(problem.is_error for problem in problems):
            outcome, verdict = "miss", _("Unfinished")
            summary = ngettext(
                "{count} error must be mended before you can save.",
                "{count} errors must be mended before you can save.",
                count,
            )
        elif count := len(problems):
            outcome, verdict = "weak", _("Playable")
            summary = ngettext(
                "{count} fairness warning. You can save and play all the same.",
                "{count} fairness warnings. You can save and play all the same.",
                count,
            )
        else:
            outcome, verdict = "strong", _("Fair")
            summary = _("Every truth can be deduced. Check in the preview that the text supports it.")
        if verdict != self._stamp.accessibleName():
            self._stamp.outcome = outcome
            self._stamp.setAccessibleName(verdict)
            self._stamp.update()
        self._summary.setText(summary.format(count=count))
        self.problem_list.show_problems(problems[:MAX_PROBLEMS_SHOWN])
