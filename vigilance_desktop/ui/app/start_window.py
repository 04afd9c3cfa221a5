"""The start screen: the user's campaigns."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QLocale, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from vigilance_desktop.drawing.shapes import draw_box, draw_stamp
from vigilance_desktop.drawing.text import RIGHT, draw_text
from vigilance_desktop.drawing.theme import PADDING, Colors, get_theme_colors
from vigilance_desktop.errors import UserFacingError
from vigilance_desktop.i18n import _
from vigilance_desktop.missions.definitions import load_tutorial
from vigilance_desktop.packs.built_in import load_built_in_mission
from vigilance_desktop.paths import to_file_stem
from vigilance_desktop.storage import catalog
from vigilance_desktop.storage.lock import WriterLock
from vigilance_desktop.ui.widgets.dialogs import WINDOW_FRAME, ask_confirmation, ask_text, show_error
from vigilance_desktop.ui.widgets.dock import Panel
from vigilance_desktop.ui.widgets.factories import SECONDARY_TEXT, create_button, create_heading, create_label
from vigilance_desktop.ui.widgets.file_drop import CampaignDropMixin
from vigilance_desktop.ui.widgets.layouts import STRETCH, create_column, create_row, create_scroll_area
from vigilance_desktop.ui.widgets.lists import ActionList, ListRow
from vigilance_desktop.ui.widgets.painted import ENTER_KEYS, CardFrame, create_smooth_painter
from vigilance_desktop.ui.widgets.trash import move_to_trash
from vigilance_desktop.ui.window.controller_protocol import Controller

HEADER_HEIGHT = 112


class CampaignList(ActionList):
    row_height = 52

    def __init__(self, open_current: Callable[[], object]) -> None:
        super().__init__(_("Campaigns"))
        self.summaries: dict[str, catalog.CampaignSummary] = {}
        self._open_current = open_current
        self.itemDoubleClicked.connect(lambda: open_current())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._open_current()
        else:
            super().keyPressEvent(event)

    def draw_row(self, painter: QPainter, rect: QRectF, row: ListRow, colors: Colors) -> None:
        summary = self.summaries[row.key]
        top, bottom = rect.adjusted(0, 5, 0, -24), rect.adjusted(0, 27, 0, -6)
        played = QLocale().toString(QDateTime.fromSecsSinceEpoch(int(summary.modified)), "d MMM yyyy, HH:mm")
        draw_text(painter, top, played, "small", colors.soft, RIGHT)
        draw_text(painter, top.adjusted(0, 0, -130, 0), summary.title, "title", colors.ink)
        details = [", ".join(summary.agents) or _("No agents yet")]
        if to_file_stem(summary.title) != summary.path.stem:
            details.append(summary.path.name)
        draw_text(
            painter,
            bottom,
            summary.error or " · ".join(details),
            "small",
            colors.miss if summary.error else colors.soft,
        )


class StartWindow(CampaignDropMixin, QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.controller, self.open_campaign = controller, controller.open_campaign
        self.setWindowTitle("Vigilance")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list = CampaignList(
            lambda: self._apply_to_selection(lambda summary: controller.open_campaign(summary.path))
        )
        self._selection_buttons = [
            create_button(text, lambda action=action: self._apply_to_selection(action))  # type: ignore[misc]
            for text, action in (
                (_("Open"), lambda summary: controller.open_campaign(summary.path)),
                (_("Rename…"), self._ask_rename),
                (_("Duplicate"), lambda summary: self._run_action(lambda: catalog.duplicate_campaign(summary.path))),
                (_("Delete…"), self._confirm_delete),
            )
        ]
        self._empty_label = create_label(
            _("None on file yet. Play the first mission, or start a new campaign."), "prose", SECONDARY_TEXT, wrap=True
        )
        starters: list[CardFrame] = []
        button_texts = (_("Play the first mission"), _("Play the second mission"))
        for text, key in zip(button_texts, load_tutorial().starters, strict=True):
            mission = load_built_in_mission(key)
            play = create_button(text, partial(controller.start_mission, key), primary=not starters)
            starters.append(CardFrame())
            starters[-1].setLayout(
                create_column(
                    create_label(mission.name, "title"),
                    create_label(mission.pitch, wrap=True),
                    STRETCH,
                    create_row(play, STRETCH),
                    margin=PADDING,
                )
            )
        top = create_row(
            create_button(_("New campaign…"), lambda: controller.ask_new_campaign(self)),
            STRETCH,
            create_button(_("Open a file…"), lambda: controller.ask_campaign_file(self)),
            create_button(_("Import…"), lambda: controller.ask_import_file(self)),
        )
        layout = create_column(
            create_row(*starters, gap=PADDING),
            top,
            create_heading(_("Campaigns")),
            self._empty_label,
            Panel(self.list),
            gap=PADDING,
        )
        footer = create_row(
            *self._selection_buttons,
            STRETCH,
            create_button(_("Restore a backup…"), lambda: controller.open_restore_dialog(self)),
        )
        layout.setContentsMargins(28, 22, 28, 4)
        footer.setContentsMargins(28, 0, 28, 22)
        self.setLayout(create_column(create_scroll_area(layout), footer))
        self.setContentsMargins(0, HEADER_HEIGHT, 0, 0)
        layout.setStretch(4, 1)
        self.resize(QSize(780, 680).boundedTo(self.screen().availableSize() - WINDOW_FRAME))
        self.reload_campaigns()

    def reload_campaigns(self) -> None:
        self.list.summaries = {str(item.path): item for item in catalog.list_campaigns()}
        self.list.show_rows([ListRow(key, item.title, item.error or key) for key, item in self.list.summaries.items()])
        self._empty_label.setHidden(bool(self.list.rows))
        for item in self._selection_buttons:
            item.setEnabled(bool(self.list.rows))
        if self.list.rows:
            self.list.setFocus()

    def _apply_to_selection(self, action: Callable[[catalog.CampaignSummary], object]) -> None:
        if summary := self.list.summaries.get(self.list.get_current_key()):
            action(summary)

    def _run_action(self, action: Callable[[], object]) -> None:
        try:
            action()
        except UserFacingError as error:
            show_error(self, error)
        self.reload_campaigns()
        self.list.setCurrentRow(0)  # The list is sorted by modification time.

    def _ask_rename(self, summary: catalog.CampaignSummary) -> None:
        def rename_campaign(title: str) -> None:
            self._run_action(lambda: self.controller.rename_campaign(summary.path, title))

        ask_text(self, _("Rename Campaign"), _("Name"), summary.title, _("Rename"), rename_campaign)

    def _confirm_delete(self, summary: catalog.CampaignSummary) -> None:
        text = _("Move “{title}” to the trash?").format(title=summary.title)
        ask_confirmation(
            self,
            _("Delete Campaign"),
            text,
            _("Move to Trash"),
            lambda: self._run_action(lambda: _delete_campaign(summary.path)),
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, width = get_theme_colors(), self.width()
        with create_smooth_painter(self) as painter:
            draw_box(painter, QRectF(0, 0, width, HEADER_HEIGHT), colors.band, None, radius=0)
            draw_text(painter, QRectF(28, 24, width, 40), "V I G I L A N C E", "display", colors.on_band)
            draw_text(
                painter,
                QRectF(28, 64, width, 22),
                _("Central Divination Agency · Registry"),
                "typed",
                colors.on_band_soft,
            )
            draw_stamp(painter, width - 28, 54, _("Eyes only"), colors.on_band_alert)


def _delete_campaign(path: Path) -> None:
    WriterLock(path).release_lock()  # Raises if the campaign is open.
    move_to_trash(path)
