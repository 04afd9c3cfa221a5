"""An agent's bonds."""

from functools import partial

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from vigilance_desktop.commands.agents import UpdateAgent
from vigilance_desktop.commands.dispatch import StartMove
from vigilance_desktop.i18n import _
from vigilance_desktop.model.move_state import Setup
from vigilance_desktop.rules.mechanics.tracks import format_boxes
from vigilance_desktop.ui.binding.view_model import CampaignViewModel
from vigilance_desktop.ui.widgets.dialogs import ask_text
from vigilance_desktop.ui.widgets.factories import (
    SECONDARY_TEXT,
    create_button,
    create_heading,
    create_label,
    truncate_text,
)
from vigilance_desktop.ui.widgets.flow_layout import FlowLayout
from vigilance_desktop.ui.widgets.layouts import STRETCH, clear_layout, create_column, create_row


class BondList(QWidget):
    def __init__(self, model: CampaignViewModel) -> None:
        super().__init__()
        self._model = model
        self._bonds: tuple[str, ...] = ()
        self._heading = create_heading("")
        self._names = FlowLayout(gap=0)
        self._menu = QMenu(self)
        add = create_button(_("+ Add"), self._ask_new_bond, flat=True, name=_("Add a bond"))
        self.setLayout(create_column(create_row(self._heading, STRETCH, add), self._names, gap=1))
        model.subscribe_to_entities(self._update_widgets)

    def _set_bonds(self, bonds: tuple[str, ...]) -> None:
        self._model.send_command(UpdateAgent(agent=self._model.agent_id, changes={"bonds": bonds}))

    def _ask_new_bond(self) -> None:
        ask_text(
            self,
            _("Add a Bond"),
            _("A person or a community"),
            "",
            _("Add"),
            lambda name: self._set_bonds((*self._bonds, name)),
        )

    def _open_menu(self, name: str) -> None:
        def rename_bond(new: str) -> None:
            self._set_bonds(tuple(new if bond == name else bond for bond in self._bonds))

        model, menu = self._model, self._menu
        test = StartMove(move="test-your-bond", agent=model.agent_id, setup=Setup(target=name))
        menu.clear()
        menu.addAction(model.content.get_move(test.move).name, lambda: model.send_command(test))
        menu.addAction(
            _("Rename…"), lambda: ask_text(self, _("Rename a Bond"), _("Name"), name, _("Rename"), rename_bond)
        )
        menu.addAction(_("Remove"), lambda: self._set_bonds(tuple(bond for bond in self._bonds if bond != name)))
        menu.popup(QCursor.pos() if self.underMouse() else self.mapToGlobal(self.rect().bottomLeft()))

    def _update_widgets(self) -> None:
        agent = self._model.agent
        if agent is None or (agent.bonds == self._bonds and self._heading.text()):
            return
        self._bonds = agent.bonds
        self._heading.setText(_("Bonds · {boxes} of 10 boxes").format(boxes=format_boxes(agent.bond_ticks)).upper())
        clear_layout(self._names)
        if not agent.bonds:
            self._names.addWidget(create_label(_("None yet. Add one, or Forge a Bond."), "small", SECONDARY_TEXT))
        for name in agent.bonds:
            self._names.addWidget(
                create_button(truncate_text(name, 42), partial(self._open_menu, name), flat=True, name=name)
            )
