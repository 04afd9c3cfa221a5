"""Closed mysteries and foes."""

from PySide6.QtWidgets import QWidget

from vigilance_desktop.commands.tracks import UpdateTrack
from vigilance_desktop.i18n import _
from vigilance_desktop.model.game import Track, get_id_sort_key
from vigilance_desktop.model.labels import LABELS
from vigilance_desktop.rules.mechanics.tracks import format_boxes
from vigilance_desktop.ui.binding.view_model import CampaignViewModel
from vigilance_desktop.ui.widgets.dialogs import BaseDialog
from vigilance_desktop.ui.widgets.factories import SECONDARY_TEXT, create_button, create_label
from vigilance_desktop.ui.widgets.lists import ActionList, ListRow, add_heading


def list_archived_tracks(model: CampaignViewModel) -> list[Track]:
    owner_ids = (None, model.agent_id)
    return [track for track in model.game.tracks.values() if track.ending and track.owner in owner_ids]


class ArchiveDialog(BaseDialog):
    def __init__(self, parent: QWidget, model: CampaignViewModel) -> None:
        super().__init__(parent.window(), _("Archive"))
        self._model = model
        self._notes = create_label("", color=SECONDARY_TEXT, wrap=True)
        self._list = ActionList(_("Closed mysteries and foes"))
        self._list.currentRowChanged.connect(self._show_notes)
        self._reopen = create_button(
            _("Reopen"),
            lambda: model.send_command(UpdateTrack(track=self._list.get_current_key(), changes={"ending": None})),
        )
        self.build_layout(self._list, self._notes, extra=self._reopen)
        self.resize(620, 440)
        model.subscribe_to_changes(self._update_widgets)
        self.open()

    def _show_notes(self) -> None:
        track = self._model.game.tracks.get(self._list.get_current_key())
        self._notes.setText(track.notes if track else "")

    def _update_widgets(self) -> None:
        newest_first = sorted(
            list_archived_tracks(self._model), key=lambda track: get_id_sort_key(track.id), reverse=True
        )
        line = _("{name} · {rank} · {ending} at {boxes} boxes")
        rows = []
        for kind, title in (("mystery", _("Mysteries")), ("foe", _("Foes"))):
            closed = [
                ListRow(
                    track.id,
                    line.format(
                        name=track.name,
                        rank=LABELS[track.rank],
                        ending=LABELS[track.ending],
                        boxes=format_boxes(track.ticks),
                    ),
                    track.name,
                )
                for track in newest_first
                if track.ending and track.kind == kind
            ]
            rows += add_heading(title, closed)
        self._list.show_rows(rows)
        self._reopen.setEnabled(bool(rows))
