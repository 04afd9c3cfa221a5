"""The generators' dialog, in which any part can be locked."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from vigilance_desktop.commands.augury import AddReport
from vigilance_desktop.commands.case_file import AddEntity
from vigilance_desktop.i18n import _
from vigilance_desktop.missions.definitions import load_generators
from vigilance_desktop.missions.generators import (
    ContentGenerator,
    GeneratedValue,
    format_details,
    get_rank,
    to_agent,
    to_dossier,
    to_report,
)
from vigilance_desktop.session.commands import USED_ROWS
from vigilance_desktop.session.editor import CommandResult
from vigilance_desktop.ui.agents.import_export import add_agent
from vigilance_desktop.ui.binding.navigation import EntityTarget
from vigilance_desktop.ui.binding.view_model import CampaignViewModel
from vigilance_desktop.ui.tracks.foe_dialog import FoeDialog, start_fight
from vigilance_desktop.ui.widgets.dialogs import BaseDialog
from vigilance_desktop.ui.widgets.factories import SECONDARY_TEXT, create_button, create_label
from vigilance_desktop.ui.widgets.layouts import create_row, discard_widget
from vigilance_desktop.ui.widgets.painted import Chip
from vigilance_desktop.ui.widgets.text_fields import LineEdit


class GeneratorDialog(BaseDialog):
    def __init__(self, parent: QWidget, model: CampaignViewModel, generator_id: str) -> None:
        self._generator = generator = load_generators().generators[generator_id]
        super().__init__(parent.window(), generator.name)
        self._model = model
        self._values: dict[str, GeneratedValue] = {}
        self._lines: dict[str, LineEdit] = {}
        self._locks: dict[str, Chip] = {}
        self._face_down: dict[str, QWidget] = {}  # The button that covers each face-down part.
        grid = QGridLayout()
        for number, (key, part) in enumerate(generator.parts.items()):
            line = self._lines[key] = LineEdit(part.label, role="typed-bold" if key == "name" else "body")
            line.setReadOnly(part.kind != "text")
            line.textEdited.connect(partial(self._on_text_edited, key))
            lock = self._locks[key] = Chip(
                _("Lock"), partial(self._set_locked, key), name=_("Lock: {part}").format(part=part.label)
            )
            reroll_button = create_button(
                _("Reroll"),
                partial(self._generate_values, key),
                flat=True,
                name=_("Reroll: {part}").format(part=part.label),
            )
            for column, widget in enumerate(
                (create_label(part.label, color=SECONDARY_TEXT), line, lock, reroll_button)
            ):
                grid.addWidget(widget, number, column)
            if part.face_down:
                name = _("Turn up: {part}").format(part=part.label)
                self._face_down[key] = create_button(_("Face down. Turn it up"), partial(self._turn_up, key), name=name)
                grid.addWidget(self._face_down[key], number, 1)
                line.hide()
        extras = create_row(create_button(_("Reroll the rest"), self._generate_values))
        confirm_text, accept = {"agent": (_("Recruit"), self._add_agent), "foe": (_("Fight"), self._start_fight)}.get(
            generator_id, (_("Keep in journal"), self._add_to_journal)
        )
        if generator_id == "foe":
            extras.addWidget(create_button(_("Ready-made foes…"), self._browse_foes))
            extras.addWidget(
                create_button(_("Keep in journal"), lambda: self.accept() if self._add_to_journal() else None)
            )
        if generator_id != "agent":
            extras.addWidget(create_button(_("File as a dossier"), self._add_dossier))
        self.build_layout(grid, confirm_text=confirm_text, accept=accept, extra=extras)
        self.setMinimumWidth(860)
        self._generate_values()
        self.open()

    def _turn_up(self, key: str) -> None:
        self._lines[key].set_text(self._values[key].text)
        self._lines[key].show()
        self._lines[key].setFocus()
        discard_widget(self._face_down.pop(key))

    def _set_locked(self, key: str, locked: bool) -> None:
        self._locks[key].setChecked(locked)

    def _on_text_edited(self, key: str, text: str) -> None:
        self._values[key] = GeneratedValue(text)
        self._set_locked(key, True)

    def _generate_values(self, part_id: str | None = None) -> None:
        locked_values = {
            key: value
            for key, value in self._values.items()
            if (key != part_id if part_id else self._locks[key].isChecked())
        }
        model = self._model
        generator = ContentGenerator(model.content, model.preview_dice, model.game, model.get_setting(USED_ROWS))
        self._values = generator.generate_values(self._generator, locked_values, self._values)
        model.set_setting(USED_ROWS, generator.serialize_used_rows())
        for key, value in self._values.items():
            self._lines[key].set_text("" if key in self._face_down else value.text)

    def _add_to_journal(self) -> bool:
        """Add the result to the journal. Parts that are still face down need a dossier to wait in."""
        report = to_report(self._generator, self._values, self._face_down)
        dossier = to_dossier(self._generator, self._values, self._face_down) if self._face_down else None
        return self._model.send_command(AddReport(report=report, dossier=dossier))

    def _add_dossier(self) -> None:
        def show_dossier(result: CommandResult) -> None:
            self.accept()
            self._model.navigate_to(EntityTarget(result.created_ids[0]))

        self._model.send_command(
            AddEntity(item=to_dossier(self._generator, self._values, self._face_down)), show_dossier
        )

    def _add_agent(self) -> bool:
        return add_agent(self._model, *to_agent(self._model.content, self._values))

    def _start_fight(self) -> bool:
        return start_fight(
            self._model,
            self._values["name"].text,
            get_rank(self._values),
            format_details(self._generator, self._values),
        )

    def _browse_foes(self) -> None:
        self.reject()
        FoeDialog(self.parentWidget() or self, self._model)
