"""The Agents dock: a tab for each agent, over one sheet."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QStackedWidget

from vigilance_desktop.commands.agents import ReorderAgents
from vigilance_desktop.i18n import _
from vigilance_desktop.model.game import Agent
from vigilance_desktop.model.labels import LABELS
from vigilance_desktop.ui.agents.modifier_list import ModifierList
from vigilance_desktop.ui.agents.sheet import AgentSheet
from vigilance_desktop.ui.binding.view_model import CampaignViewModel
from vigilance_desktop.ui.widgets.dock import Dock, apply_panel_background
from vigilance_desktop.ui.widgets.factories import (
    SECONDARY_TEXT,
    create_button,
    create_label,
    create_tab_bar,
    escape_mnemonics,
    format_tooltip,
    truncate_text,
)
from vigilance_desktop.ui.widgets.layouts import STRETCH, create_column, create_row, create_scroll_area, wrap_in_widget

MIN_TAB_CHARACTERS, MAX_TAB_CHARACTERS = 5, 18
BAR_CHARACTERS, TAB_PADDING_CHARACTERS = 48, 4
MAX_ELIDED_TABS = 4  # With more tabs, the bar scrolls.


def _format_tab_text(agent: Agent, roster: list[Agent], max_length: int) -> str:
    """Return a tab label of about `max_length` characters. A unique first name is preferred to a truncated name."""
    fate = "" if agent.fate == "active" else f" ({LABELS[agent.fate].lower()})"
    max_length, first = max(MIN_TAB_CHARACTERS, max_length - len(fate)), agent.label.split()[0]
    uses_first_name = len(agent.label) > max_length and [agent.label.split()[0] for agent in roster].count(first) == 1
    return (
        truncate_text(first if uses_first_name and len(first) >= MIN_TAB_CHARACTERS - 1 else agent.label, max_length)
        + fate
    )


def _format_tab_texts(roster: list[Agent]) -> list[str]:
    """Return the tab labels, shortening the longest first. Qt would elide all of them equally."""
    for max_length in range(MAX_TAB_CHARACTERS, MIN_TAB_CHARACTERS, -1):
        texts = [_format_tab_text(agent, roster, max_length) for agent in roster]
        if len(roster) > MAX_ELIDED_TABS or sum(len(text) + TAB_PADDING_CHARACTERS for text in texts) <= BAR_CHARACTERS:
            break
    return texts


class AgentsDock(Dock):
    def __init__(self, model: CampaignViewModel, recruit: Callable[[], object]) -> None:
        super().__init__("agents", _("Agents"))
        self._model = model
        self.tab_menu: QMenu | None = None
        self.tabs = create_tab_bar(_("Agents"))
        self.tabs.setMovable(True)
        self.tabs.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tabs.customContextMenuRequested.connect(self._open_menu)
        self.tabs.currentChanged.connect(self._on_current_changed)
        self.tabs.tabMoved.connect(self._on_tab_moved)
        self.tabs.tabBarDoubleClicked.connect(self.edit_name)
        self._is_updating = False
        self._labels: object = None
        self.sheet = AgentSheet(model)
        empty_label = create_label(_("The task force has nobody on its books yet."), "prose", SECONDARY_TEXT, wrap=True)
        self._pages = QStackedWidget()
        self._pages.addWidget(
            wrap_in_widget(
                create_column(
                    empty_label, create_button(_("Recruit an agent"), recruit, primary=True), STRETCH, margin=24
                )
            )
        )
        self._area = create_scroll_area(create_column(self.sheet))
        self._pages.addWidget(self._area)
        add = create_button("+", recruit, flat=True, name=_("Recruit an agent"))
        add.setFixedSize(28, 26)
        bar = create_row(self.tabs, add, STRETCH, gap=2)
        bar.setContentsMargins(8, 0, 4, 0)
        self.set_contents(apply_panel_background(wrap_in_widget(bar)), self._pages, ModifierList(model))
        model.subscribe_to_changes(self._update_widgets)

    def _get_agent_ids(self) -> list[str]:
        return [self.tabs.tabData(index) for index in range(self.tabs.count())]

    def _update_widgets(self) -> None:
        roster = self._model.game.list_agents()
        self._is_updating = True
        if (labels := [(agent.id, agent.label, agent.fate) for agent in roster]) != self._labels:
            self._labels = labels
            self._label_tabs(roster)
        if roster:
            self.tabs.setCurrentIndex(self._get_agent_ids().index(self._model.agent_id))
        self._is_updating = False

    def _label_tabs(self, roster: list[Agent]) -> None:
        while self.tabs.count() > len(roster):
            self.tabs.removeTab(self.tabs.count() - 1)
        for index, (agent, text) in enumerate(zip(roster, _format_tab_texts(roster), strict=True)):
            if index == self.tabs.count():
                self.tabs.addTab("")
            self.tabs.setTabText(index, escape_mnemonics(text))
            self.tabs.setTabData(index, agent.id)
            self.tabs.setTabToolTip(index, format_tooltip(agent.label))
        self.tabs.setElideMode(
            Qt.TextElideMode.ElideRight if len(roster) <= MAX_ELIDED_TABS else Qt.TextElideMode.ElideNone
        )
        self.tabs.setHidden(not roster)
        self._pages.setCurrentIndex(1 if roster else 0)

    def _on_current_changed(self, index: int) -> None:
        if not self._is_updating and index >= 0:
            self._model.select_agent(self.tabs.tabData(index))

    def _on_tab_moved(self) -> None:
        self._labels = None  # If saving the order fails, the next update restores the tabs.
        self._model.send_command(ReorderAgents(agents=tuple(self._get_agent_ids())))
        self._model.save_selected_agent()

    def _open_menu(self, point: QPoint) -> None:
        if self.tab_menu and self.tabs.tabAt(point) >= 0:
            self.tabs.setCurrentIndex(self.tabs.tabAt(point))
            self.tab_menu.popup(self.tabs.mapToGlobal(point))

    def select_adjacent_tab(self, offset: int) -> None:
        if self.tabs.count():
            self.tabs.setCurrentIndex((self.tabs.currentIndex() + offset) % self.tabs.count())

    def move_tab(self, offset: int) -> None:
        if 0 <= (index := self.tabs.currentIndex() + offset) < self.tabs.count():
            self.tabs.moveTab(self.tabs.currentIndex(), index)

    def edit_name(self) -> None:
        self.activate_dock()
        self._area.ensureVisible(0, 0)
        self.sheet.edit_name()
